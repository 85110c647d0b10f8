// The edits that leave a local cell with nothing but its creation, its loads and its stores.
#pragma once

#include "engine/passes/local_refs/copies_overlay.h"

namespace passlab::local_refs {

/// Moves globals into allocas, and takes away the deallocations, null tests and exception edges of
/// heap cells. A cell whose creation can then no longer run is dropped from the list.
void prepareCells(llvm::Function& function, std::vector<Cell*>& cells, Tracer trace);

/// Puts the copies form on show, one variable at a time.
void showCopies(const Copies& copies, CopiesOverlay& overlay, Tracer trace);

} // namespace passlab::local_refs
