// Finding and erasing the blocks that can never run.
#pragma once

#include "engine/recording/tracer.h"

namespace passlab::local_refs {

/// In the order of the text.
std::vector<Block> unreachableBlocks(llvm::Function& function);

/// Takes an edge's inputs out of the φs that it leads to. A φ stays even if it has one input left.
void removeInputs(Block from, Block to, Tracer trace);

/// No other block may lead to these.
void eraseBlocks(std::span<const Block> blocks, Tracer trace);

/// Finds and erases them, as one step with the blocks as its argument. Says whether there were any.
bool dropUnreachableBlocks(llvm::Function& function, const StepKind& step, Tracer trace);

/// Keeps the dominator tree on show after an edit of the edges. In a large function that would cost
/// far more than the edit, so there the tree is away until it is next needed.
void refreshDominators(llvm::Function& function, Tracer trace);

} // namespace passlab::local_refs
