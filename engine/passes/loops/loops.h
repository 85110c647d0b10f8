// Natural loops and irreducible regions. Other passes call these without a tracer.
#pragma once

#include "engine/passes/loops/loop_tree.h"
#include "engine/recording/tracer.h"

namespace passlab::loops {

LoopTree findLoops(const FlowGraph& cfg, Tracer trace = {});

std::vector<IrreducibleRegion> findIrreducibleRegions(const FlowGraph& cfg, const LoopTree& loops,
                                                      Tracer trace = {});

/// Its nodes go by the loops' headers.
extern const GraphKind treeGraph;

/// Draws the finished tree. An edit of the edges takes it away, so a pass that needs it or has
/// changed the edges calls this again.
void showLoops(llvm::Function& function, Tracer trace);

} // namespace passlab::loops
