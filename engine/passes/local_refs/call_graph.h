// Shows what the multi-use analysis says about one function. A trace gets only that function's
// neighbourhood, so that recording every function of a module stays linear.
#pragma once

#include "engine/passes/local_refs/multi_use.h"
#include "engine/recording/tracer.h"

namespace passlab::local_refs {

extern const GraphKind callGraph;

/// Draws the function with its callers and callees, and how often each may run.
void showCallGraph(const llvm::Function& function, const MultiUse& multiUse, Tracer trace);

/// A chapter with a step for the function, and for each of the callers that its verdict rests on.
void explainRuns(const llvm::Function& function, const MultiUse& multiUse, Tracer trace);

} // namespace passlab::local_refs
