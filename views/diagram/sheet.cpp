#include "views/diagram/sheet.h"

#include <algorithm>

namespace passlab::views {
namespace {

/// The steps of a chapter from the last that starts afresh, up to the next that does.
trace::StepRange stretchAround(const trace::Trace& trace, StepIndex step, auto startsAfresh) {
  const trace::StepRange chapter = trace.chapterOf(step).steps;
  trace::StepRange range{step, step};
  while (range.first > chapter.first && !startsAfresh(range.first))
    --range.first;
  while (range.last < chapter.last && !startsAfresh(range.last + 1))
    ++range.last;
  return range;
}

template <class Kind>
bool hasChange(const trace::Trace& trace, StepIndex step, auto matches) {
  return std::ranges::any_of(trace.changesOf(step), [&](const trace::Change& change) {
    const auto* found = std::get_if<Kind>(&change);
    return found && matches(*found);
  });
}

/// By a merge of blocks. A layout for both before and after has two fans, tangled in each other,
/// so only the step itself gets that.
bool movesWideSwitch(const trace::Trace& trace, StepIndex step) {
  constexpr std::size_t widestKept = 16;
  return hasChange<trace::SetSuccessors>(
             trace, step, [](const auto& set) { return set.successors.size() > widestKept; }) &&
         hasChange<trace::RemoveBlock>(trace, step, [](const auto&) { return true; });
}

trace::StepRange stepsServed(const trace::Trace& trace, StepIndex step, Subject subject) {
  return stretchAround(trace, step, [&](StepIndex start) {
    if (!subject)
      return movesWideSwitch(trace, start) || movesWideSwitch(trace, start - 1);
    return hasChange<trace::ClearGraph>(trace, start,
                                        [&](const auto& clear) { return clear.graph == subject; });
  });
}

} // namespace

Sheet sheetAt(const Moment& moment, Subject subject, Notation notation, MeasuredLines* measured) {
  Sheet sheet{moment.replay(), subject, notation,
              stepsServed(moment.trace(), moment.step(), subject)};
  std::optional<Moment> earlier;
  const Moment& first = moment.step() == sheet.steps.first
                            ? moment
                            : earlier.emplace(moment.replay(), sheet.steps.first);
  if (MeasuredLines fresh; subject)
    fillGraphSheet(sheet, first);
  else
    fillCfgSheet(sheet, first, measured ? *measured : fresh);
  return sheet;
}

} // namespace passlab::views
