#include "views/layout/routing.h"

#include "views/layout/channel.h"
#include "views/layout/ports.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace passlab::layout {
namespace {

constexpr double rowGap = 28;
constexpr double trackGap = 8;
/// Below a row: before the first track, and the same with a label there.
constexpr double stemLength = 11;
constexpr double labelledStemLength = 20;
/// After the last track, with room for an arrowhead.
constexpr double dropLength = 16;
constexpr double loopPadding = 14;
constexpr double loopTitleHeight = 24;
constexpr double marginGap = 22;
constexpr double earWidth = 18;

/// For an upward hop from a node: how many of the node's other hops leave on its left, and how
/// many on its right. A flow graph keeps that order even if they then cross.
class Siblings {
public:
  Siblings(const Layers& layers, const Request& request) {
    if (request.slanting)
      return;
    for (const Hop& hop : layers.up)
      if (!hop.fromPort)
        places_.try_emplace(hop.from);
    for (const std::vector<Hop>* hops : {&layers.down, &layers.up})
      for (const Hop& hop : *hops)
        if (const auto known = places_.find(hop.from); known != places_.end())
          known->second.push_back(hop.place);
  }

  std::ptrdiff_t leftOf(const Hop& hop) const { return count(hop, std::less()); }
  std::ptrdiff_t rightOf(const Hop& hop) const { return count(hop, std::greater()); }

private:
  std::ptrdiff_t count(const Hop& hop, auto compare) const {
    const auto known = places_.find(hop.from);
    return known == places_.end() ? 0 : std::ranges::count_if(known->second, [&](auto place) {
      return compare(place, hop.place);
    });
  }

  std::map<Index, std::vector<std::int64_t>> places_;
};

/// Upward wires run in a margin, on the side where they have less to cross.
bool prefersRightMargin(const Layers& layers, const Request& request) {
  const Siblings siblings(layers, request);
  std::ptrdiff_t leftLessRight = 0;
  for (const Hop& hop : layers.up) {
    const std::vector<Index>& row = layers.rows[layers.cells[hop.from].row];
    const auto source = std::ranges::find(row, hop.from);
    leftLessRight += (source - row.begin()) - (row.end() - source - 1) + siblings.leftOf(hop) -
                     siblings.rightOf(hop);
  }
  return leftLessRight > 0;
}

void mirror(Layers& layers) {
  for (Cell& cell : layers.cells)
    cell.x = -cell.x;
  std::ranges::reverse(layers.down);
  for (std::vector<Hop>* hops : {&layers.down, &layers.up})
    for (Hop& hop : *hops) {
      hop.place = -hop.place;
      for (std::optional<double>* port : {&hop.fromPort, &hop.toPort})
        if (*port)
          **port = -**port;
    }
}

/// Works with the margin on the left, on a mirror image if need be.
class Router {
public:
  Router(const Region& region, Layers layers, const Request& request, Draft& draft)
      : region_(region),
        layers_(std::move(layers)),
        cells_(layers_.cells),
        request_(request),
        draft_(draft),
        rows_(layers_.rows.size()),
        isMirrored_(prefersRightMargin(layers_, request)) {}

  void route() && {
    if (isMirrored_)
      mirror(layers_);
    sortIntoRows();
    makeMargin();
    for (Index row = 0; row + 1 < rows_.size(); ++row)
      routeBelow(row);
    for (const Cell& cell : cells_)
      width_ = std::max(width_, cell.x + cell.width / 2 + padding());
    draft_.rects[region_.id] = {0, 0, width_, rows_.back().top};

    for (const Hop& hop : layers_.down)
      drawDown(hop);
    for (const Hop& hop : layers_.up)
      drawUp(hop);
    for (const Cell& cell : cells_)
      if (cell.item != none)
        draft_.rects[cell.item] = {unmirrored(cell.x) - cell.width / 2, rows_[cell.row].top,
                                   cell.width, cell.height};
  }

private:
  struct Row {
    double top = 0;
    double height = 0;
    Index leftmost = none;
    /// The hops that go down into the strip below, and those that come out of it.
    std::vector<Hop*> leaving;
    std::vector<Hop*> arriving;
  };
  /// The heights at which a wire runs sideways after its start and before its end.
  struct Turns {
    std::optional<double> first;
    std::optional<double> last;
  };

