// Computes steps in a loop's preheader, so that the header can multiply by them.
#pragma once

#include "engine/passes/indvars/invariants.h"
#include "engine/passes/indvars/variable.h"

namespace passlab::indvars {

/// For each of these linear variables, a value that holds its step and is never poison.
llvm::SmallVector<llvm::Value*, 4> computeSteps(llvm::ArrayRef<Variable> variables,
                                                const PreparedLoop& loop, Invariants& invariants,
                                                Tracer trace);

} // namespace passlab::indvars
