// Traces that end early, for showing to a student who is to predict what comes next.
//
// Whatever follows a trace cannot give an answer away if the trace does not hold it: no outline
// lists a later step, and no layout leaves room for a later node.
#pragma once

#include "engine/trace/questions.h"

namespace passlab::trace {

// Step 0 of each shows the function as the pass received it, with nothing that other passes found.
// The pass's own steps keep their numbers within it, and the entities keep their ids.

/// Up to and including `last`, which may be the step before the pass. It lacks the tables that the
/// pass's questions hide.
Trace excerptThrough(const Replay& replay, const PassRun& pass, StepIndex last);
/// The same up to the question, and then a step with that title which asks it.
Trace excerptAsking(const Replay& replay, const Question& question, std::string title);

} // namespace passlab::trace
