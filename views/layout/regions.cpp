#include "views/layout/regions.h"

#include "views/layout/nesting.h"

#include <algorithm>
#include <map>
#include <set>

namespace passlab::layout {
namespace {

class Cutter {
public:
  explicit Cutter(const Request& request) : request_(request), nesting_(nest(request)) {}

  Regions cut() && {
    listRegions();
    regions_.wireCount = request_.edges.size();
    for (Index edge = 0; edge < request_.edges.size(); ++edge)
      addLinks(edge);
    regions_.order = std::move(nesting_.order);
    return std::move(regions_);
  }

private:
  /// In pre-order, so that the regions inside one form a stretch of the list.
  void listRegions() {
    const std::size_t nodeCount = request_.nodes.size();
    std::vector<std::vector<Item>> items(nesting_.parent.size());
    for (Item item = 0; item < items.size(); ++item)
      if (item != nesting_.root)
        items[nesting_.parent[item]].push_back(item);

    place_.resize(items.size());
    for (std::vector pending{nesting_.root}; !pending.empty();) {
      const Item id = pending.back();
      pending.pop_back();
      std::ranges::sort(items[id], {}, [&](Item item) { return nesting_.order[item]; });
      std::ranges::copy_if(items[id], std::back_inserter(pending),
                           [&](Item item) { return item >= nodeCount; });
      place_[id] = regions_.outerFirst.size();
      regions_.outerFirst.push_back({id,
                                     id < nesting_.root ? static_cast<Index>(id - nodeCount) : none,
                                     std::move(items[id])});
    }

    size_.assign(items.size(), 1);
    for (std::size_t place = regions_.outerFirst.size(); place-- > 1;) {
      const Item id = regions_.outerFirst[place].id;
      size_[nesting_.parent[id]] += size_[id];
    }
  }

  bool holds(Item region, Index node) const {
    return place_[nesting_.parent[node]] - place_[region] < size_[region];
  }

  /// Follows an edge out of the regions around its source and into those around its target. It
  /// ends early where an earlier edge to the same node has passed.
  void addLinks(Index edge) {
    const Index target = request_.edges[edge].to;
    Link link{.wire = edge, .from = request_.edges[edge].from, .target = target};
    Item region = nesting_.parent[link.from];
    for (; !holds(region, target); region = nesting_.parent[region]) {
      add(link, region);
      if (!exits_.emplace(region, target).second)
        return;
      link = {.from = region, .target = target};
    }

    std::vector<Item> inwards;
    for (Item inner = nesting_.parent[target]; inner != region; inner = nesting_.parent[inner])
      inwards.push_back(inner);
    for (; !inwards.empty(); inwards.pop_back()) {
      link.to = inwards.back();
      const auto [entry, isNew] = entries_.try_emplace({link.to, target}, regions_.wireCount);
      link.next = entry->second;
      add(link, region);
      if (!isNew)
        return;
      ++regions_.wireCount;
      region = link.to;
      link = {.wire = link.next, .target = target};
    }
    link.to = target;
    add(link, region);
  }

  void add(const Link& link, Item region) {
    regions_.outerFirst[place_[region]].links.push_back(link);
  }

  const Request& request_;
  Nesting nesting_;
  Regions regions_;
  std::vector<Index> place_;
  /// How many regions each holds, itself included.
  std::vector<Index> size_;
  /// By region and target. An entry has the wire that starts there.
  std::map<std::pair<Item, Index>, Index> entries_;
  std::set<std::pair<Item, Index>> exits_;
};

} // namespace

Regions cutIntoRegions(const Request& request) {
  return Cutter(request).cut();
}

} // namespace passlab::layout
