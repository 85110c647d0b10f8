// The conditions that hold when control takes an edge. Guards and exit tests both come from these.
#pragma once

#include "engine/passes/ranges/control_flow.h"

namespace passlab::ranges {

/// `condition` was not poison and had the value `holds` in the block `tested`.
struct KnownCondition {
  llvm::Value* condition = nullptr;
  bool holds = false;
  Block tested = nullptr;
  /// Whether it is a `not`, `and` or `or` that is equivalent to later conditions in its list.
  bool isDecomposed = false;
};

/// The block's terminator if it is a conditional branch with two distinct successors; or null.
const llvm::BranchInst* findTwoWayBranch(const llvm::BasicBlock* block);

/// `initial`, followed by the conditions that it implies.
llvm::SmallVector<KnownCondition, 4> findImpliedConditions(const KnownCondition& initial,
                                                           const ControlFlow& flow);

} // namespace passlab::ranges
