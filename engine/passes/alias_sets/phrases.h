// Constraints, summaries and marks in words, for the steps in steps.h to quote.
#pragma once

#include "engine/passes/alias_sets/summary.h"
#include "engine/recording/tracer.h"

namespace passlab::alias_sets {

/// A pointer by its name. A constant that has none reads like `@table+8`.
struct Brief {
  Pointer pointer;
};
Text describe(Tracer trace, Brief brief);

/// "global and escaped"
Text describe(Tracer trace, const Marks& marks);

/// As a formula: `%q = *%p`.
Text describe(Tracer trace, const Constraint& constraint);

/// What the program does to cause the constraint: the start of a sentence.
Text whyClause(Tracer trace, const Constraint& constraint, const Summaries& summaries);

/// Where the constraint comes from: an instruction, "the parameter %p" or "the global @g".
Text sourceOf(Tracer trace, const Constraint& constraint);

/// What is called, as the subject of a title.
Text calleeOf(Tracer trace, const llvm::CallBase& call);

} // namespace passlab::alias_sets
