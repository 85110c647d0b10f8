// Flow graphs to test on, and the definitions of dominance, followed to the letter.
#pragma once

#include "engine/program/flow_graph.h"
#include "engine/program/input.h"

#include <llvm/ADT/DenseSet.h>

namespace passlab::test {

/// See `randomFlowGraph`.
Input seededFlowGraph(unsigned seed, unsigned blocks);

/// A function `@f`: an entry, a chain of that many blocks `%b1`, `%b2`, … that can each leave for
/// the last block, and that block, which ends in `ending`.
Input earlyExits(unsigned length, const std::string& ending);

using Blocks = llvm::DenseSet<Block>;

/// The blocks that paths from `start` reach, itself included, without entering `avoided`.
Blocks reachedFrom(Block start, Block avoided = nullptr);

class Paths {
public:
  explicit Paths(llvm::Function& function);

  bool isReachable(Block block) const { return reachable_.contains(block); }
  /// Some path from the entry reaches `below`, and none does without passing `above`.
  bool dominates(Block above, Block below) const {
    return isReachable(below) && !reachableWithout_[above].contains(below);
  }

private:
  Blocks reachable_;
  BlockMap<Blocks> reachableWithout_;
};

} // namespace passlab::test
