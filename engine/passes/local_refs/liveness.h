// A variable is live into a block if some path from there reads it before assigning it.
#pragma once

#include "engine/passes/dominators/dominators.h"
#include "engine/passes/local_refs/copies.h"
#include "engine/passes/local_refs/variable_set.h"

namespace passlab::local_refs {

/// The variables that are live into each block.
using Liveness = BlockMap<VariableSet>;

using VariableTest = llvm::function_ref<bool(const Variable&)>;

/// Of the variables that pass the test. Every block must be reachable.
Liveness findLiveness(const FlowGraph& cfg, const dominators::DominatorTree& tree,
                      const Copies& copies, VariableTest matters, Tracer trace = {});

} // namespace passlab::local_refs
