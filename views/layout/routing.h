// Draws a region's wires between its rows, and gives the rows the room that those need.
//
//      ┌──→ [ header ]           Wires run straight down, or sideways on a track of the strip
//      │     │     └──────┐      between two rows. Upward wires climb in the left margin. None can
//      │    [ body ]      │      pass through a box, since a wire that passes a row has a cell of
//      │     │            │      its own there.
//      └─── [ latch ]     │
#pragma once

#include "views/layout/layers.h"

namespace passlab::layout {

/// The cells must have their x. Gives the draft the region's size, ports, items and wires.
void route(const Region& region, Layers layers, const Request& request, Draft& draft);

} // namespace passlab::layout
