// Finds the step of each phi in a loop's header.
#pragma once

#include "engine/passes/indvars/invariants.h"
#include "engine/passes/indvars/phi_table.h"

namespace passlab::indvars {

/// One variable for each phi, in their order.
llvm::SmallVector<Variable, 4> classifyPhis(const PreparedLoop& loop, Invariants& invariants,
                                            PhiTable& table, Tracer trace);

} // namespace passlab::indvars
