// Whether two runs did the same.
#pragma once

#include "engine/execution/findings.h"
#include "engine/execution/invocation.h"

namespace passlab::execution {

struct Comparison {
  Behaviour behaviour;
  /// Why, in a sentence.
  std::string reason;
};

/// `limits` are those of the second run.
Comparison compare(const Run& before, const Run& after, const Limits& limits);

/// Whether both runs ended alike and wrote the same bytes to each stream, in any order.
bool differOnlyInOutputOrder(const Run& first, const Run& second);

/// Whether the run was cut short by something other than the program's own doing.
bool wasCutShort(const Run& run);

/// Completes "The program …", with the function's result if there is one.
std::string outcomeOf(const Run& run);

} // namespace passlab::execution
