#include "engine/program/loop_depth.h"

#include "engine/program/flow_graph.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>

namespace passlab {
namespace {

/// Union-find: the header of the outermost collapsed loop that contains `block`, or else `block`.
Block findRepresentative(BlockMap<Block>& parents, Block block) {
  Block root = block;
  while (parents[root])
    root = parents[root];
  while (block != root)
    block = std::exchange(parents[block], root);
  return root;
}

} // namespace

// Inner loops first, each loop is collapsed into its header, which records the height of its nest.
bool exceedsLoopDepth(llvm::Function& function, unsigned maxDepth) {
  if (function.size() <= maxDepth)
    return false;
  const llvm::DominatorTree dominators(function);
  dominators.updateDFSNumbers();
  BlockMap<Block> parents(function);
  BlockMap<unsigned> heights(function);
  for (const llvm::DomTreeNode* node : llvm::post_order(dominators.getRootNode())) {
    const Block header = node->getBlock();
    BlockList worklist;
    const auto pushPredecessors = [&](Block block) {
      for (const Block predecessor : llvm::predecessors(block))
        if (dominators.isReachableFromEntry(predecessor) &&
            dominators.dominates(header, predecessor))
          worklist.push_back(predecessor);
    };
    pushPredecessors(header);
    heights[header] = worklist.empty() ? 0 : 1;
    while (!worklist.empty()) {
      const Block member = findRepresentative(parents, worklist.pop_back_val());
      if (member == header)
        continue;
      parents[member] = header;
      heights[header] = std::max(heights[header], heights[member] + 1);
      pushPredecessors(member);
    }
    if (heights[header] > maxDepth)
      return true;
  }
  return false;
}

} // namespace passlab
