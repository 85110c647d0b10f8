// A loaded program: its IR, and the way back from the IR to the user's file.
#pragma once

#include "engine/program/function_info.h"
#include "engine/program/input.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueMap.h>

namespace llvm {
class AsmParserContext;
class DIFile;
} // namespace llvm

namespace passlab {

/// Replaces each C and C++ file's contents by its bitcode. Throws `InputError`.
Input compile(Input input);

class Program {
public:
  /// Parses, verifies and links what `compile` returned. Throws `InputError`.
  explicit Program(const Input& compiled);

  llvm::Module& module() const { return *module_; }

  /// The line in the user's own file that a value comes from, or 0.
  std::uint32_t sourceLine(const llvm::Value& value) const;

  /// The defined functions: the user's own first, in the order of the source.
  std::vector<FunctionInfo> functions() const;
  /// By symbol or demangled name; for an empty name, the first of `functions`.
  /// Throws `InputError`.
  llvm::Function& function(std::string_view name) const;

private:
  /// A line stays with its instruction, even when another value takes over the uses.
  struct StayPut : llvm::ValueMapConfig<const llvm::Value*> {
    enum { FollowRAUW = false };
  };

  std::unique_ptr<llvm::Module> parse(const SourceFile& file, bool isOwn);
  void keepTextLines(const llvm::Module& module, const llvm::AsmParserContext& places);
  std::uint32_t ownLine(const llvm::DIFile* file, unsigned line) const;

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  /// For C and C++, the user's file as the debug information names it.
  const llvm::DIFile* ownFile_ = nullptr;
  LineMarks ownMarks_;
  /// For IR text, where the parser found each function, block and instruction.
  llvm::ValueMap<const llvm::Value*, std::uint32_t, StayPut> textLines_;
};

} // namespace passlab
