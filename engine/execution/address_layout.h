// Gives a program other addresses, as another compiler or another start of it could. A program
// whose behaviour changes with them has no single behaviour that a pass must keep.
#pragma once

#include "engine/execution/jit.h"

namespace passlab::execution {

/// Variants are numbered from 1.
constexpr unsigned layoutVariantCount = 3;

/// In the child. Moves the stack and the heap, pads functions, global variables and stack objects,
/// and for an odd `variant` reverses their order.
void varyAddressLayout(Jit& jit, llvm::Function& start, unsigned variant);

/// Adds `byteCount` zero bytes after `global`. Returns false, and changes nothing, if it is not an
/// ordinary variable that the module defines.
bool appendPadding(llvm::GlobalVariable& global, std::uint64_t byteCount);

} // namespace passlab::execution
