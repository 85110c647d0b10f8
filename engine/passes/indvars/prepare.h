// Brings each loop into the one shape that the rest of the pass knows:
//
//      preheader        It is the only way in, and leads nowhere else.
//          ↓
//        header ←┐      So each phi here has one start and one update.
//          ⋮     │
//        latch ──┘      Its edge is the only back edge.
#pragma once

#include "engine/passes/loops/loop_tree.h"
#include "engine/recording/tracer.h"

namespace passlab::indvars {

/// Says whether it added a block, in which case the tree is out of date.
bool prepareLoops(const loops::LoopTree& tree, Tracer trace);

class PreparedLoop {
public:
  /// Nothing if the loop lacks that shape, because `prepareLoops` had to skip it.
  static std::optional<PreparedLoop> of(const loops::Loop& loop, const loops::LoopTree& tree);

  Block header() const { return loop_.header; }
  Block preheader() const { return loop_.entryEdges.front().from; }
  Block latch() const { return loop_.backEdges.front().from; }
  /// Without those of nested loops.
  std::span<const Block> ownBlocks() const { return loop_.ownBlocks; }

  /// The value as an instruction of this loop or of one inside it; otherwise null.
  llvm::Instruction* definitionOf(llvm::Value* value) const;
  /// Whether it is a phi in the header of this loop or of any other.
  bool isHeaderPhi(const llvm::Instruction& instruction) const;
  bool isReachable(Block block) const { return tree_.dominators().isReachable(block); }

private:
  PreparedLoop(const loops::Loop& loop, const loops::LoopTree& tree) : loop_(loop), tree_(tree) {}

  const loops::Loop& loop_;
  const loops::LoopTree& tree_;
};

} // namespace passlab::indvars
