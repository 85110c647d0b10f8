// The count of one exit test in terms of the program's values, such as smax(0, n).
#pragma once

#include "engine/passes/ranges/evolution/evolution.h"

namespace passlab::ranges {

struct SymbolicCount {
  /// The number of iterations on which the test holds.
  const Expression* exact = nullptr;
  /// At least `exact`. It is simpler where start and bound share terms, as in `i < start + 8`.
  const Expression* maximum = nullptr;
};

/// `start` and `bound` are the sides of `test` on iteration 0, and `derivation` has their unguarded
/// ranges. Fails unless the step is a constant and the counter cannot pass the bound unnoticed.
std::optional<SymbolicCount> buildSymbolicCount(const ExitTest& test,
                                                const CountDerivation& derivation,
                                                const Expression* start, const Expression* bound,
                                                Evolution& evolution);

} // namespace passlab::ranges
