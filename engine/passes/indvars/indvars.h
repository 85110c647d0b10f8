// Gives each loop that has linear variables one counter, and expresses the others through it.
#pragma once

#include "engine/passes/indvars/result.h"

namespace passlab::indvars {

/// Without `names`, the loops of the result are left blank. The trace ends with a result chapter.
Result rewriteToCounters(llvm::Function& function, const Names* names, Tracer trace);

} // namespace passlab::indvars
