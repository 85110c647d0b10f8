// Runs LLVM's passes as `opt` would, and tells a listener of each as it ends.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

namespace passlab::llvm_pipeline {

/// What LLVM gave a pass to work on.
enum class Unit : std::uint8_t {
  Loop,
  Function,
  /// Functions that call each other. Such a pass can also edit their callers and callees.
  CallCycle,
  Module,
};

struct FinishedPass {
  /// As a pipeline names it.
  llvm::StringRef name;
  /// It only runs others, but may delete the functions that those have left dead.
  bool isManager = false;
  /// Its own word. A few passes keep quiet about new names or alignments.
  bool admitsChange = true;
  Unit unit = Unit::Module;
  /// Those of the unit as the pass began; none for a module.
  llvm::SmallVector<llvm::WeakVH, 1> functions;
  /// For a loop, unless the pass has erased that block.
  llvm::WeakVH header;
};

using Listener = llvm::function_ref<void(const FinishedPass&)>;

/// Throws `InputError` if the pipeline is misspelt or reports an error. If LLVM aborts or crashes,
/// the process ends: see `os::LastWords`.
void runPipeline(llvm::Module& module, std::string_view pipeline, Listener listener = {});

} // namespace passlab::llvm_pipeline
