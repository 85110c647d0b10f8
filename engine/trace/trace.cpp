#include "engine/trace/trace.h"

#include <algorithm>

namespace passlab::trace {
namespace {

template <class Part>
const Part& partHolding(const std::vector<Part>& parts, StepIndex step) {
  return *std::partition_point(parts.begin(), parts.end(),
                               [&](const Part& part) { return part.steps.last < step; });
}

} // namespace

std::span<const Change> Trace::changesOf(StepIndex step) const {
  const std::size_t begin = step == 0 ? 0 : steps[step - 1].changesEnd;
  return std::span(changes).subspan(begin, steps[step].changesEnd - begin);
}

const Chapter& Trace::chapterOf(StepIndex step) const {
  return partHolding(chapters, step);
}

const PassRun& Trace::passOf(StepIndex step) const {
  return partHolding(passes, step);
}

const PassRun* Trace::findPass(std::string_view name) const {
  const auto found = std::ranges::find(passes, name, &PassRun::name);
  return found == passes.end() ? nullptr : &*found;
}

std::optional<GraphId> Trace::findGraph(std::string_view name) const {
  const auto found = std::ranges::find(graphs, name, &GraphKind::name);
  if (found == graphs.end())
    return std::nullopt;
  return static_cast<GraphId>(found - graphs.begin());
}

} // namespace passlab::trace
