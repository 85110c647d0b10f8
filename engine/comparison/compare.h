// Runs the passes, and sets each one's result beside LLVM's on the IR that the pass received.
#pragma once

#include "engine/comparison/comparison.h"
#include "engine/pipeline/plan.h"
#include "engine/program/program.h"

namespace passlab::comparison {

/// One for the plan's function, or for each that a compared pass saw. A pass that is listed twice
/// is compared the first time. If the plan records, rows mention the entities of its traces.
/// Leaves the program transformed. Throws `InputError`.
std::vector<Comparison> compareWithLlvm(Program& program, Plan plan);

} // namespace passlab::comparison
