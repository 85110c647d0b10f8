#include "engine/trace/guess.h"

#include "engine/trace/wording.h"

#include <algorithm>

namespace passlab::trace {
namespace {

/// For each block reached, the one before it on a shortest path.
std::unordered_map<EntityId, EntityId> search(const Listing& listing, EntityId avoided) {
  std::unordered_map<EntityId, EntityId> cameFrom;
  std::vector<EntityId> queue;
  const auto reach = [&](EntityId block, EntityId from) {
    if (block != avoided && cameFrom.try_emplace(block, from).second)
      queue.push_back(block);
  };
  reach(listing.order.front(), EntityId::None);
  for (std::size_t done = 0; done < queue.size();) {
    const EntityId block = queue[done++];
    for (const Successor& successor : listing.blocks.at(block).successors)
      reach(successor.block, block);
  }
  return cameFrom;
}

} // namespace

Text Guess::argument(std::string_view parameter, StepIndex step) const {
  return filledIn("{" + std::string(parameter) + "}", trace, step);
}

std::vector<EntityId> Guess::predecessors(EntityId block) const {
  const auto reachable = search(state.listing, EntityId::None);
  std::vector<EntityId> found;
  for (const EntityId each : state.listing.order)
    for (const Successor& successor : state.listing.blocks.at(each).successors)
      if (successor.block == block && reachable.contains(each))
        found.push_back(each);
  return found;
}

std::unordered_set<EntityId> Guess::reachedWithout(EntityId avoided) const {
  std::unordered_set<EntityId> reached;
  for (const auto& [block, from] : search(state.listing, avoided))
    reached.insert(block);
  return reached;
}

Text Guess::pathWithout(EntityId avoided, EntityId target) const {
  const auto cameFrom = search(state.listing, avoided);
  std::vector<EntityId> path;
  for (EntityId block = target; cameFrom.contains(block); block = cameFrom.at(block))
    path.push_back(block);
  std::ranges::reverse(path);

  constexpr std::size_t shownAtEachEnd = 3;
  Text text;
  for (std::size_t index = 0; index < path.size(); ++index) {
    if (index < shownAtEachEnd || index + shownAtEachEnd >= path.size())
      text << (index == 0 ? "" : " → ") << path[index];
    else if (index == shownAtEachEnd)
      text << " → …";
  }
  return text;
}

} // namespace passlab::trace
