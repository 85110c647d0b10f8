// Keeps source variables findable once their cells are gone: each `#dbg_declare` of a cell turns
// into a `#dbg_value` at every definition.
#pragma once

#include "engine/passes/local_refs/copies.h"

namespace passlab::local_refs {

class DebugValues {
public:
  /// Takes the declarations out of the IR.
  explicit DebugValues(const Copies& copies);

  /// Says that the variable holds `value` from just before `place`.
  void define(unsigned variable, llvm::Value* value, llvm::BasicBlock::iterator place) const;

private:
  struct Declaration {
    llvm::DILocalVariable* variable;
    llvm::DIExpression* expression;
    const llvm::DILocation* location;
    /// Otherwise the cell's value is not the variable's, which is then recorded as unknown.
    bool isWhole;
  };

  /// By variable; empty if none has any.
  std::vector<llvm::SmallVector<Declaration, 1>> declarations_;
};

/// Like `eraseFromParent`, which hands an instruction's debug records to the next one by one. Along
/// a run of erased instructions that takes quadratic time, so this moves the shorter list only.
void eraseInstruction(llvm::Instruction& instruction);

} // namespace passlab::local_refs
