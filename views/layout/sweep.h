// Orders one row, given the wires that come down from the row above.
//
// A block's edges leave it in a fixed order, true to the left of false. So only two choices are
// left: under which of its wires a join goes, and which wires to one target run on as one lane.
#pragma once

#include "views/layout/geometry.h"

namespace passlab::layout {

/// Where a wire ends: its last row, and its target's place in the order of the flow.
using Goal = std::pair<Index, Index>;

/// A wire on its way down.
struct Strand {
  /// What it ends at in this row; none if it passes.
  Index item = none;
  Goal goal;
  /// Set by `sweep`. Those without it do not cross one another.
  bool crosses = false;
};

/// An item of the row.
struct Arrival {
  Index item = none;
  /// Of the wires that leave it.
  std::vector<Goal> goals;
  /// If no strand leads to it, it lies beside one with this goal.
  Goal companion{none, none};
};

/// An item or a lane, with the strands that lead to it.
struct Place {
  Index item = none;
  std::vector<Index> strands;
  /// The strand that it lies under, or for an item that has none, the one that it lies beside.
  Index anchor = none;
};

/// From left to right, as the strands are.
std::vector<Place> sweep(std::vector<Strand>& strands, const std::vector<Arrival>& items);

} // namespace passlab::layout
