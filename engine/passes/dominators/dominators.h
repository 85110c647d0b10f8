// Dominators and dominance frontiers. Other passes call these without a tracer.
#pragma once

#include "engine/passes/dominators/dominator_tree.h"
#include "engine/recording/tracer.h"

namespace passlab::dominators {

DominatorTree findDominators(const FlowGraph& cfg, Tracer trace = {});

/// For each block, the blocks where its dominance ends, in the order of the text.
using Frontiers = BlockMap<llvm::SmallVector<Block, 2>>;

Frontiers findFrontiers(const FlowGraph& cfg, const DominatorTree& tree, Tracer trace = {});

/// Its nodes are the blocks.
extern const GraphKind treeGraph;

/// Draws the finished tree, and lets a selected block show its frontier. An edit of the edges
/// takes both away, so a pass that needs them or has changed the edges calls this again.
void showDominators(llvm::Function& function, Tracer trace);

} // namespace passlab::dominators
