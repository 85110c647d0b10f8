// Cuts a graph into nested regions, each small enough for dot to lay out at once.
//
// Every loop is a region. A large one is cut further, along dominator subtrees. In its parent, a
// region is a single item, which edges enter and leave at ports.
#pragma once

#include "views/layout/geometry.h"

namespace passlab::layout {

/// A node or a region. The request's nodes keep their indices, and the regions follow.
using Item = Index;

/// The part of one or more edges that runs within one region.
struct Link {
  /// None if it comes out of a region: it then stands for all of that region's exits to its target.
  Index wire = none;
  /// None for a port at the region's top.
  Item from = none;
  /// None for a port at its bottom.
  Item to = none;
  /// The node where the edges end.
  Index target = none;
  /// If it ends at a region, the wire that goes on inside.
  Index next = none;
};

struct Region {
  Item id = none;
  /// None for the root, and for a region that is only there to keep dot's work small.
  Index loop = none;
  /// By `Regions::order`.
  std::vector<Item> items;
  std::vector<Link> links;
};

struct Regions {
  /// Each region before those inside it.
  std::vector<Region> outerFirst;
  /// For each item, its place in a reverse post-order. Only links that go against it may run
  /// upwards.
  std::vector<Index> order;
  Index wireCount = 0;
};

Regions cutIntoRegions(const Request& request);

} // namespace passlab::layout
