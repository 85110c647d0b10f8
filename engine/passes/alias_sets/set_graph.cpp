// Unification, after Steensgaard ("Points-to Analysis in Almost Linear Time", 1996) and LLVM's
// former StratifiedSets.
//
//   1. Unite two sets, with their marks.
//   2. If that leaves two sets below the result, merge those.
//   3. In stratified mode, do the same above, which zips two chains level by level:
//
//        a       x              a x
//        ↓       ↓               ↓
//        b   +   y      =       b y
//                ↓               ↓
//                z               z
//
//   4. In stratified mode, two levels of one chain cannot be zipped. Merge the upper one with the
//      set below it. The result points to itself, so step 2 takes in the rest of the chain.
#include "engine/passes/alias_sets/set_graph.h"

#include <utility>

namespace passlab::alias_sets {

SetId SetGraph::create() {
  const SetId set{createdCount()};
  nodes_.push_back({.parent = set, .chain = set});
  ++liveCount_;
  return set;
}

SetId SetGraph::ensureBelow(SetId set) {
  if (const SetId lower = below(set); lower != SetId::None)
    return lower;
  const SetId lower = create();
  node(lower).chain = node(set).chain;
  connect(find(set), lower);
  return lower;
}

void SetGraph::merge(SetId first, SetId second) {
  first = find(first);
  second = find(second);
  if (first == second)
    return;
  if (!isStratified_ || joinChains(first, second))
    cascade({first, second});
  else
    collapse(upperOf(first, second));
}

void SetGraph::link(SetId upper, SetId lower) {
  upper = find(upper);
  lower = find(lower);
  if (const SetId present = below(upper); present != SetId::None)
    return merge(present, lower);
  if (isStratified_ && upper != lower) {
    // With nothing below it, `upper` is the last of its chain.
    if (!joinChains(upper, lower))
      return collapse(lower);
    if (const SetId present = find(node(lower).above); present != SetId::None)
      return cascade({present, upper, Merge::SecondAbove, lower});
  }
  connect(upper, lower);
}

bool SetGraph::mark(SetId set, const Marks& marks) {
  set = find(set);
  if (node(set).marks.includes(marks))
    return false;
  node(set).marks |= marks;
  if (observer_)
    observer_->marked(set);
  return true;
}

void SetGraph::propagate() {
  llvm::SmallVector<SetId, 32> pending;
  const auto passesOnMarks = [&](SetId set) {
    return node(set).below != SetId::None && !node(set).marks.empty();
  };
  for (std::uint32_t index = 0; index < createdCount(); ++index)
    if (const SetId set{index}; find(set) == set && passesOnMarks(set))
      pending.push_back(set);

  for (std::size_t next = 0; next < pending.size();) {
    const SetId upper = pending[next++];
    const SetId lower = below(upper);
    Marks& marks = node(lower).marks;
    if (marks.has(Marks::Unknown) && marks.includes(node(upper).marks))
      continue;
    const Marks before = marks;
    marks |= node(upper).marks;
    marks |= Marks::Unknown;
    if (lower != upper && passesOnMarks(lower))
      pending.push_back(lower);
    if (observer_)
      observer_->inherited(upper, lower, before, llvm::ArrayRef(pending).drop_front(next));
  }
}

Marks SetGraph::inheritedMarks(SetId set) const {
  SetGraph finished = *this;
  finished.observe(nullptr);
  finished.propagate();
  return finished.marks(set);
}

SetId SetGraph::findAndCompress(SetId set) const {
  SetId root = set;
  while (node(root).parent != root)
    root = node(root).parent;
  while (set != root)
    set = std::exchange(node(set).parent, root);
  return root;
}

SetId SetGraph::chainOf(SetId set) {
  while (node(set).chain != set)
    set = node(set).chain = node(node(set).chain).chain;
  return set;
}

/// Says whether they were two chains.
bool SetGraph::joinChains(SetId first, SetId second) {
  first = chainOf(first);
  second = chainOf(second);
  node(std::max(first, second)).chain = std::min(first, second);
  return first != second;
}

/// Walks down from both at once, so it passes no more levels than the collapse then removes.
SetId SetGraph::upperOf(SetId first, SetId second) const {
  for (SetId fromFirst = first, fromSecond = second;;) {
    fromFirst = below(fromFirst);
    fromSecond = below(fromSecond);
    if (fromFirst == second || fromSecond == SetId::None)
      return first;
    if (fromSecond == first || fromFirst == SetId::None)
      return second;
  }
}

void SetGraph::connect(SetId upper, SetId lower) {
  node(upper).below = lower;
  if (isStratified_ && upper != lower)
    node(lower).above = upper;
  if (observer_)
    observer_->linked(upper, lower);
}

/// Step 4.
void SetGraph::collapse(SetId top) {
  cascade({top, below(top), Merge::Cycle});
}

void SetGraph::cascade(Merge first) {
  llvm::SmallVector<Merge, 2> pending{first};
  while (!pending.empty()) {
    const Merge merge = pending.pop_back_val();
    unite(merge, pending);
    if (observer_)
      observer_->merged(merge, pending);
  }
}

/// Steps 1 to 3. One pending merge at most leads down and one up, and the two share no set. So
/// the sets of a pending merge are still alive and distinct when its turn comes.
void SetGraph::unite(const Merge& merge, llvm::SmallVectorImpl<Merge>& pending) {
  auto [kept, absorbed] = std::pair<SetId, SetId>(std::minmax(merge.first, merge.second));
  if (node(kept).size < node(absorbed).size)
    std::swap(kept, absorbed);
  node(absorbed).parent = kept;
  node(kept).size += node(absorbed).size;
  node(kept).marks |= node(absorbed).marks;
  --liveCount_;

  const auto keepOne = [&](SetId first, SetId second, Merge::Cause cause) {
    if (first != SetId::None && second != SetId::None && first != second)
      pending.push_back({first, second, cause, kept});
    return first != SetId::None ? first : second;
  };
  const auto otherAbove = [&](SetId set) {
    const SetId upper = find(node(set).above);
    return upper == kept ? SetId::None : upper;
  };
  node(kept).above = keepOne(otherAbove(kept), otherAbove(absorbed), Merge::BothAbove);
  node(kept).below = keepOne(find(node(kept).below), find(node(absorbed).below), Merge::BothBelow);
}

SetTable::SetTable(const SetGraph& graph) : numbers_(graph.createdCount()) {
  sets_.reserve(graph.liveCount());
  for (std::uint32_t index = 0; index < graph.createdCount(); ++index)
    if (const SetId set{index}; graph.find(set) == set) {
      numbers_[index] = SetId{size()};
      sets_.push_back({.below = graph.below(set), .marks = graph.marks(set)});
    }
  for (std::uint32_t index = 0; index < graph.createdCount(); ++index)
    numbers_[index] = numberOf(graph.find(SetId{index}));

  for (std::uint32_t index = size(); index-- > 0;) {
    Set& set = sets_[index];
    if (set.below == SetId::None)
      continue;
    set.below = numberOf(set.below);
    if (set.below != SetId{index})
      set.nextBeside = std::exchange(sets_[indexOf(set.below)].firstAbove, SetId{index});
  }
}

llvm::SmallVector<SetId, 1> SetTable::above(SetId set) const {
  llvm::SmallVector<SetId, 1> uppers;
  for (SetId upper = sets_[indexOf(set)].firstAbove; upper != SetId::None;
       upper = sets_[indexOf(upper)].nextBeside)
    uppers.push_back(upper);
  return uppers;
}

} // namespace passlab::alias_sets
