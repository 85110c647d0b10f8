// Makes a program record what the claims speak of.
#pragma once

#include "engine/execution/jit.h"
#include "engine/execution/records.h"

namespace passlab::execution {

/// In the child. The records must have been made from these claims.
void addProbes(Jit& jit, llvm::Function& start, const Claims& claims, const Records& records);

/// In the child. Far faster than `addProbes`: the run only ends at the first arithmetic instruction
/// that violates a no-wrap flag, and sets `firstOverflow`, which must be in shared memory.
void addOverflowProbes(Jit& jit, const Records& records, Origin& firstOverflow);

} // namespace passlab::execution
