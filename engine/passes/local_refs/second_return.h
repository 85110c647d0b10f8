// Calls that can return twice, such as `setjmp`. The second return arrives by no edge of the CFG,
// so no φ-function could bring a variable's new value along.
#pragma once

#include "engine/passes/local_refs/cell.h"

namespace passlab::local_refs {

bool canReturnTwice(const llvm::CallBase& call);

/// The calls of one function that can return twice. A snapshot: it does not follow later edits.
class SecondReturns {
public:
  explicit SecondReturns(const llvm::Function& function);

  /// Such a call from which the instruction can be reached, or null.
  const llvm::CallBase* before(const llvm::Instruction& instruction) const;

  /// One answer for each of the cells, which must be local.
  std::vector<SecondReturn> effectOn(llvm::Function& function, std::span<Cell* const> cells) const;

private:
  /// In the order of the text.
  std::vector<const llvm::CallBase*> calls_;
  BlockMap<const llvm::CallBase*> firstIn_;
  /// A call from which the block's start can be reached.
  BlockMap<const llvm::CallBase*> reaching_;
};

} // namespace passlab::local_refs
