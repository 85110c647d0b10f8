#include "views/diagram/sheet_parts.h"

#include "views/diagram/box_contents.h"

#include <algorithm>
#include <cmath>

namespace passlab::views {
namespace {

using layout::Index;
using layout::none;

Sheet emptyLike(const Sheet& whole) {
  Sheet part{whole.replay, whole.subject, whole.notation, whole.steps};
  part.request.slanting = whole.request.slanting;
  part.hasRemarks = whole.hasRemarks;
  part.isWhole = false;
  return part;
}

Index addNode(Sheet& part, Sheet::Node node, layout::Node size) {
  part.nodes.push_back(std::move(node));
  part.request.nodes.push_back(size);
  return part.nodes.size() - 1;
}

class Folder {
public:
  Folder(const Sheet& whole, const Folds& folds)
      : whole_(whole),
        folds_(folds),
        part_(emptyLike(whole)),
        loops_(whole.loops.size(), none),
        boxes_(whole.nodes.size(), none) {}

  Sheet fold(bool isOverview) && {
    layout::Adjacency::Pairs members;
    for (Index node = 0; node < whole_.nodes.size(); ++node)
      if (whole_.nodes[node].shape != Shape::Tag)
        members.emplace_back(folds_.into[node], node);
    members_ = {whole_.nodes.size(), members};
    part_.nodeOf.reserve(members.size());
    addLoops();
    for (Index node = 0; node < whole_.nodes.size(); ++node)
      if (!members_[node].empty())
        addBox(node);
    for (const Sheet::Connection& connection : whole_.connections)
      addConnection(connection);
    for (layout::Node& node : part_.request.nodes)
      if (isOverview)
        node.height = std::min<float>(node.height, metrics::cardHeight(metrics::mostOverviewRows));
    part_.isWhole =
        !isOverview && std::ranges::count(part_.nodes, Shape::Fold, &Sheet::Node::shape) == 0;
    return std::move(part_);
  }

private:
  bool isCard(Index node) const { return members_[node].size() == 1 && !folds_.isLoop[node]; }

  /// The innermost of the loops on show that is or holds one of the whole sheet's.
  Index shownLoop(Index loop) const {
    while (loop != none && loops_[loop] == none)
      loop = whole_.request.loopParents[loop];
    return loop == none ? none : loops_[loop];
  }

  void addLoops() {
    for (Index loop = 0; loop < loops_.size(); ++loop)
      if (isCard(indexAt(whole_.nodeOf, whole_.loops[loop]))) {
        loops_[loop] = part_.loops.size();
        part_.loops.push_back(whole_.loops[loop]);
      }
    for (Index loop = 0; loop < loops_.size(); ++loop)
      if (loops_[loop] != none)
        part_.request.loopParents.push_back(shownLoop(whole_.request.loopParents[loop]));
  }

  void addBox(Index node) {
    Sheet::Node box = whole_.nodes[node];
    layout::Node size = whole_.request.nodes[node];
    size.loop = shownLoop(size.loop);
    if (!isCard(node)) {
      box = {.entity = box.entity, .shape = Shape::Fold, .isLoop = folds_.isLoop[node]};
      for (const Index member : members_[node])
        box.members.push_back(whole_.nodes[member].entity);
      const QString title =
          joined(titleRuns(trace::Text{} << box.entity, whole_.replay->trace(), whole_.notation));
      const double width =
          std::max(widthOf(title, faces::code),
                   widthOf(foldCaption(box.members.size(), box.isLoop), faces::badge));
      size = {static_cast<float>(2 * std::ceil(width / 2) + 32), metrics::foldHeight, size.loop};
    }
    const Index added = addNode(part_, std::move(box), size);
    for (const Index member : members_[node])
      part_.nodeOf[whole_.nodes[member].entity] = boxes_[member] = added;
  }

