#include "engine/passes/loops/loop_tree.h"

namespace passlab::loops {

std::vector<const Loop*> LoopTree::outerFirst() const {
  std::vector<const Loop*> ordered(root().size - 1);
  for (const Loop& loop : innerFirst())
    ordered[loop.place - 1] = &loop;
  return ordered;
}

std::vector<Block> allBlocks(const Loop& loop) {
  std::vector<Block> blocks;
  for (std::vector pending{&loop}; !pending.empty();) {
    const Loop& next = *pending.back();
    pending.pop_back();
    llvm::append_range(blocks, next.ownBlocks);
    llvm::append_range(pending, llvm::reverse(next.children));
  }
  return blocks;
}

} // namespace passlab::loops
