// Natural loops and irreducible regions follow from their definitions, so whatever differs from
// ours is wrong. A list says by omission where there are none, so it is a claim as a whole.
#include "engine/passes/loops/pass.h"
#include "engine/passes/marker.h"

namespace passlab::loops {
namespace {

using NamedEdge = std::pair<std::string, std::string>;

std::multiset<NamedEdge> edgesIn(Marker& marker, const JsonPart& list) {
  std::multiset<NamedEdge> edges;
  for (const JsonPart& edge : list.items()) {
    const std::vector<JsonPart> ends = edge.items();
    if (ends.size() != 2)
      edge.refuse("an edge is [from, to]");
    edges.emplace(marker.name(ends[0]), marker.name(ends[1]));
  }
  return edges;
}

void markEdges(Marker& marker, const std::string& header, const std::string& key,
               const JsonPart& ourList, const JsonPart& givenList) {
  const std::multiset<NamedEdge> ours = edgesIn(marker, ourList);
  const std::multiset<NamedEdge> given = edgesIn(marker, givenList);
  std::vector<NamedEdge> different;
  std::ranges::set_symmetric_difference(ours, given, std::back_inserter(different));
  const auto [from, to] = different.empty() ? NamedEdge() : different.front();
  Claim claim{key,
              key.substr(0, key.find('_')) + " edges of the loop of " + header,
              {key == "exit_edges" ? StepQuery{{"exit"}, {{"source", from}, {"target", to}}}
                                   : StepQuery{{"test-edge"}, {{"source", from}, {"edge", header}}},
               {{"collapse"}, {{"header", header}}}}};
  marker.hold(std::move(claim), ourList, givenList, [&] {
    // Parallel edges that are listed only once are true as far as they go.
    const bool onlyLacksCopies =
        std::ranges::includes(ours, given) &&
        std::ranges::all_of(different, [&](const NamedEdge& edge) { return given.contains(edge); });
    return different.empty() ? Verdict::Right : onlyLacksCopies ? Verdict::Looser : Verdict::Wrong;
  });
}

void markLoop(Marker& marker, const std::string& header, const JsonPart& ours,
              const JsonPart& given) {
  const std::string loop = " of the loop of " + header;
  const std::vector<StepQuery> depth{{{"set-depth"}, {{"header", header}}}};
  marker.hold({"depth", "depth" + loop, depth}, ours["depth"], given["depth"],
              [&] { return rightIf(ours["depth"].integer() == given["depth"].integer()); });
  marker.hold({"parent", "parent" + loop, depth}, ours["parent"], given["parent"], [&] {
    return rightIf(marker.nameOrNone(ours["parent"]) == marker.nameOrNone(given["parent"]));
  });

  const std::string block =
      firstDifference(marker.names(ours["blocks"]), marker.names(given["blocks"]));
  marker.hold({"blocks",
               "blocks" + loop,
               {{{"add-block", "nest"}, {{"block", block}, {"header", header}}},
                {{"collapse"}, {{"header", header}}}}},
              ours["blocks"], given["blocks"], [&] { return rightIf(block.empty()); });
  for (const char* key : {"back_edges", "entry_edges", "exit_edges"})
    markEdges(marker, header, key, ours[key], given[key]);
}

void markLoops(Marker& marker) {
  const JsonPart list = marker.given["loops"];
  const auto loops =
      paired(marker.byName(marker.ours["loops"], "header"), marker.byName(list, "header"));
  if (list && loops.empty())
    marker.record({"loops"}, nullptr, nullptr, Verdict::Right);
  for (const auto& [header, loop] : loops) {
    const auto& [ours, given] = loop;
    given.allowOnly(
        {"header", "depth", "parent", "blocks", "back_edges", "entry_edges", "exit_edges"});
    Claim exists{"loops",
                 "loop of " + header,
                 {{{"collapse"}, {{"header", header}}}, {{"visit"}, {{"block", header}}}}};
    if (list)
      marker.record(std::move(exists), ours.json(), given.json(), rightIf(ours && given));
    else
      marker.leftOut(std::move(exists), ours.json());
    if (ours && (given || !list))
      markLoop(marker, header, ours, given);
  }
}

void markRegions(Marker& marker) {
  const JsonPart list = marker.given["irreducible"];
  std::map<NameSet, std::pair<JsonPart, JsonPart>> regions;
  for (const JsonPart& region : marker.ours["irreducible"].items())
    regions[marker.names(region["blocks"])].first = region;
  for (const JsonPart& region : list.items()) {
    region.allowOnly({"blocks", "entries"});
    const NameSet blocks = marker.names(region.needed("blocks"));
    if (blocks.empty() || std::exchange(regions[blocks].second, region))
      region.refuse("a region has blocks, and is listed once");
  }
  if (list && regions.empty())
    marker.record({"irreducible"}, nullptr, nullptr, Verdict::Right);

  for (const auto& [blocks, region] : regions) {
    const auto& [ours, given] = region;
    Claim claim{"irreducible", "irreducible region through " + *blocks.begin()};
    for (const std::string& block : blocks)
      claim.decidedBy.push_back({{"irreducible"}, {{"blocks", block}}});
    if (list)
      marker.record(claim, ours.json(), given.json(), rightIf(ours && given));
    else
      marker.leftOut(claim, ours.json());
    if (ours && (given || !list))
      marker.hold({"entries", "entries of the " + claim.subject, claim.decidedBy}, ours["entries"],
                  given["entries"], [&] {
                    return rightIf(marker.names(region.first["entries"]) ==
                                   marker.names(region.second["entries"]));
                  });
  }
}

} // namespace

void mark(Marker& marker) {
  marker.declare({"loops", "depth", "parent", "blocks", "back_edges", "entry_edges", "exit_edges",
                  "irreducible", "entries"});
  markLoops(marker);
  markRegions(marker);
}

} // namespace passlab::loops
