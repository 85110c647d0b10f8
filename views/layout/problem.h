// What dot is asked about one region: as few boxes as will do, since its time grows faster than
// their number.
//
// Every arrow spans one row and none crosses another. So dot keeps the rows and their order, and
// spends no time on searching for better ones.
#pragma once

#include "views/layout/layers.h"

namespace passlab::layout {

/// The least distance between two boxes.
constexpr double boxGap = 12;

struct Problem {
  struct Arrow {
    Index from = 0;
    Index to = 0;
    /// From the box's left, or -1 for its middle.
    int fromPort = -1;
    int toPort = -1;
    int weight = 1;

    auto operator<=>(const Arrow&) const = default;
  };

  /// Of the boxes, row by row and from left to right. The top row has just one.
  std::vector<int> widths;
  std::vector<Arrow> arrows;

  auto operator<=>(const Problem&) const = default;
};

/// Cells that lie straight under one another make one box. So do the lanes inside a thick bundle.
class Reduction {
public:
  explicit Reduction(Layers& layers);

  const Problem& problem() const { return problem_; }
  /// Sets each cell's x from the middles of the boxes.
  void apply(const std::vector<double>& middles);

private:
  struct Seat {
    Index box = none;
    /// Of the cell's middle, from that of its box's first cell.
    double offset = 0;
    bool isBundled = false;
    /// The hops into it that cross nothing.
    std::vector<const Hop*> feeds;
    int inDegree = 0;
    int outDegree = 0;
  };
  struct Box {
    double left = 0;
    double right = 0;
  };

  bool isLane(Index cell) const { return layers_.cells[cell].item == none; }
  bool isSequence(const Hop& hop) const;
  double startOf(const Hop& hop) const;
  void findBundles();
  bool continues(const std::vector<Index>& above, const std::vector<Index>& row) const;
  void extendBoxes(const std::vector<Index>& row);
  void addBoxes(const std::vector<Index>& row);
  void cover(Index cell);
  void addArrows(const std::vector<Index>& row, Index firstAbove);
  void listArrowsInto(Index cell, std::vector<Problem::Arrow>& arrows) const;
  void addArrow(const Problem::Arrow& arrow);
  int portOf(Index cell, double offset) const;
  void spreadBundles(const std::vector<Index>& row);

  Layers& layers_;
  /// For each cell.
  std::vector<Seat> seats_;
  std::vector<Box> boxes_;
  /// dot keeps distances in 16 bits, so a very wide region is measured in a larger unit.
  double unit_ = 1;
  Problem problem_;
};

} // namespace passlab::layout
