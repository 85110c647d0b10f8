// The blocks that show why a variable needs a φ. The algorithm has no use for them; its wording
// has.
#pragma once

#include "engine/passes/local_refs/copies.h"

#include <llvm/ADT/DenseSet.h>

namespace passlab::local_refs {

/// The variable must be live into each join that is asked about.
class Witnesses {
public:
  using BlockTest = llvm::function_ref<bool(Block)>;

  Witnesses(const FlowGraph& cfg, const Variable& variable);

  /// A φ does not count.
  bool assigns(Block block) const { return definitions_.contains(block); }
  /// The nearest block but `definer` whose definition, or φ, reaches the join.
  Block otherDefiner(Block join, Block definer, BlockTest hasPhi) const;
  /// The nearest block that reads what the variable holds at the start of the join.
  Block reader(Block join, BlockTest isLiveInto) const;

private:
  const FlowGraph& cfg_;
  llvm::DenseSet<Block> definitions_;
  llvm::DenseSet<Block> firstReads_;
};

} // namespace passlab::local_refs
