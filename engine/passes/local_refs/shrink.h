// Tidies a function after promotion, after MLton's Shrink.
#pragma once

#include "engine/recording/tracer.h"

namespace passlab::local_refs {

/// Every block must be reachable, and still is afterwards. No alloca is erased merely for being
/// unused: the next round promotes it, and so accounts for it.
void shrink(llvm::Function& function, Tracer trace);

} // namespace passlab::local_refs
