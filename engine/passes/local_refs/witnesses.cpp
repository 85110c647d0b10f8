// Both searches go breadth first: one against the edges, and one along them.
#include "engine/passes/local_refs/witnesses.h"

#include <llvm/ADT/SetVector.h>

namespace passlab::local_refs {

Witnesses::Witnesses(const FlowGraph& cfg, const Variable& variable)
    : cfg_(cfg),
      definitions_(llvm::from_range, variable.definitions),
      firstReads_(llvm::from_range, variable.firstReads) {}

// The definer does not strictly dominate the join, so some path from the cell's creation avoids it.
Block Witnesses::otherDefiner(Block join, Block definer, BlockTest hasPhi) const {
  llvm::SmallSetVector<Block, 16> passed;
  passed.insert(join);
  for (std::size_t next = 0; next < passed.size(); ++next)
    for (const Edge& edge : cfg_.incoming(passed[next])) {
      if (edge.from == definer)
        continue;
      if (assigns(edge.from) || hasPhi(edge.from))
        return edge.from;
      passed.insert(edge.from);
    }
  throw std::logic_error("only one definition reaches a φ");
}

Block Witnesses::reader(Block join, BlockTest isLiveInto) const {
  llvm::SmallSetVector<Block, 16> passed;
  passed.insert(join);
  for (std::size_t next = 0; next < passed.size(); ++next) {
    if (firstReads_.contains(passed[next]))
      return passed[next];
    for (const Edge& edge : cfg_.outgoing(passed[next]))
      if (isLiveInto(edge.to))
        passed.insert(edge.to);
  }
  throw std::logic_error("nothing reads a live variable");
}

} // namespace passlab::local_refs
