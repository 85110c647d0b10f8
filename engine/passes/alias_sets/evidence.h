// Finds the constraints that are to blame for something that is true of the sets.
#pragma once

#include "engine/passes/alias_sets/solver.h"

namespace passlab::alias_sets {

struct Evidence {
  /// In the order of the text.
  std::vector<Constraint> constraints;
  /// They make the claim true by themselves. Otherwise they are only the last of very many.
  bool isComplete = false;
};

/// The claim must hold of the whole problem's sets.
Evidence evidenceFor(const Problem& problem, llvm::function_ref<bool(const Sets&)> claim);

} // namespace passlab::alias_sets
