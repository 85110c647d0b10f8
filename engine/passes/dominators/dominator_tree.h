// A block dominates another if every path from the entry to the other passes through it.
#pragma once

#include "engine/program/flow_graph.h"

namespace passlab::dominators {

/// Unreachable blocks belong to no tree: they dominate nothing, and nothing dominates them.
class DominatorTree {
public:
  /// `order` is a reverse post-order of the reachable blocks. The entry's dominator is null.
  DominatorTree(const llvm::Function& function, BlockList&& order,
                const BlockMap<Block>& immediateDominators);

  Block root() const { return reversePostOrder_.front(); }
  bool isReachable(const llvm::BasicBlock* block) const { return nodes_[block].size != 0; }
  /// Null for the entry and for unreachable blocks.
  Block immediateDominator(const llvm::BasicBlock* block) const { return nodes_[block].parent; }

  /// A block dominates itself. This takes constant time: a subtree is a stretch of the pre-order.
  bool dominates(const llvm::BasicBlock* above, const llvm::BasicBlock* below) const {
    return isReachable(below) && nodes_[below].place - nodes_[above].place < nodes_[above].size;
  }

  /// Of the CFG.
  std::span<const Block> reversePostOrder() const { return reversePostOrder_; }
  /// Of the tree: each block comes just before all that it dominates. Backwards, it is a
  /// post-order.
  std::span<const Block> preOrder() const { return preOrder_; }

private:
  struct Node {
    Block parent = nullptr;
    unsigned place = 0;
    /// How many blocks it dominates.
    unsigned size = 0;
  };

  BlockList reversePostOrder_;
  BlockList preOrder_;
  BlockMap<Node> nodes_;
};

} // namespace passlab::dominators