  double padding() const { return region_.loop == none ? 0 : loopPadding; }
  double unmirrored(double x) const { return isMirrored_ ? width_ - x : x; }
  bool runsUp(const Hop& hop) const { return cells_[hop.to].row <= cells_[hop.from].row; }
  double startOf(const Hop& hop) const { return cells_[hop.from].x + *hop.fromPort; }
  double endOf(const Hop& hop) const { return cells_[hop.to].x + *hop.toPort; }

  /// Whether a wire can go between the margin and the cell's left side.
  bool facesMargin(Index cell) const {
    return rows_[cells_[cell].row].leftmost == cell && cells_[cell].item < request_.nodes.size();
  }
  bool isEar(const Hop& hop) const {
    return hop.from == hop.to && !facesMargin(hop.from) && !inner_.contains(hop.wire);
  }

  void sortIntoRows() {
    for (Index index = 0; index < cells_.size(); ++index) {
      Row& row = rows_[cells_[index].row];
      row.height = std::max(row.height, cells_[index].height);
      if (row.leftmost == none || cells_[index].x < cells_[row.leftmost].x)
        row.leftmost = index;
    }
    for (Hop& hop : layers_.down) {
      rows_[cells_[hop.from].row].leaving.push_back(&hop);
      rows_[cells_[hop.from].row].arriving.push_back(&hop);
    }
    std::vector<bool> sideTaken(cells_.size());
    const Siblings siblings(layers_, request_);
    for (Hop& hop : layers_.up) {
      if (siblings.leftOf(hop) > 0)
        inner_.insert(hop.wire);
      if (isEar(hop))
        continue;
      if (!facesMargin(hop.from) || inner_.contains(hop.wire) || sideTaken[hop.from])
        rows_[cells_[hop.from].row].leaving.push_back(&hop);
      else
        sideTaken[hop.from] = true;
      if (!facesMargin(hop.to))
        rows_[cells_[hop.to].row - 1].arriving.push_back(&hop);
    }
  }

  /// One lane for each target of upward wires, and the cells to the right of them all.
  void makeMargin() {
    double x = padding();
    for (const Hop& hop : layers_.up)
      if (!isEar(hop) && marginX_.try_emplace(hop.target, x).second)
        x += trackGap;
    x += marginX_.empty() ? 0 : marginGap - trackGap;
    double left = 1e18;
    for (const Cell& cell : cells_)
      left = std::min(left, cell.left());
    for (Cell& cell : cells_)
      cell.x += x - left;
  }

  /// Lays the strip below a row, and so fixes the top of the next.
  void routeBelow(Index index) {
    const Row& row = rows_[index];
    choosePorts(cells_, row.leaving, row.arriving, request_);
    std::vector<std::pair<std::optional<double>*, Index>> users;
    std::vector<Net> nets = netsBelow(row, users);
    const Index tracks = assignTracks(nets);

    const bool isLabelled = std::ranges::any_of(row.leaving, [&](const Hop* hop) {
      return hop->wire < request_.edges.size() && request_.edges[hop->wire].labelled;
    });
    const bool isTop = index == 0;
    const bool isBottom = index + 2 == rows_.size();
    const double title = isTop && region_.loop != none ? loopTitleHeight : 0;
    const double stem = title + (isLabelled ? labelledStemLength : isTop ? 0 : stemLength);
    const double bottom = row.top + row.height;
    for (const auto& [turn, net] : users)
      *turn = bottom + stem + (nets[net].track == none ? 0 : nets[net].track * trackGap);

    double height = isTop ? title : isBottom ? std::max(padding(), isLabelled ? stem : 0) : rowGap;
    if (tracks > 0)
      height = stem + (tracks - 1) * trackGap + (isBottom ? stemLength : dropLength);
    if (request_.slanting)
      height = std::max(height, slantHeight(row, isTop || isBottom));
    rows_[index + 1].top = bottom + height;
  }

  double slantHeight(const Row& row, bool isBorder) const {
    double height = isBorder ? 0 : rowGap;
    for (const Hop* hop : row.leaving)
      if (!runsUp(*hop)) {
        const double aside = std::abs(endOf(*hop) - startOf(*hop));
        height = std::max(height, std::round(std::min(aside / 4, 3 * rowGap)));
      }
    return height;
  }

