#include "views/layout/nesting.h"

#include "views/layout/ordering.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace passlab::layout {
namespace {

using Lists = std::vector<std::vector<Item>>;

/// A region with more items than this is cut. Small pieces take more room than large ones, but
/// gather their exits early, which saves crossings.
constexpr std::size_t largestUncut = 32;
constexpr std::size_t pieceSize = 5;
constexpr std::size_t treePieceSize = 16;
/// The arms of a switch with more cases than this go in groups.
constexpr std::size_t widestUngrouped = 16;

class Nester {
public:
  explicit Nester(const Request& request) : request_(request), ordering_(orderingOf(request)) {}

  Nesting nest() && {
    nestLoops();
    Lists members(parent_.size());
    for (const Index node : ordering_.nodes)
      for (Item item = node; item != root_ && order_[item] == order_[node]; item = parent_[item])
        members[parent_[item]].push_back(item);
    below_.resize(parent_.size());
    // Cutting a region moves its items, which those around it look through: so outermost first.
    for (std::vector<Item> pending{root_}; !pending.empty();) {
      const Item region = pending.back();
      pending.pop_back();
      std::ranges::copy_if(members[region], std::back_inserter(pending),
                           [&](Item item) { return item >= ordering_.nodes.size(); });
      if (members[region].size() > largestUncut)
        cut(region, members[region]);
    }
    if (request_.slanting)
      separateTrees();
    return {root_, std::move(parent_), std::move(order_)};
  }

private:
  void nestLoops() {
    const auto nodeCount = static_cast<Index>(request_.nodes.size());
    root_ = nodeCount + request_.loopParents.size();
    const auto itemOf = [&](Index loop) { return loop == none ? root_ : nodeCount + loop; };
    for (const Node& node : request_.nodes)
      parent_.push_back(itemOf(node.loop));
    std::ranges::transform(request_.loopParents, std::back_inserter(parent_), itemOf);
    parent_.push_back(none);

    order_.assign(parent_.size(), none);
    for (Index place = 0; place < nodeCount; ++place)
      for (Item item = ordering_.nodes[place]; item != none && order_[item] == none;
           item = parent_[item])
        order_[item] = place;
  }

  /// The item of `region` that is or holds `item`; none if it lies outside.
  Item within(Item region, Item item) const {
    while (item != none && parent_[item] != region)
      item = parent_[item];
    return item;
  }

  Item addRegion(Item parent, const std::vector<Item>& items) {
    const auto region = static_cast<Item>(parent_.size());
    parent_.push_back(parent);
    order_.push_back(none);
    for (const Item item : items) {
      parent_[item] = region;
      order_[region] = std::min(order_[region], order_[item]);
    }
    return region;
  }

  /// From the leaves up, turns each dominator subtree that has grown large enough into a region.
  /// The arms of a wide switch, which are each too small, go in groups.
  void cut(Item region, const std::vector<Item>& items) {
    std::vector<Item> above;
    above.reserve(items.size());
    for (const Item item : items)
      above.push_back(within(region, ordering_.dominators[ordering_.nodes[order_[item]]]));

    Lists arms(items.size());
    for (std::size_t index = items.size(); index-- > 0;) {
      std::vector<Item> subtree = std::move(below_[items[index]]);
      std::ranges::move(arms[index], std::back_inserter(subtree));
      subtree.push_back(items[index]);
      if (above[index] == none)
        continue;
      if (subtree.size() >= (request_.slanting ? treePieceSize : pieceSize))
        subtree = {addRegion(region, subtree)};

      const Index first = ordering_.nodes[order_[items[index]]];
      const Index source = ordering_.dominators[first];
      const bool isArm = ordering_.predecessors[first].size() == 1 &&
                         ordering_.successors[source].size() > widestUngrouped;
      if (!isArm) {
        std::ranges::move(subtree, std::back_inserter(below_[above[index]]));
        continue;
      }
      const auto place = std::ranges::lower_bound(items, order_[above[index]], {},
                                                  [&](Item item) { return order_[item]; });
      std::vector<Item>& group = arms[place - items.begin()];
      std::ranges::move(subtree, std::back_inserter(group));
      if (group.size() >= largestUncut)
        below_[above[index]].push_back(addRegion(region, std::exchange(group, {})));
    }
  }

  /// Gives each connected part of a forest a region, so that a cycle in it stays beside it.
  void separateTrees() {
    std::vector<Item> leader(parent_.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto find = [&](Item item) {
      while (leader[item] != item)
        item = leader[item] = leader[leader[item]];
      return item;
    };
    for (Item item = 0; item < parent_.size(); ++item)
      if (item != root_ && parent_[item] != root_)
        leader[find(item)] = find(parent_[item]);
    for (const Edge& edge : request_.edges)
      leader[find(edge.from)] = find(edge.to);

    Lists parts(parent_.size());
    for (Item item = 0; item < parent_.size(); ++item)
      if (parent_[item] == root_)
        parts[find(item)].push_back(item);
    for (const std::vector<Item>& part : parts)
      if (part.size() > 1)
        addRegion(root_, part);
  }

  const Request& request_;
  Ordering ordering_;
  /// For an item, what is left of its dominator subtree.
  Lists below_;
  Item root_ = none;
  std::vector<Item> parent_;
  std::vector<Index> order_;
};

} // namespace

Nesting nest(const Request& request) {
  return Nester(request).nest();
}

} // namespace passlab::layout
