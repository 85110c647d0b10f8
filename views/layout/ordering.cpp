#include "views/layout/ordering.h"

#include <algorithm>
#include <ranges>

namespace passlab::layout {
namespace {

/// The nodes that `start` leads to and that are not `seen` yet, in post-order.
void search(Index start, const Adjacency& successors, std::vector<bool>& seen,
            std::vector<Index>& order) {
  if (seen[start])
    return;
  std::vector<std::pair<Index, std::size_t>> path;
  const auto enter = [&](Index node) {
    if (!seen[node])
      path.emplace_back(node, successors[node].size());
    seen[node] = true;
  };
  for (enter(start); !path.empty();) {
    if (auto& [node, untried] = path.back(); untried > 0) {
      enter(successors[node][--untried]);
    } else {
      order.push_back(node);
      path.pop_back();
    }
  }
}

/// Its parts come in the order of their first roots.
std::vector<Index> orderForest(const Request& request, const Adjacency& successors) {
  std::vector<bool> isRoot(successors.size(), true);
  for (const Edge& edge : request.edges)
    isRoot[edge.to] = isRoot[edge.to] && edge.from == edge.to;
  std::vector<bool> seen(successors.size());
  std::vector<Index> order;
  for (auto start = static_cast<Index>(successors.size()); start-- > 0;)
    if (isRoot[start])
      search(start, successors, seen, order);
  for (Index start = 0; start < successors.size(); ++start)
    search(start, successors, seen, order);
  std::ranges::reverse(order);
  return order;
}

Index outermostLoop(const Request& request, Index node) {
  Index loop = request.nodes[node].loop;
  while (loop != none && request.loopParents[loop] != none)
    loop = request.loopParents[loop];
  return loop;
}

/// Also gives each dead node the living one that it goes before.
std::vector<Index> orderFlow(const Request& request, const Adjacency& successors,
                             std::vector<Index>& anchors) {
  const auto count = static_cast<Index>(successors.size());
  std::vector<bool> seen(count);
  std::vector<Index> order;
  Index living = 0;
  for (Index start = 0; start < count; ++start) {
    search(start, successors, seen, order);
    living = start == 0 ? order.size() : living;
  }

  // These are places in the post-order, so the greatest key comes first in the end.
  std::vector<std::pair<Index, Index>> keys(count);
  std::vector<Index> headerKeys(request.loopParents.size());
  for (Index place = 0; place < count; ++place) {
    const Index node = order[place];
    Index& key = keys[node].first;
    keys[node] = {place < living ? place : 0, place};
    if (const Index loop = outermostLoop(request, node); loop != none)
      headerKeys[loop] = place;
    if (place < living)
      continue;
    for (const Index next : successors[node]) {
      const Index loop = outermostLoop(request, next);
      key = std::max(key, loop == none ? keys[next].first : headerKeys[loop]);
    }
    key = std::min(key, living - 1);
    anchors[node] = order[key];
  }
  std::ranges::sort(order, std::greater(), [&](Index node) { return keys[node]; });
  return order;
}

/// Without cycles, one sweep settles them. Taking the latest predecessor first keeps the walks
/// short.
void findDominators(Ordering& ordering, const std::vector<Index>& places) {
  for (const Index node : ordering.nodes) {
    if (ordering.predecessors[node].empty())
      continue;
    Index meeting = ordering.predecessors[node].back();
    for (Index other : std::views::reverse(ordering.predecessors[node])) {
      while (meeting != other && meeting != none && other != none) {
        Index& lower = places[meeting] > places[other] ? meeting : other;
        lower = ordering.dominators[lower];
      }
      meeting = other == none ? none : meeting;
    }
    ordering.dominators[node] = meeting;
  }
}

} // namespace

Ordering orderingOf(const Request& request) {
  const std::size_t count = request.nodes.size();
  Adjacency::Pairs pairs;
  pairs.reserve(request.edges.size());
  for (const Edge& edge : request.edges)
    pairs.emplace_back(edge.from, edge.to);
  Ordering ordering{.successors = {count, pairs}, .dominators = std::vector<Index>(count, none)};
  std::vector<Index> anchors(count, none);
  ordering.nodes = request.slanting ? orderForest(request, ordering.successors)
                                    : orderFlow(request, ordering.successors, anchors);

  std::vector<Index> places(count);
  for (Index place = 0; place < count; ++place)
    places[ordering.nodes[place]] = place;
  pairs.clear();
  for (const Index node : ordering.nodes)
    for (const Index next : ordering.successors[node])
      if (places[node] < places[next] && (anchors[node] == none || anchors[next] != none))
        pairs.emplace_back(next, node);
  ordering.predecessors = {count, pairs};
  findDominators(ordering, places);
  for (const Index node : ordering.nodes)
    if (anchors[node] != none && ordering.dominators[node] == none)
      ordering.dominators[node] = ordering.dominators[anchors[node]];
  return ordering;
}

} // namespace passlab::layout
