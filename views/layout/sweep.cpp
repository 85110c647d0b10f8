#include "views/layout/sweep.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

namespace passlab::layout {
namespace {

class Sweep {
public:
  explicit Sweep(std::vector<Strand>& strands) : strands_(strands), passingBefore_{0} {
    for (Index index = 0; index < strands.size(); ++index) {
      const Strand& strand = strands[index];
      (strand.item == none ? passing_[strand.goal] : ending_[strand.item]).push_back(index);
      lastWithGoal_[strand.goal] = index;
      passingBefore_.push_back(passingBefore_.back() + (strand.item == none ? 1 : 0));
    }
  }

  std::vector<Place> place(const std::vector<Arrival>& items) && {
    std::vector<bool> isUnderItem(strands_.size());
    for (const Arrival& arrival : items) {
      Place& place = places_.emplace_back(Place{arrival.item, std::move(ending_[arrival.item])});
      place.anchor = place.strands.empty() ? neighbourOf(arrival) : anchorOf(arrival, place);
      if (!place.strands.empty())
        isUnderItem[place.anchor] = true;
    }
    addLanes(isUnderItem, items.empty());
    std::ranges::sort(places_, {}, [](const Place& place) {
      return std::tuple(place.anchor, place.strands.empty(), place.item);
    });
    markCrossings();
    return std::move(places_);
  }

private:
  Index neighbourOf(const Arrival& arrival) const {
    const auto known = lastWithGoal_.find(arrival.companion);
    return known == lastWithGoal_.end() ? none : known->second;
  }

  /// How many passing strands lie between a strand and the nearest that has this goal.
  Index distance(Index strand, const Goal& goal) const {
    const auto known = passing_.find(goal);
    if (known == passing_.end())
      return 0;
    const auto right = std::ranges::lower_bound(known->second, strand);
    Index least = none;
    if (right != known->second.end())
      least = passingBefore_[*right] - passingBefore_[strand];
    if (right != known->second.begin())
      least = std::min(least, passingBefore_[strand] - passingBefore_[right[-1] + 1]);
    return least;
  }

  /// Where its own edges will have the least to cross.
  Index anchorOf(const Arrival& arrival, const Place& place) const {
    return std::ranges::min(place.strands, {}, [&](Index strand) {
      Index crossings = 0;
      for (const Goal& goal : arrival.goals)
        crossings += distance(strand, goal);
      return crossings;
    });
  }

  /// Neighbours with one goal join. The others wait, since a later row may join many with a single
  /// run. In a region's last row they also join across whatever goes further, which they would have
  /// to cross in any case; that keeps its ports few.
  void addLanes(const std::vector<bool>& isUnderItem, bool isLastRow) {
    // The lanes within reach on the left. Their goals rise.
    std::vector<std::pair<Goal, Index>> reachable;
    for (Index index = 0; index < strands_.size(); ++index) {
      const Strand& strand = strands_[index];
      if (isUnderItem[index])
        reachable.clear();
      if (strand.item != none)
        continue;
      const auto known = std::ranges::lower_bound(reachable, std::pair(strand.goal, Index{0}));
      if (known == reachable.end() || known->first != strand.goal) {
        reachable.erase(isLastRow ? known : reachable.begin(), reachable.end());
        reachable.emplace_back(strand.goal, places_.size());
        places_.push_back({none, {index}, index});
        continue;
      }
      places_[known->second].strands.push_back(index);
    }
  }

  void markCrossings() {
    auto fed =
        places_ | std::views::filter([](const Place& place) { return !place.strands.empty(); });
    Index leftLimit = 0;
    for (auto place = fed.begin(); place != fed.end(); ++place) {
      const Index rightLimit = std::next(place) == fed.end() ? none : std::next(place)->anchor;
      for (const Index strand : place->strands) {
        strands_[strand].crosses = strand < leftLimit || strand > rightLimit;
        leftLimit = strands_[strand].crosses ? leftLimit : strand;
      }
    }
  }

  std::vector<Strand>& strands_;
  /// By item.
  std::map<Index, std::vector<Index>> ending_;
  std::map<Goal, std::vector<Index>> passing_;
  std::map<Goal, Index> lastWithGoal_;
  /// For each strand, how many of those on its left pass the row.
  std::vector<Index> passingBefore_;
  std::vector<Place> places_;
};

} // namespace

std::vector<Place> sweep(std::vector<Strand>& strands, const std::vector<Arrival>& items) {
  return Sweep(strands).place(items);
}

} // namespace passlab::layout
