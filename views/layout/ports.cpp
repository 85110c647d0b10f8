#include "views/layout/ports.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace passlab::layout {
namespace {

/// From a node's corner to its outermost port, and from port to port.
constexpr double inset = 14;
constexpr double portGap = 14;
/// A cell moves by at most this much to straighten a wire.
constexpr double slack = 3;
/// More wires than this reach a node as one.
constexpr std::size_t mostSeparate = 4;

/// Ports on a cell, in order. Each lies right at the x that it leads to, if the cell reaches there.
std::vector<double> spread(const Cell& cell, const std::vector<double>& wishes) {
  const double reach = std::max(0.0, cell.width / 2 - inset);
  const auto count = static_cast<double>(wishes.size());
  const double gap = std::min(portGap, cell.width / (count + 1));
  std::vector<double> ports;
  for (const double wish : wishes) {
    const double even = std::round(cell.width * ((ports.size() + 0.5) / count - 0.5));
    const double port = std::abs(wish - cell.x) <= reach ? wish - cell.x : even;
    ports.push_back(ports.empty() ? port : std::max(port, ports.back() + gap));
  }
  double limit = std::max(reach, gap * (count - 1) / 2);
  for (double& port : std::views::reverse(ports)) {
    port = std::min(port, limit);
    limit = port - gap;
  }
  return ports;
}

std::map<Index, std::vector<Hop*>> groupBy(const std::vector<Hop*>& hops, Index Hop::* cell) {
  std::map<Index, std::vector<Hop*>> groups;
  for (Hop* hop : hops)
    groups[hop->*cell].push_back(hop);
  return groups;
}

class Chooser {
public:
  Chooser(std::vector<Cell>& cells, const Request& request) : cells_(cells), request_(request) {}

  void chooseStarts(const Cell& cell, std::vector<Hop*> hops) const {
    if (hops.front()->fromPort)
      return;
    // Where the order means nothing, an upward wire leaves on the side of its margin.
    std::ranges::sort(hops, {}, [&](Hop* hop) {
      return std::pair(request_.slanting && !runsUp(*hop), hop->place);
    });
    std::vector<double> wishes;
    wishes.reserve(hops.size());
    for (const Hop* hop : hops)
      wishes.push_back(runsUp(*hop) ? -far : cells_[hop->to].x + hop->toPort.value_or(0));
    const std::vector<double> ports = spread(cell, wishes);
    const bool asOne = request_.slanting || request_.nodes[cell.item].fansOut;
    for (std::size_t index = 0; index < hops.size(); ++index)
      hops[index]->fromPort = asOne && !runsUp(*hops[index]) ? 0 : ports[index];
  }

  void chooseEnds(Cell& cell, std::vector<Hop*> hops) const {
    if (hops.front()->toPort) {
      for (const Hop* hop : hops)
        if (const double miss = startOf(*hop) - cell.x - *hop->toPort; std::abs(miss) <= slack) {
          cell.x += miss;
          break;
        }
      return;
    }
    std::ranges::sort(hops, {}, [&](Hop* hop) { return std::pair(startOf(*hop), hop->wire); });
    std::vector<double> wishes;
    for (const Hop* hop : hops)
      if (wishes.empty() || !runsUp(*hop))
        wishes.push_back(startOf(*hop));
    const std::vector<double> ports = spread(cell, wishes);
    const bool asOne = request_.slanting || ports.size() > mostSeparate;
    // The upward hops come first, and share one port.
    const std::size_t shared = hops.size() - ports.size();
    for (std::size_t index = 0; index < hops.size(); ++index)
      hops[index]->toPort =
          asOne && !runsUp(*hops[index]) ? 0 : ports[std::max(index, shared) - shared];
  }

private:
  static constexpr double far = 1e9;

  bool runsUp(const Hop& hop) const { return cells_[hop.to].row <= cells_[hop.from].row; }
  double startOf(const Hop& hop) const {
    return runsUp(hop) ? -far : cells_[hop.from].x + *hop.fromPort;
  }

  std::vector<Cell>& cells_;
  const Request& request_;
};

} // namespace

void choosePorts(std::vector<Cell>& cells, const std::vector<Hop*>& leaving,
                 const std::vector<Hop*>& arriving, const Request& request) {
  const Chooser chooser(cells, request);
  for (auto& [cell, hops] : groupBy(leaving, &Hop::from))
    chooser.chooseStarts(cells[cell], std::move(hops));
  for (auto& [cell, hops] : groupBy(arriving, &Hop::to))
    chooser.chooseEnds(cells[cell], std::move(hops));
}

} // namespace passlab::layout
