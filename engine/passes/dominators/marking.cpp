// A function has just one dominator tree, so whatever differs from ours is wrong.
#include "engine/passes/dominators/pass.h"
#include "engine/passes/marker.h"

namespace passlab::dominators {
namespace {

std::vector<StepQuery> placing(const std::string& block) {
  return {{{"set-idom", "unreachable", "number"}, {{"block", block}}}};
}

void markTree(Marker& marker) {
  for (const auto& [block, idoms] :
       paired(marker.byName(marker.ours["idom"]), marker.byName(marker.given["idom"])))
    marker.hold({"idom", "idom of " + block, placing(block)}, idoms.first, idoms.second, [&] {
      const std::string idom = marker.nameOrNone(idoms.second);
      // Cooper, Harvey and Kennedy make the entry its own immediate dominator.
      const bool isRoot = idom == block && marker.find(block) == &marker.function->getEntryBlock();
      return rightIf(marker.isBlock(block) && (isRoot || idom == marker.nameOrNone(idoms.first)));
    });
}

void markFrontiers(Marker& marker) {
  for (const auto& [block, frontiers] :
       paired(marker.byName(marker.ours["frontiers"]), marker.byName(marker.given["frontiers"]))) {
    const std::string join =
        firstDifference(marker.names(frontiers.first), marker.names(frontiers.second));
    marker.hold({"frontiers",
                 "frontier of " + block,
                 {{{"add-frontier"}, {{"runner", block}, {"join", join}}},
                  {{"add-frontier", "stop-walk"}, {{"join", join}}},
                  placing(join).front()}},
                frontiers.first, frontiers.second,
                [&] { return rightIf(join.empty() && marker.isBlock(block)); });
  }
}

} // namespace

void mark(Marker& marker) {
  marker.declare({"idom", "frontiers", "unreachable"});
  markTree(marker);
  markFrontiers(marker);
  const JsonPart ours = marker.ours["unreachable"];
  const JsonPart given = marker.given["unreachable"];
  const std::string block = firstDifference(marker.names(ours), marker.names(given));
  marker.hold({"unreachable", "unreachable blocks", placing(block)}, ours, given,
              [&] { return rightIf(block.empty()); });
}

} // namespace passlab::dominators
