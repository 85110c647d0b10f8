#include "views/layout/layers.h"

#include "views/layout/limit.h"
#include "views/layout/sweep.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace passlab::layout {
namespace {

constexpr double itemMargin = 7;
/// Leaves room for the ear that an edge from a node to itself makes.
constexpr double earMargin = 22;

class Builder {
public:
  Builder(const Region& region, const Regions& regions, const Request& request, Draft& draft)
      : region_(region), order_(regions.order), nodeCount_(request.nodes.size()), draft_(draft) {}

  Layers build() && {
    for (const Item item : region_.items) {
      cellOf_[item] = layers_.cells.size();
      const Rect& rect = draft_.rects[item];
      layers_.cells.push_back({item, 1, rect.width, rect.height, itemMargin});
    }
    assignRows();
    leaving_.resize(layers_.cells.size());
    feeders_.resize(layers_.cells.size());
    addLinks();
    for (Index row = 1; row < layers_.rows.size(); ++row)
      fillRow(row);
    return std::move(layers_);
  }

private:
  void assignRows() {
    std::vector<std::pair<Index, Index>> steps;
    for (const Link& link : region_.links)
      if (link.from != none && link.to != none && order_[link.from] < order_[link.to])
        steps.emplace_back(cellOf_.at(link.from), cellOf_.at(link.to));
    std::ranges::sort(steps);
    std::vector<Cell>& cells = layers_.cells;
    for (const auto& [from, to] : steps)
      cells[to].row = std::max(cells[to].row, cells[from].row + 1);
    sinkLooseItems(steps);
    layers_.rows.resize(2 + (cells.empty() ? 0 : std::ranges::max(cells, {}, &Cell::row).row));
    for (Index cell = 0; cell < cells.size(); ++cell)
      layers_.rows[cells[cell].row].push_back(cell);
  }

  /// An item that nothing above leads to, such as dead code, lies as low as it can instead.
  void sinkLooseItems(const std::vector<std::pair<Index, Index>>& steps) {
    std::vector<Cell>& cells = layers_.cells;
    isHeld_.resize(cells.size());
    for (Index cell = 0; cell < cells.size(); ++cell)
      isHeld_[cell] = cells[cell].item == 0;
    for (const Link& link : region_.links)
      if (link.from == none)
        isHeld_[cellOf_.at(link.to)] = true;
    for (const auto& [from, to] : steps)
      isHeld_[to] = isHeld_[to] || isHeld_[from];
    Index previous = none;
    for (const auto& [from, to] : std::views::reverse(steps))
      if (!isHeld_[from])
        cells[from].row = std::exchange(previous, from) == from
                              ? std::min(cells[from].row, cells[to].row - 1)
                              : cells[to].row - 1;
  }

  Index addLane(Index row) {
    layers_.cells.push_back({.row = row});
    leaving_.emplace_back();
    return layers_.cells.size() - 1;
  }

  /// Where on `item` the wire starts, or the wire before it ends.
  std::optional<double> portOn(Item item, Index wire) const {
    if (item == none)
      return 0;
    if (item < nodeCount_)
      return std::nullopt;
    return draft_.portX[wire] - draft_.rects[item].width / 2;
  }

  void addLinks() {
    std::map<std::pair<Item, Index>, const Link*> outOfRegions;
    std::vector<const Link*> entries;
    for (const Link& link : region_.links)
      if (link.from == none)
        entries.push_back(&link);
      else if (link.wire == none)
        outOfRegions[{link.from, link.target}] = &link;
      else
        addLink(link, link.wire, cellOf_.at(link.from));
    std::ranges::sort(entries, {}, [&](const Link* link) { return order_[link->target]; });
    for (const Link* link : entries)
      addLink(*link, link->wire, layers_.rows[0].emplace_back(addLane(0)));
    for (const Item item : region_.items)
      for (const auto [target, wire] : draft_.exits[item])
        addLink(*outOfRegions.at({item, target}), wire, cellOf_.at(item));
  }

