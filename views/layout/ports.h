// Chooses where on a node each wire starts and ends, so that as many as can run straight down.
#pragma once

#include "views/layout/layers.h"

namespace passlab::layout {

/// Sets both ports of the hops that leave one row, and of the upward hops that pass through the
/// strip below it. Moves cells of the next row by a few points where that saves a bend.
void choosePorts(std::vector<Cell>& cells, const std::vector<Hop*>& leaving,
                 const std::vector<Hop*>& arriving, const Request& request);

} // namespace passlab::layout
