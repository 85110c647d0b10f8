// The strip between two rows, where wires run sideways, each on a track.
#pragma once

#include "views/layout/geometry.h"

namespace passlab::layout {

/// Wires that share one horizontal run, because they have the same source or the same target.
struct Net {
  /// Where wires come down from the row above, and where they go on to the row below.
  std::vector<double> stems;
  std::vector<double> drops;
  double left = 1e18;
  double right = -1e18;
  /// From the top; none for a net that runs straight down.
  Index track = none;

  void reach(double x);
};

/// Stacks the nets so that few cross and none run along each other. Returns the number of tracks.
Index assignTracks(std::vector<Net>& nets);

} // namespace passlab::layout
