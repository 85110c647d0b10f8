// Lays out a directed graph from top to bottom.
//
// One call of dot on a whole function takes seconds if it is large, and scatters its loops. So:
//   1. Cut the graph into nested regions.                                        regions.h
//   2. From the innermost out, put each region's items in rows,                  layers.h
//   3. have dot order and place the rows,                                        dot.h
//   4. and draw the wires between them. In its parent, the region is one box.    routing.h
#pragma once

#include "views/layout/dot.h"

namespace passlab::layout {

/// Throws `TooLargeError` past the limits of limit.h.
Geometry layOut(const Request& request, Dot& dot);

} // namespace passlab::layout
