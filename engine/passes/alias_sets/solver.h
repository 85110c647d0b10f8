// Turns one function's constraints into its sets.
#pragma once

#include "engine/passes/alias_sets/summary.h"

namespace passlab::alias_sets {

class Picture;

using Sets = StratifiedSets<Pointer>;

struct Problem {
  llvm::ArrayRef<Constraint> constraints;
  /// Of every function that a constraint calls.
  const Summaries& summaries;
  AliasMode mode;
};

/// With a picture, each decision is recorded and drawn.
Sets solve(const Problem& problem, Picture* picture = nullptr);

/// The constraints must be all those of the function.
std::pair<Sets, Summary> solveAndSummarise(const Problem& problem, const llvm::Function& function);

} // namespace passlab::alias_sets
