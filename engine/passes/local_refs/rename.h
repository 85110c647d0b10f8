// Connects each use of a variable with the one definition that reaches it.
#pragma once

#include "engine/passes/local_refs/phis.h"

namespace passlab::local_refs {

/// Completes the φs, and erases the copies and the cells. Returns the pointers that the cells held,
/// some of which may be the addresses of other cells.
std::vector<llvm::Value*> rename(const FlowGraph& cfg, const dominators::DominatorTree& tree,
                                 const Copies& copies, const Phis& phis, CopiesOverlay& overlay,
                                 bool isFirstRound, Tracer trace);

} // namespace passlab::local_refs
