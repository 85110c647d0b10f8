// Turns a module into machine code in this process, with ORC. Only for a child of `runInChild`:
// it edits the module, and frees nothing.
#pragma once

#include "engine/execution/sandbox.h"

#include <llvm/IR/IRBuilder.h>

namespace passlab::execution {

class Jit {
public:
  /// Gives the module this machine's data layout. Throws `std::runtime_error`, as `finish` does.
  explicit Jit(llvm::Module& module);

  llvm::Module& module() const { return module_; }

  /// Calls a function of PassLab's own, whose parameters must match the arguments.
  template <class Result, class... Parameters>
  llvm::CallInst* call(llvm::IRBuilderBase& builder, Result (*function)(Parameters...),
                       const std::array<llvm::Value*, sizeof...(Parameters)>& arguments) {
    return callAddress(builder, reinterpret_cast<void*>(function), typeOf<Result>(), arguments);
  }
  /// An address in this process, as a constant of the program.
  llvm::Constant* pointerTo(const void* object) const;

  Executable finish(const llvm::Function& start);

private:
  template <class T>
  llvm::Type* typeOf() const {
    if constexpr (std::is_void_v<T>)
      return llvm::Type::getVoidTy(module_.getContext());
    else if constexpr (std::is_pointer_v<T>)
      return llvm::PointerType::getUnqual(module_.getContext());
    else
      return llvm::Type::getIntNTy(module_.getContext(), 8 * sizeof(T));
  }
  llvm::CallInst* callAddress(llvm::IRBuilderBase& builder, void* address, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> arguments);

  struct Machinery;
  llvm::Module& module_;
  Machinery& machinery_;
};

} // namespace passlab::execution
