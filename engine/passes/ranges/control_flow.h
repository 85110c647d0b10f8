// The dominator tree, the loops and the block order of the function that the pass analyses.
#pragma once

#include "engine/program/flow_graph.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace passlab::ranges {

class ControlFlow {
public:
  explicit ControlFlow(llvm::Function& function);

  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }
  std::size_t loopCount() const { return heights_.size(); }
  /// The number of loop levels inside `loop`.
  unsigned getHeight(const llvm::Loop& loop) const { return heights_.lookup(&loop); }
  /// The loop whose header contains `value` as a phi; or null.
  const llvm::Loop* findLoopOfHeaderPhi(const llvm::Value* value) const;

  /// The reachable blocks.
  llvm::ArrayRef<Block> reversePostOrder() const { return reversePostOrder_; }
  /// The position in reverse post-order, from 1; 0 for an unreachable block.
  unsigned getIndex(const llvm::BasicBlock* block) const { return indices_[block]; }
  bool isReachable(const llvm::BasicBlock* block) const { return indices_[block] != 0; }
  /// Whether an edge advances in reverse post-order. Every cycle has one that does not.
  bool isForward(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
    return indices_[from] < indices_[to];
  }

  /// The input of a header phi of `loop` on all entry edges; null if they differ.
  llvm::Value* findEntryInput(const llvm::PHINode& phi, const llvm::Loop& loop) const {
    return findCommonInput(phi, loop, false);
  }
  /// The same for the back edges.
  llvm::Value* findBackEdgeInput(const llvm::PHINode& phi, const llvm::Loop& loop) const {
    return findCommonInput(phi, loop, true);
  }

private:
  llvm::Value* findCommonInput(const llvm::PHINode& phi, const llvm::Loop& loop,
                               bool onBackEdges) const;

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<Block> reversePostOrder_;
  BlockMap<unsigned> indices_;
  llvm::DenseMap<const llvm::Loop*, unsigned> heights_;
};

} // namespace passlab::ranges
