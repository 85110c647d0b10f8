// A function's natural loops, as a tree by nesting.
#pragma once

#include "engine/passes/dominators/dominator_tree.h"

#include <list>

namespace passlab::loops {

struct Loop {
  Block header = nullptr;
  /// The root has depth 0 and no parent.
  unsigned depth = 0;
  Loop* parent = nullptr;
  llvm::SmallVector<Loop*, 4> children;
  /// The header first, and no block of a nested loop.
  llvm::SmallVector<Block, 16> ownBlocks;
  llvm::SmallVector<Edge, 2> backEdges;
  llvm::SmallVector<Edge, 2> entryEdges;
  /// Those that leave from a nested loop too.
  llvm::SmallVector<Edge, 4> exitEdges;
  /// Its place in a pre-order of the tree, and how many loops it holds, itself included.
  unsigned place = 0;
  unsigned size = 1;
};

/// A cycle with several entries. It has no header, and adds to no block's depth.
struct IrreducibleRegion {
  /// Those of the natural loops inside it too.
  std::vector<Block> blocks;
  std::vector<Block> entries;
};

class LoopTree {
public:
  /// `loops` has each loop before its parent, and so the root last.
  LoopTree(dominators::DominatorTree&& dominators, std::list<Loop>&& loops,
           BlockMap<Loop*>&& innermost)
      : dominators_(std::move(dominators)),
        loops_(std::move(loops)),
        innermost_(std::move(innermost)) {}
  LoopTree(LoopTree&&) noexcept = default;

  const dominators::DominatorTree& dominators() const { return dominators_; }
  /// The pseudo-loop that the entry heads. It owns every reachable block outside all loops.
  const Loop& root() const { return loops_.back(); }
  /// Inner loops before outer ones, without the root.
  auto innerFirst() const { return llvm::drop_end(loops_); }
  /// Each loop just before those inside it, without the root.
  std::vector<const Loop*> outerFirst() const;

  /// The root for a block in no loop, and null for an unreachable one.
  const Loop* innermostLoop(const llvm::BasicBlock* block) const { return innermost_[block]; }
  Block innermostHeader(const llvm::BasicBlock* block) const {
    return innermost_[block] ? innermost_[block]->header : nullptr;
  }
  unsigned depth(const llvm::BasicBlock* block) const {
    return innermost_[block] ? innermost_[block]->depth : 0;
  }
  bool contains(const Loop& loop, const llvm::BasicBlock* block) const {
    return innermost_[block] && innermost_[block]->place - loop.place < loop.size;
  }
  bool isBackEdge(const Edge& edge) const { return dominators_.dominates(edge.to, edge.from); }
  /// None unless the block is a header.
  std::span<const Edge> entryEdges(const llvm::BasicBlock* block) const {
    return innermostHeader(block) == block ? std::span(innermost_[block]->entryEdges)
                                           : std::span<Edge>();
  }

private:
  dominators::DominatorTree dominators_;
  std::list<Loop> loops_;
  BlockMap<Loop*> innermost_;
};

/// The header first, and those of nested loops included.
std::vector<Block> allBlocks(const Loop& loop);

} // namespace passlab::loops
