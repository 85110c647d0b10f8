#include "views/diagram/fold_tree.h"

#include <queue>

#include <cmath>
#include <ranges>

namespace passlab::views {

using layout::none;

constexpr std::size_t mostSingleArms = 24;

FoldTree::FoldTree(const Sheet& sheet)
    : sheet_(sheet),
      ordering_(layout::orderingOf(sheet.request)),
      isLoopClosed_(sheet.loops.size()),
      parents_(sheet.nodes.size(), none),
      sizes_(sheet.nodes.size(), 1),
      isOpen_(sheet.nodes.size(), true),
      groupOf_(sheet.nodes.size(), none) {
  for (const EntityId header : sheet.loops)
    headers_.push_back(indexAt(sheet.nodeOf, header));
  layout::Adjacency::Pairs children;
  for (const Index node : std::views::reverse(ordering_.nodes)) {
    const Index parent = sheet.nodes[node].shape == Shape::Tag ? none : parentOf(node);
    if (parent == none)
      continue;
    parents_[node] = parent;
    children.emplace_back(parent, node);
    sizes_[parent] += sizes_[node];
  }
  children_ = {sheet.nodes.size(), children};
}

/// For a header, that is not its own.
FoldTree::Index FoldTree::loopAround(Index node) const {
  const Index loop = sheet_.request.nodes[node].loop;
  return loop != none && headers_[loop] == node ? sheet_.request.loopParents[loop] : loop;
}

FoldTree::Index FoldTree::parentOf(Index node) const {
  Index above = ordering_.dominators[node];
  while (above != none) {
    if (sheet_.request.isIn(node, loopAround(above)) && sheet_.nodes[above].shape != Shape::Tag)
      break;
    above = ordering_.dominators[above];
  }
  return above;
}

void FoldTree::openAll() {
  isOpen_.assign(isOpen_.size(), true);
  isLoopClosed_.assign(isLoopClosed_.size(), false);
  groupOf_.assign(groupOf_.size(), none);
  groups_.clear();
}

void FoldTree::closeAll() {
  // A fold of two blocks would save nothing.
  for (Index node = 0; node < isOpen_.size(); ++node)
    isOpen_[node] = sizes_[node] <= 2;
  for (Index node = 0; node < isOpen_.size(); ++node)
    if (children_[node].size() > mostSingleArms)
      groupArms(node);
}

/// A block with one way in, one that only switches lead to, or a dead end. So a loop's many exits
/// are arms too, while a join between arms stays on show.
bool FoldTree::isArm(Index node) const {
  const auto isTag = [&](Index other) { return sheet_.nodes[other].shape == Shape::Tag; };
  return ordering_.predecessors[node].size() == 1 || ordering_.successors[node].empty() ||
         std::ranges::all_of(ordering_.predecessors[node], isTag);
}

/// Into as many groups as each has arms.
void FoldTree::groupArms(Index parent) {
  const auto most = static_cast<std::size_t>(std::ceil(std::sqrt(children_[parent].size())));
  // By the loop that they lie in.
  std::map<Index, Index> latest;
  for (const Index arm : std::views::reverse(children_[parent])) {
    if (!isArm(arm))
      continue;
    Index& group = latest.try_emplace(loopAround(arm), none).first->second;
    if (group == none || groups_[group].size() == most) {
      group = groups_.size();
      groups_.emplace_back();
    }
    groups_[group].push_back(arm);
    groupOf_[arm] = group;
  }
}

void FoldTree::partArms(Index node) {
  if (const Index group = groupOf_[node]; group != none)
    for (const Index arm : groups_[group])
      groupOf_[arm] = none;
}

/// Closes each run of arms that are still in their group. Returns, for each, the first of its run.
std::vector<FoldTree::Index> FoldTree::joinArms() {
  std::vector<Index> firsts(parents_.size(), none);
  for (const std::vector<Index>& group : groups_)
    for (std::size_t place = 1; place < group.size(); ++place) {
      const Index before = group[place - 1];
      const Index arm = group[place];
      if (groupOf_[before] == none || groupOf_[arm] == none)
        continue;
      firsts[arm] = firsts[before] == none ? before : firsts[before];
      isOpen_[before] = isOpen_[arm] = false;
    }
  return firsts;
}

void FoldTree::openLargest(std::span<const Index> starts, std::size_t least, std::size_t most) {
  std::priority_queue<std::pair<std::size_t, Index>> closed;
  std::size_t shown = 0;
  const auto show = [&](std::span<const Index> nodes) {
    for (const Index node : nodes) {
      const Index group = groupOf_[node];
      shown += group == none || groups_[group].front() == node ? 1 : 0;
      if (group == none)
        closed.emplace(sizes_[node], node);
    }
  };
  for (show(starts); !closed.empty();) {
    const auto [size, node] = closed.top();
    if (shown >= (std::cmp_greater(2 * size, sheet_.nodeOf.size()) ? most : least))
      break;
    closed.pop();
    isOpen_[node] = true;
    show(children_[node]);
  }
}

void FoldTree::openOverview(std::size_t least, std::size_t most) {
  std::vector<Index> roots;
  for (Index node = 0; node < parents_.size(); ++node)
    if (parents_[node] == none && sheet_.nodes[node].shape != Shape::Tag)
      roots.push_back(node);
  openLargest(roots, least + roots.size(), most + roots.size());
}

void FoldTree::openAround(Index node, std::size_t count) {
  for (Index above = node; above != none; above = parents_[above]) {
    isOpen_[above] = true;
    groupOf_[above] = none;
  }
  openLargest({&node, 1}, count, count);
}

void FoldTree::closeLoop(Index header) {
  if (const Index loop = sheet_.request.nodes[header].loop;
      loop != none && headers_[loop] == header)
    isLoopClosed_[loop] = true;
}

Folds FoldTree::folds() {
  const std::vector<Index> firstArms = joinArms();
  const std::size_t count = parents_.size();
  Folds folds{std::vector<Index>(count, none), std::vector<bool>(count)};
  // Whether a node lies in a closed subtree, or is the root of one.
  std::vector<bool> isClosed(count);
  for (const Index node : ordering_.nodes) {
    Index& into = folds.into[node];
    into = node;
    for (Index loop = sheet_.request.nodes[node].loop; loop != none;
         loop = sheet_.request.loopParents[loop])
      if (isLoopClosed_[loop] && folds.into[headers_[loop]] != none) {
        into = folds.into[headers_[loop]];
        folds.isLoop[headers_[loop]] = isOpen_[headers_[loop]];
      }
    const Index parent = parents_[node];
    isClosed[node] = !isOpen_[node] && into == node;
    if (into == node && firstArms[node] != none)
      into = firstArms[node];
    if (parent != none && isClosed[parent]) {
      into = folds.into[parent];
      isClosed[node] = true;
    }
  }
  return folds;
}

} // namespace passlab::views
