// Our analyses of one function beside LLVM's. None of these changes the function.
#pragma once

#include "engine/comparison/comparison.h"
#include "engine/comparison/peer.h"
#include "engine/passes/alias_sets/query.h"

#include <llvm/IR/ConstantRange.h>

namespace passlab::comparison {

/// Beside `LoopInfo`. Two loops are the same if their nesting, blocks and edges all are.
Section compareLoops(llvm::Function& function, const Names& names);

/// Beside BasicAA, over all pairs of load and store addresses. Only the first pairs of each verdict
/// get a row.
Section compareAliases(llvm::Function& function, const alias_sets::Sets& sets,
                       const llvm::TargetLibraryInfoImpl& library, const Names& names);

struct RangePair {
  llvm::Instruction* value = nullptr;
  llvm::ConstantRange ours;
  /// What `ScalarEvolution`'s signed and unsigned ranges have in common.
  llvm::ConstantRange theirs;

  /// The range with fewer values wins.
  Verdict verdict() const;
};

/// For each integer instruction that can be reached.
std::vector<RangePair> pairRanges(llvm::Function& function, PeerAnalyses& peer);
/// Beside `ScalarEvolution`.
Section compareRanges(llvm::Function& function, const llvm::TargetLibraryInfoImpl& library,
                      const Names& names);

} // namespace passlab::comparison
