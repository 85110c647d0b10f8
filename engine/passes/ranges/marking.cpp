// Our range holds every value that can occur, but not every value in it need occur. So a range
// that holds ours is looser, one that shares nothing with ours is wrong, and any other is unproven.
#include "engine/passes/marker.h"
#include "engine/passes/ranges/pass.h"

#include <llvm/ADT/APSInt.h>

namespace passlab::ranges {
namespace {

using llvm::APSInt;

int compare(const APSInt& first, const APSInt& second) {
  return APSInt::compareValues(first, second);
}

struct Bounds {
  APSInt low;
  APSInt high;
};

/// Nothing for the empty range.
std::optional<Bounds> boundsIn(const JsonPart& answer) {
  if (answer.isNull())
    return std::nullopt;
  const std::vector<JsonPart> ends = answer.items();
  if (ends.size() != 2)
    answer.refuse("bounds are [low, high], or null for the empty range");
  Bounds bounds{APSInt(ends[0].integer()), APSInt(ends[1].integer())};
  if (compare(bounds.low, bounds.high) > 0)
    answer.refuse("the low bound comes first");
  return bounds;
}

Verdict compareBounds(const std::optional<Bounds>& ours, const std::optional<Bounds>& given) {
  if (!ours || !given)
    return compareProofs(!ours, !given);
  if (compare(given->low, ours->high) > 0 || compare(given->high, ours->low) < 0)
    return Verdict::Wrong;
  const int below = compare(given->low, ours->low);
  const int above = compare(given->high, ours->high);
  if (below > 0 || above < 0)
    return Verdict::Unproven;
  return below == 0 && above == 0 ? Verdict::Right : Verdict::Looser;
}

Verdict compareRanges(const JsonPart& ours, const JsonPart& given) {
  Verdict verdict = Verdict::Right;
  for (const char* reading : {"signed", "unsigned"})
    if (given[reading])
      verdict = std::max(verdict, compareBounds(boundsIn(ours[reading]), boundsIn(given[reading])));
  if (given["size"]) {
    const int size = compare(APSInt(given["size"].integer()), APSInt(ours["size"].integer()));
    verdict = std::max(verdict, size == 0  ? Verdict::Right
                                : size > 0 ? Verdict::Looser
                                           : Verdict::Unproven);
  }
  if (given["bits"])
    verdict = std::max(verdict, rightIf(given["bits"].integer() == ours["bits"].integer()));
  return verdict;
}

} // namespace

void mark(Marker& marker) {
  marker.declare({"values"});
  const auto values =
      paired(marker.byName(marker.ours["values"]), marker.byName(marker.given["values"]));
  if (marker.given["values"] && values.empty())
    marker.record({"values"}, nullptr, nullptr, Verdict::Right);
  for (const auto& [value, ranges] : values) {
    const JsonPart& ours = ranges.first;
    const JsonPart& given = ranges.second;
    given.allowOnly({"bits", "size", "unsigned", "signed", "assumption"});
    // A size alone does not satisfy `--require values`, since it does not locate the range.
    const bool isStated =
        given["unsigned"] || given["signed"] || (given["size"] && !marker.isRequired("values"));
    Claim claim{"values",
                "range of " + value,
                {{{"conclude", "combine", "give-up", "annotation", "table", "multiples",
                   "unreachable", "assume"},
                  {{"value", value}}}}};
    const auto judge = [&] { return ours ? compareRanges(ours, given) : Verdict::Wrong; };
    // A width alone is no range, but it can be wrong.
    marker.hold(std::move(claim), ours,
                isStated || (given && judge() == Verdict::Wrong) ? given : JsonPart(), judge);
  }
}

} // namespace passlab::ranges
