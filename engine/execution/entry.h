// The call that starts a run.
#pragma once

#include "engine/execution/jit.h"
#include "engine/program/program.h"

namespace passlab::execution {

class Entry {
public:
  /// Throws `InputError` if the function cannot be called so.
  Entry(const Program& program, const Invocation& invocation);

  const std::string& symbol() const { return symbol_; }
  /// Such as `sum_even(10)`.
  const std::string& spelling() const { return spelling_; }

  /// Adds a function that runs the constructors, makes the call, and leaves the destructors to
  /// `exit`. Throws `std::runtime_error` if a pass has removed or retyped the callee, or if the
  /// program's replacement of an allocator cannot take effect.
  llvm::Function& addStart(Jit& jit) const;
  Executable compile(Jit& jit, const llvm::Function& start) const;

private:
  bool isMain() const { return symbol_ == "main"; }
  std::vector<llvm::Value*> argumentsOfMain(Jit& jit, llvm::Function& start) const;
  void reportResult(Jit& jit, llvm::IRBuilderBase& builder, llvm::Value& result) const;

  std::string symbol_;
  std::string spelling_;
  llvm::FunctionType* type_ = nullptr;
  std::vector<llvm::Value*> arguments_;
  std::vector<std::string> words_{"program"};
  bool resultIsSigned_ = true;
};

} // namespace passlab::execution