  /// Also lists, for each place where a wire turns, the net whose track it turns on.
  std::vector<Net> netsBelow(const Row& row,
                             std::vector<std::pair<std::optional<double>*, Index>>& users) {
    enum class Shares : std::uint8_t { Source, Target, WayToMargin, WayFromMargin };
    std::map<std::tuple<Shares, Index, double>, Index> known;
    std::vector<Net> nets;
    const auto join = [&](Shares shares, Index what, double x, std::optional<double>& turn) {
      const auto [net, isNew] = known.try_emplace({shares, what, x}, nets.size());
      nets.resize(known.size());
      users.emplace_back(&turn, net->second);
      return &nets[net->second];
    };
    for (const Hop* hop : row.leaving) {
      const Item source = cells_[hop->from].item;
      std::optional<double>& turn = turns_[hop->wire].first;
      Net* net = nullptr;
      if (runsUp(*hop))
        net = join(Shares::WayToMargin, hop->target, 0, turn);
      else if (request_.slanting)
        continue;
      else if (source < request_.nodes.size() && request_.nodes[source].fansOut)
        net = join(Shares::Source, hop->from, 0, turn);
      else
        net = join(Shares::Target, hop->to, *hop->toPort, turn);
      if (net->stems.empty() || net->stems.back() != startOf(*hop))
        net->stems.push_back(startOf(*hop));
      if (!runsUp(*hop) && (net->drops.empty() || net->drops.back() != endOf(*hop)))
        net->drops.push_back(endOf(*hop));
      net->reach(startOf(*hop));
      net->reach(runsUp(*hop) ? marginX_.at(hop->target) : endOf(*hop));
    }
    for (const Hop* hop : row.arriving)
      if (runsUp(*hop)) {
        Net* net = join(Shares::WayFromMargin, hop->target, 0, turns_[hop->wire].last);
        net->drops = {endOf(*hop)};
        net->reach(endOf(*hop));
        net->reach(marginX_.at(hop->target));
      }
    return nets;
  }

  void draw(const Hop& hop, const std::vector<Point>& points) {
    Wire& wire = draft_.wires[hop.wire];
    wire.next = hop.next;
    for (const Point point : points)
      extend(wire.points, {unmirrored(point.x), point.y});
    draft_.homes.resize(draft_.wires.size());
    draft_.homes[hop.wire] = region_.id;
  }

  void drawDown(const Hop& hop) {
    const Row& row = rows_[cells_[hop.from].row];
    const Point start{startOf(hop), row.top + cells_[hop.from].height};
    const Point end{endOf(hop), rows_[cells_[hop.to].row].top};
    if (const std::optional<double> turn = turns_[hop.wire].first)
      draw(hop, {start, {start.x, *turn}, {end.x, *turn}, end});
    else
      draw(hop, {start, {start.x, row.top + row.height}, end});
    if (cells_[hop.from].row == 0)
      draft_.portX[hop.wire] = unmirrored(start.x);
    if (cells_[hop.to].row + 1 == rows_.size())
      draft_.portX[hop.next] = unmirrored(end.x);
  }

  void drawUp(const Hop& hop) {
    const Cell& from = cells_[hop.from];
    const Cell& to = cells_[hop.to];
    const double lane = isEar(hop) ? from.left() - earWidth : marginX_.at(hop.target);
    const double bottom = rows_[from.row].top + from.height;
    const double top = rows_[to.row].top;
    const Turns& turns = turns_[hop.wire];
    const double low = turns.first.value_or(bottom - std::min(14.0, std::round(from.height / 4)));
    const double high = turns.last.value_or(top + std::min(13.0, std::round(to.height / 3)));

    std::vector<Point> points{{from.left(), low}};
    if (turns.first)
      points = {{startOf(hop), bottom}, {startOf(hop), low}};
    points.insert(points.end(), {{lane, low}, {lane, high}});
    if (turns.last)
      points.insert(points.end(), {{endOf(hop), high}, {endOf(hop), top}});
    else
      points.push_back({to.left(), high});
    draw(hop, points);
  }

  const Region& region_;
  Layers layers_;
  std::vector<Cell>& cells_;
  const Request& request_;
  Draft& draft_;
  std::vector<Row> rows_;
  bool isMirrored_;
  double width_ = 0;
  /// The upward wires that cannot leave by their node's side, since another must lie to their left.
  std::set<Index> inner_;
  /// By target.
  std::map<Index, double> marginX_;
  /// By wire.
  std::map<Index, Turns> turns_;
};

} // namespace

void route(const Region& region, Layers layers, const Request& request, Draft& draft) {
  Router(region, std::move(layers), request, draft).route();
}

} // namespace passlab::layout
