// Tells the findings of a check as the last steps of a trace. It runs no program.
#pragma once

#include "engine/execution/findings.h"
#include "engine/passes/description.h"
#include "engine/pipeline/plan.h"

namespace passlab {
class Program;
} // namespace passlab

namespace passlab::execution {

/// Those steps stand in a trace like a pass, though no list of passes can name it.
extern const PassDescription pseudoPass;

/// Like `runPasses`, with a recording from the start. The findings must come from the same program,
/// passes and options.
Outcome runPassesAndTell(Program& program, const Plan& plan, const Findings& findings);

} // namespace passlab::execution