  void addConnection(const Sheet::Connection& connection) {
    const Index last = connection.tag == none ? connection.edge : connection.secondEdge;
    const Index from = boxes_[whole_.request.edges[connection.edge].from];
    const Index to = boxes_[whole_.request.edges[last].to];
    const bool leavesCard = part_.nodes[from].shape == Shape::Card;
    if (from == to && !leavesCard)
      return;
    if (const Index* known = lookUp(part_.connectionOf, {from, to})) {
      // Several arms have become one fold.
      if (const Index tag = part_.connections[*known].tag; tag != none)
        part_.request.nodes[tag].width = metrics::sharedTagWidth;
      return;
    }

    part_.connectionOf[{from, to}] = part_.connections.size();
    std::vector<layout::Edge>& edges = part_.request.edges;
    Sheet::Connection& added = part_.connections.emplace_back(Sheet::Connection{
        part_.nodes[from].entity, part_.nodes[to].entity, static_cast<Index>(edges.size())});
    if (leavesCard && connection.tag != none) {
      layout::Node size = whole_.request.nodes[connection.tag];
      size.loop = part_.request.nodes[from].loop;
      added.tag = addNode(part_, whole_.nodes[connection.tag], size);
      added.secondEdge = added.edge + 1;
      edges.insert(edges.end(), {{from, added.tag}, {added.tag, to}});
    } else {
      edges.push_back({from, to, leavesCard && whole_.request.edges[connection.edge].labelled});
    }
  }

  const Sheet& whole_;
  const Folds& folds_;
  Sheet part_;
  /// By the whole sheet's nodes and loops.
  layout::Adjacency members_;
  std::vector<Index> loops_;
  std::vector<Index> boxes_;
};

/// Breadth first, taking a few neighbours of each so that no hub takes up all the room. What room
/// is left goes to the nodes that were made at about the same time.
std::set<Index> nearest(const layout::Adjacency& neighbours, std::vector<Index> found,
                        std::size_t count) {
  constexpr std::ptrdiff_t eachSide = 3;
  if (found.empty())
    found.push_back(0);
  const Index first = found.front();
  std::set<Index> kept(found.begin(), found.end());
  const auto keep = [&](Index node) {
    if (node < neighbours.size() && kept.size() < count && kept.insert(node).second)
      found.push_back(node);
  };
  Index distance = 0;
  for (std::size_t done = 0; kept.size() < std::min(count, neighbours.size()); ++done) {
    while (done == found.size()) {
      keep(first - ++distance);
      keep(first + distance);
    }
    std::vector<Index> around(neighbours[found[done]].begin(), neighbours[found[done]].end());
    std::ranges::sort(around);
    const auto middle = std::ranges::lower_bound(around, first);
    if (!around.empty())
      keep(around.front());
    std::for_each(middle - std::min(eachSide, middle - around.begin()),
                  middle + std::min(eachSide, around.end() - middle), keep);
  }
  return kept;
}

} // namespace

Sheet withFolds(const Sheet& whole, const Folds& folds, bool isOverview) {
  return Folder(whole, folds).fold(isOverview);
}

Sheet neighbourhood(const Sheet& whole, const std::vector<Index>& focus, std::size_t count) {
  layout::Adjacency::Pairs pairs;
  for (const layout::Edge& edge : whole.request.edges)
    pairs.insert(pairs.end(), {{edge.from, edge.to}, {edge.to, edge.from}});
  const layout::Adjacency neighbours(whole.nodes.size(), pairs);
  const std::set<Index> kept = nearest(neighbours, focus, count);
  Sheet part = emptyLike(whole);
  for (const Index node : kept) {
    Sheet::Node shown = whole.nodes[node];
    shown.hasHiddenNeighbours =
        !std::ranges::all_of(neighbours[node], [&](Index other) { return kept.contains(other); });
    part.nodeOf[shown.entity] = addNode(part, shown, whole.request.nodes[node]);
  }
  for (const Sheet::Connection& connection : whole.connections) {
    const Index* from = lookUp(part.nodeOf, connection.from);
    const Index* to = from ? lookUp(part.nodeOf, connection.to) : nullptr;
    if (!to)
      continue;
    part.connectionOf[{*from, *to}] = part.connections.size();
    part.connections.push_back(
        {connection.from, connection.to, static_cast<Index>(part.request.edges.size())});
    part.request.edges.push_back({*from, *to});
  }
  return part;
}

} // namespace passlab::views
