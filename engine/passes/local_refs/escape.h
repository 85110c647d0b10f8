// The escape lattice: a cell is local until one use of its address makes it escaped.
#pragma once

#include "engine/passes/local_refs/heap.h"

namespace passlab::local_refs {

/// The first thing, in the order of the text, that keeps the cell from being a variable. Also sets
/// the cell's type. A global must have no user outside the function that `order` is for.
Refusal classify(Cell& cell, const HeapLibrary& heap, const TextOrder& order);

} // namespace passlab::local_refs
