// One region in rows. An edge that passes a row takes a narrow cell in it: a lane.
//
// Row 0 holds the ports at the region's top, and the last row those at its bottom. Either may be
// empty. Each item lies as high as its predecessors allow, so an early exit stays by its branch.
#pragma once

#include "views/layout/regions.h"

#include <optional>

namespace passlab::layout {

/// A port at a region's bottom.
struct Exit {
  Index target = none;
  /// The wire that goes on from it.
  Index wire = none;
};

/// The geometry while it is being built: all is relative to the region that it lies in.
struct Draft {
  /// For each item.
  std::vector<Rect> rects;
  std::vector<Wire> wires;
  /// For each item that is a region, from left to right.
  std::vector<std::vector<Exit>> exits;
  /// For a wire that starts at a port: where that is, from the left of the port's region.
  std::vector<double> portX;
  /// For each wire, the region that it lies in.
  std::vector<Item> homes;
};

struct Cell {
  /// None for a lane or a port.
  Item item = none;
  Index row = 0;
  double width = 0;
  double height = 0;
  /// Room to keep free on both sides.
  double margin = 0;
  /// Of its middle.
  double x = 0;

  double left() const { return x - width / 2; }
};

/// A wire from a cell to one in the next row, or else upwards.
struct Hop {
  Index wire = none;
  Index next = none;
  Index from = none;
  Index to = none;
  /// From the cell's middle. Set for lanes and regions; on a node, routing chooses the place.
  std::optional<double> fromPort;
  std::optional<double> toPort;
  /// The node where it ends in the end.
  Index target = none;
  /// The hops of one node leave it in this order, from left to right.
  std::int64_t place = 0;
  /// The downward hops without this mark do not cross one another.
  bool crosses = false;
};

struct Layers {
  std::vector<Cell> cells;
  /// Each row's cells, from left to right.
  std::vector<std::vector<Index>> rows;
  /// Those from one node are in order, from left to right.
  std::vector<Hop> down;
  std::vector<Hop> up;
};

/// The regions inside it must have their sizes and ports. Adds its exits and its lanes' wires
/// to the draft.
Layers layersOf(const Region& region, const Regions& regions, const Request& request, Draft& draft);

} // namespace passlab::layout
