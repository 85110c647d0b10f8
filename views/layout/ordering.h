// The order of a graph's nodes from top to bottom, and which lie on every way down to which.
#pragma once

#include "views/layout/adjacency.h"

namespace passlab::layout {

struct Ordering {
  /// A reverse post-order. In a flow graph, a node that the first cannot reach goes just before
  /// the earliest that it leads to, so that dead code is drawn where it would join in.
  std::vector<Index> nodes;
  Adjacency successors;
  /// Those that come earlier, in order. A living node has no dead ones.
  Adjacency predecessors;
  /// In the graph of those predecessors; none for a root. Dead code shares that of the node that
  /// it is drawn beside.
  std::vector<Index> dominators;
};

Ordering orderingOf(const Request& request);

} // namespace passlab::layout
