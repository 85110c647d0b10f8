// Makes the steps of one function, by comparing it with its listing after each of LLVM's passes.
#pragma once

#include "engine/passes/llvm_pipeline/runner.h"
#include "engine/program/followed_function.h"
#include "engine/recording/table.h"

namespace passlab::llvm_pipeline {

class Narrator {
public:
  /// The tracer must be on.
  Narrator(llvm::Function& function, Tracer trace);

  /// Returns the function that has taken this one's place, if the pass has replaced it.
  const llvm::Function* hear(const FinishedPass& pass);
  void conclude();

private:
  bool mayHaveChanged(const llvm::Function& function, const FinishedPass& pass) const;
  void showChange(llvm::Function& function, const FinishedPass& pass, bool isReplaced);
  void showDeletion(const FinishedPass& pass);
  void beginChapter(const FinishedPass& pass) const;
  void followRenaming(const llvm::Function& function) const;

  FollowedFunction function_;
  Tracer trace_;
  Table sizes_;
  std::size_t oldBlocks_;
  std::size_t oldInstructions_;
  /// Of all that a pass might change without admitting it.
  llvm::hash_code quietParts_;
  std::size_t changes_ = 0;
  bool isGone_ = false;
};

/// All that a pass has to say of a function that an earlier pipeline has deleted.
void showGone(Tracer trace);

} // namespace passlab::llvm_pipeline
