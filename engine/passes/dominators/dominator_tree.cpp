#include "engine/passes/dominators/dominator_tree.h"

namespace passlab::dominators {

// In reverse post-order a block follows its dominators. One sweep backwards therefore sizes the
// subtrees, and one forwards deals out their places.
DominatorTree::DominatorTree(const llvm::Function& function, BlockList&& order,
                             const BlockMap<Block>& immediateDominators)
    : reversePostOrder_(std::move(order)), preOrder_(reversePostOrder_.size()), nodes_(function) {
  for (const Block block : llvm::reverse(reversePostOrder_)) {
    Node& node = nodes_[block];
    node.parent = immediateDominators[block];
    node.size += 1;
    if (node.parent)
      nodes_[node.parent].size += node.size;
  }

  BlockMap<unsigned> nextPlace(function);
  for (const Block block : reversePostOrder_) {
    Node& node = nodes_[block];
    if (node.parent) {
      node.place = nextPlace[node.parent];
      nextPlace[node.parent] += node.size;
    }
    nextPlace[block] = node.place + 1;
    preOrder_[node.place] = block;
  }
}

} // namespace passlab::dominators
