// How blocks and values are spelled in results: as LLVM prints them as operands.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

namespace llvm {
class DIVariable;
} // namespace llvm

namespace passlab {

/// A function's or a global's name, without the `@`; its number if it has no name.
std::string symbolOf(const llvm::GlobalValue& global);

/// Null if the module has none.
llvm::Function* functionWithSymbol(llvm::Module& module, llvm::StringRef symbol);
std::vector<llvm::Function*> definitionsIn(llvm::Module& module);

/// The source variable that lives in an alloca or a global, or null.
const llvm::DIVariable* sourceVariable(const llvm::Value& cell);

/// LLVM numbers unnamed values afresh whenever it prints them. This keeps the numbers of one
/// moment, so that a pass can describe the IR that it received while it edits that IR.
class Names {
public:
  Names() = default;
  explicit Names(const llvm::Function& function) { remember(function); }

  void remember(const llvm::Function& function);
  void rememberGlobals(const llvm::Module& module);
  /// For a value that is being erased, since a new one may get its address.
  void forget(const llvm::Value& value) { numbers_.erase(&value); }

  /// `%for.cond`, `%7`, `@total`, or a constant without its type. A value that was created
  /// since without a name is `%?`.
  std::string operator()(const llvm::Value* value) const;

  /// The argument or instruction of `function`, or the global, that is spelled so; or null.
  llvm::Value* find(llvm::Function& function, llvm::StringRef spelling) const;

private:
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
};

} // namespace passlab
