// The limit on loop nesting. Dominance frontiers, and the lists of each loop's blocks and exits,
// are quadratic in the depth, in our passes and in LLVM's.
#pragma once

#include <llvm/IR/Function.h>

namespace passlab {

/// Whether natural loops nest more than `maxDepth` deep in `function`. It lists no loop's blocks,
/// so it takes almost linear time.
bool exceedsLoopDepth(llvm::Function& function, unsigned maxDepth);

} // namespace passlab
