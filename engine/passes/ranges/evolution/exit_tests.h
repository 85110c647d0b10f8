// Finds the tests that limit a loop, and writes its count as an expression.
#pragma once

#include "engine/passes/ranges/conditions.h"
#include "engine/passes/ranges/evolution/trip_count.h"

namespace passlab::ranges {

class Evolution;

/// How often a loop takes its back edges, each time that it is entered. Counts are unsigned.
struct LoopCount {
  /// In the order in which an iteration makes them.
  std::vector<ExitTest> tests;
  /// The maximum that holds without guards and assumptions.
  std::optional<llvm::APInt> unguardedMaximum;
  /// A maximum in terms of the program's values, if it says more than the tests' numbers; or null.
  const Expression* symbolicMaximum = nullptr;
  /// The count when control leaves through an exit edge; null unless every exit has a count.
  const Expression* exact = nullptr;
};

LoopCount analyzeExits(const llvm::Loop& loop, Evolution& evolution);

} // namespace passlab::ranges
