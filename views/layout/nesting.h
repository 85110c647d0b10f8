// Decides which region each node and each loop lies in.
#pragma once

#include "views/layout/regions.h"

namespace passlab::layout {

/// The items are the nodes, then the loops, then the root, then the further regions.
struct Nesting {
  Item root = none;
  std::vector<Item> parent;
  /// As in `Regions`. A region has the place of its first node.
  std::vector<Index> order;
};

Nesting nest(const Request& request);

} // namespace passlab::layout