  void addLink(const Link& link, Index wire, Index from) {
    const Hop hop{.wire = wire,
                  .next = link.next,
                  .from = from,
                  .to = link.to == none ? none : cellOf_.at(link.to),
                  .fromPort = portOn(link.from, wire),
                  .toPort = portOn(link.to, link.next),
                  .target = link.target,
                  .place = wire};
    if (hop.from == hop.to)
      layers_.cells[from].margin = earMargin;
    (lastRowOf(hop) <= layers_.cells[from].row ? layers_.up : leaving_[from]).push_back(hop);
    if (hop.to != none && lastRowOf(hop) > layers_.cells[from].row &&
        (link.from == none || isHeld_[from]))
      feeders_[hop.to] = hop;
  }

  Index lastRowOf(const Hop& hop) const {
    return hop.to == none ? layers_.rows.size() - 1 : layers_.cells[hop.to].row;
  }
  Strand strandOf(const Hop& hop, Index row) const {
    const bool ends = hop.to != none && lastRowOf(hop) == row;
    return {.item = ends ? hop.to : none, .goal = {lastRowOf(hop), order_[hop.target]}};
  }

  /// For dead code: the goal of the living flow that it will join, as that passes its row.
  Goal companionOf(Index cell) const {
    Hop hop = leaving_[cell].front();
    while (hop.to != none && !isHeld_[hop.to] && !leaving_[hop.to].empty())
      hop = leaving_[hop.to].front();
    const Index row = layers_.cells[cell].row;
    for (Index next = hop.to; next != none && layers_.cells[next].row >= row && feeders_[next];
         next = hop.from)
      hop = *feeders_[next];
    return strandOf(hop, row).goal;
  }

  /// Takes all that leaves the row above one row further.
  void fillRow(Index row) {
    std::vector<Hop> hops;
    std::vector<Strand> strands;
    for (const Index cell : layers_.rows[row - 1])
      for (const Hop& hop : leaving_[cell]) {
        hops.push_back(hop);
        strands.push_back(strandOf(hop, row));
      }
    std::vector<Arrival> items;
    for (const Index cell : layers_.rows[row]) {
      Arrival& item = items.emplace_back(Arrival{cell});
      for (const Hop& hop : leaving_[cell])
        item.goals.push_back(strandOf(hop, row).goal);
      if (!isHeld_[cell] && !item.goals.empty())
        item.companion = companionOf(cell);
    }

    layers_.rows[row].clear();
    for (const Place& place : sweep(strands, items)) {
      const Index cell = place.item == none ? continueAsLane(hops[place.anchor], row) : place.item;
      layers_.rows[row].push_back(cell);
      for (const Index strand : place.strands) {
        Hop& hop = hops[strand];
        hop.crosses = strands[strand].crosses;
        if (place.item == none) {
          hop.to = cell;
          hop.toPort = 0;
          hop.next = draft_.wires.size() - 1;
        }
      }
    }
    layers_.down.insert(layers_.down.end(), hops.begin(), hops.end());
  }

  /// In the last row, the lane is a port.
  Index continueAsLane(Hop hop, Index row) {
    if (draft_.wires.size() >= wireLimit)
      throw TooLargeError("its edges have more than " + std::to_string(wireLimit) +
                          " segments, which is the limit");
    hop.wire = draft_.wires.size();
    hop.from = addLane(row);
    hop.fromPort = 0;
    draft_.wires.emplace_back();
    draft_.portX.emplace_back();
    if (row + 1 == layers_.rows.size())
      draft_.exits[region_.id].push_back({hop.target, hop.wire});
    else
      leaving_[hop.from].push_back(hop);
    return hop.from;
  }

  const Region& region_;
  const std::vector<Index>& order_;
  std::size_t nodeCount_;
  Draft& draft_;
  Layers layers_;
  std::unordered_map<Item, Index> cellOf_;
  /// For each cell, from left to right, the hops down from it: so far all the way to their ends.
  std::vector<std::vector<Hop>> leaving_;
  /// For each item: whether the way from the top leads to it, and one hop of that way.
  std::vector<bool> isHeld_;
  std::vector<std::optional<Hop>> feeders_;
};

} // namespace

Layers layersOf(const Region& region, const Regions& regions, const Request& request,
                Draft& draft) {
  return Builder(region, regions, request, draft).build();
}

} // namespace passlab::layout
