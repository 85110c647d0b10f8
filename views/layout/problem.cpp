#include "views/layout/problem.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

namespace passlab::layout {
namespace {

constexpr double lanePitch = 2 + boxGap;
constexpr double widestBox = 20000;
/// A lane is inside a bundle if it always has this many on both sides.
constexpr std::size_t bundleRim = 1;

} // namespace

Reduction::Reduction(Layers& layers) : layers_(layers), seats_(layers.cells.size()) {
  for (const Hop& hop : layers.down) {
    ++seats_[hop.from].outDegree;
    ++seats_[hop.to].inDegree;
    if (!hop.crosses)
      seats_[hop.to].feeds.push_back(&hop);
  }
  findBundles();

  const bool needsRoot = layers.rows[layers.rows[0].empty() ? 1 : 0].size() != 1;
  boxes_.resize(needsRoot ? 1 : 0);
  std::vector<const std::vector<Index>*> ownRows;
  for (std::size_t index = 0; index < layers.rows.size(); ++index) {
    const std::vector<Index>& row = layers.rows[index];
    if (index > 0 && continues(layers.rows[index - 1], row))
      extendBoxes(row);
    else if (!row.empty())
      addBoxes(*ownRows.emplace_back(&row));
  }

  for (const Box& box : boxes_)
    unit_ = std::max(unit_, std::ceil((box.right - box.left) / widestBox));
  for (const Box& box : boxes_)
    problem_.widths.push_back(2 + static_cast<int>((box.right - box.left) / unit_));
  Index firstAbove = 0;
  for (const std::vector<Index>* row : ownRows | std::views::drop(needsRoot ? 0 : 1))
    addArrows(*row, std::exchange(firstAbove, seats_[row->front()].box));
}

bool Reduction::isSequence(const Hop& hop) const {
  return seats_[hop.from].outDegree == 1 && seats_[hop.to].inDegree == 1;
}

/// What follows a loop goes under the loop's way in, or a run of loops would drift sideways.
double Reduction::startOf(const Hop& hop) const {
  const Seat& source = seats_[hop.from];
  const bool returnsToColumn = isSequence(hop) && !isLane(hop.to) && source.inDegree == 1;
  return (returnsToColumn ? source.feeds.front()->toPort : hop.fromPort).value_or(0);
}

void Reduction::findBundles() {
  // A lane is known by its first cell.
  std::vector<Index> firsts(seats_.size());
  std::vector<bool> isExposed(seats_.size());
  const auto isOfLane = [&](Index cell) { return isLane(cell); };
  for (const std::span<const Index> row : layers_.rows)
    for (std::size_t place = 0; place < row.size(); ++place) {
      const Index cell = row[place];
      firsts[cell] = cell;
      for (const Hop* hop : seats_[cell].feeds)
        if (isLane(cell) && isLane(hop->from))
          firsts[cell] = firsts[hop->from];
      if (seats_[cell].feeds.empty() || place < bundleRim || place + bundleRim >= row.size() ||
          !std::ranges::all_of(row.subspan(place - bundleRim, 2 * bundleRim + 1), isOfLane))
        isExposed[firsts[cell]] = true;
    }
  for (Index cell = 0; cell < seats_.size(); ++cell)
    seats_[cell].isBundled = !isExposed[firsts[cell]];
}

bool Reduction::continues(const std::vector<Index>& above, const std::vector<Index>& row) const {
  return std::ranges::equal(above, row, [&](Index upper, Index lower) {
    const Seat& seat = seats_[lower];
    return seat.feeds.size() == 1 && seat.feeds.front()->from == upper &&
           seat.isBundled == seats_[upper].isBundled;
  });
}

void Reduction::extendBoxes(const std::vector<Index>& row) {
  for (const Index cell : row) {
    const Hop& hop = *seats_[cell].feeds.front();
    seats_[cell].box = seats_[hop.from].box;
    seats_[cell].offset = seats_[hop.from].offset + startOf(hop) - hop.toPort.value_or(0);
    if (!seats_[cell].isBundled)
      cover(cell);
  }
}

void Reduction::addBoxes(const std::vector<Index>& row) {
  bool isInBundle = false;
  for (const Index cell : row) {
    if (std::exchange(isInBundle, seats_[cell].isBundled) && seats_[cell].isBundled)
      boxes_.back().right += lanePitch;
    else
      boxes_.emplace_back();
    seats_[cell].box = boxes_.size() - 1;
    cover(cell);
  }
}

void Reduction::cover(Index cell) {
  const double reach = layers_.cells[cell].width / 2 + layers_.cells[cell].margin;
  Box& box = boxes_[seats_[cell].box];
  box = {std::min(box.left, seats_[cell].offset - reach),
         std::max(box.right, seats_[cell].offset + reach)};
}

// A box that nothing leads to hangs by a thread from the row above. The thread starts just where
// the neighbouring arrow does. From another port it would cross that, and dot would reorder the
// rows.
void Reduction::addArrows(const std::vector<Index>& row, Index firstAbove) {
  std::vector<Problem::Arrow> arrows;
  for (const Index cell : row)
    listArrowsInto(cell, arrows);
  Problem::Arrow neighbour = arrows.empty() ? Problem::Arrow{firstAbove} : arrows.front();
  auto next = arrows.begin();
  for (Index box = seats_[row.front()].box; box <= seats_[row.back()].box; ++box) {
    if (next == arrows.end() || next->to != box)
      problem_.arrows.push_back({neighbour.from, box, neighbour.fromPort});
    for (; next != arrows.end() && next->to == box; ++next)
      addArrow(neighbour = *next);
  }
}

void Reduction::listArrowsInto(Index cell, std::vector<Problem::Arrow>& arrows) const {
  std::optional<double> lastPort;
  for (const Hop* hop : seats_[cell].feeds) {
    // Wires that reach a region's ports in another order cross after all.
    if (seats_[cell].isBundled || seats_[hop->from].isBundled || hop->toPort < lastPort)
      continue;
    lastPort = hop->toPort;
    // Lanes run straight above all, then plain sequences; items pull harder than lanes do.
    const int lanes = (isLane(hop->from) ? 1 : 0) + (isLane(cell) ? 1 : 0);
    const int weight = lanes == 2 ? 48 : lanes == 1 ? 4 : isSequence(*hop) ? 32 : 16;
    arrows.push_back({seats_[hop->from].box, seats_[cell].box, portOf(hop->from, startOf(*hop)),
                      portOf(cell, hop->toPort.value_or(0)), weight});
  }
}

/// Of the arrows that fan out from one port to one box, the outer two will do.
void Reduction::addArrow(const Problem::Arrow& arrow) {
  std::vector<Problem::Arrow>& arrows = problem_.arrows;
  const auto isLike = [&](const Problem::Arrow& other) {
    return other.from == arrow.from && other.to == arrow.to && other.fromPort == arrow.fromPort;
  };
  if (arrows.size() >= 2 && std::all_of(arrows.end() - 2, arrows.end(), isLike))
    arrows.pop_back();
  arrows.push_back(arrow);
}

int Reduction::portOf(Index cell, double offset) const {
  const Seat& seat = seats_[cell];
  const Box& box = boxes_[seat.box];
  const double aside = seat.offset + offset - (box.left + box.right) / 2;
  return aside == 0
             ? -1
             : static_cast<int>(std::lround(problem_.widths[seat.box] / 2.0 + aside / unit_));
}

void Reduction::apply(const std::vector<double>& middles) {
  for (Index cell = 0; cell < seats_.size(); ++cell) {
    const Seat& seat = seats_[cell];
    const Box& box = boxes_[seat.box];
    layers_.cells[cell].x =
        std::round(middles[seat.box] * unit_ - (box.left + box.right) / 2 + seat.offset);
  }
  for (const std::vector<Index>& row : layers_.rows)
    spreadBundles(row);
}

/// Each lane of a bundle goes as nearly under its source as its neighbours allow.
void Reduction::spreadBundles(const std::vector<Index>& row) {
  std::vector<Cell>& cells = layers_.cells;
  std::size_t rim = 0;
  for (std::size_t place = 0; place < row.size(); ++place) {
    if (!seats_[row[place]].isBundled)
      continue;
    while (rim <= place || seats_[row[rim]].isBundled)
      ++rim;
    const Hop& hop = *seats_[row[place]].feeds.front();
    const double wish = cells[hop.from].x + hop.fromPort.value_or(0);
    cells[row[place]].x = std::min(std::max(wish, cells[row[place - 1]].x + lanePitch),
                                   cells[row[rim]].x - lanePitch * (rim - place));
  }
}

} // namespace passlab::layout
