// Keeps hold of a function while LLVM's passes run.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

namespace passlab {

/// A pass that changes a signature makes a new function, which takes the old one's body and name.
/// To the user that is still the same function.
class FollowedFunction {
public:
  explicit FollowedFunction(llvm::Function& function)
      : module_(function.getParent()), name_(function.getName()), handle_(&function) {}

  /// Null if it has been deleted, or has lost its body.
  llvm::Function* get() {
    if (!definition())
      handle_ = module_->getFunction(name_);
    return definition();
  }

private:
  llvm::Function* definition() const {
    auto* function = llvm::cast_or_null<llvm::Function>(handle_);
    return function && !function->isDeclaration() ? function : nullptr;
  }

  const llvm::Module* module_;
  std::string name_;
  llvm::WeakVH handle_;
};

} // namespace passlab
