// How a command line names a step and a diagram.
#pragma once

#include "views/diagram/sheet.h"

#include <stdexcept>

namespace passlab::views {

/// The user has named something that the trace does not have.
class AddressError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// `cfg`, or a graph's name.
Subject findSubject(const trace::Trace& trace, const std::string& view);

/// `step` is a number within the pass, from 1; `KIND:N` for the Nth step of a kind; or `last`,
/// which is also what an empty one means.
StepIndex findStep(const trace::Trace& trace, const std::string& pass, const std::string& step);

/// The steps of a pass's chapter, given by its number from 1 or by its title.
trace::StepRange findChapter(const trace::Trace& trace, const std::string& pass,
                             const std::string& chapter);
/// Each end is as `findStep` takes it, or empty for the pass's own. Without a pass, they count
/// through the whole trace, from 0.
trace::StepRange findSteps(const trace::Trace& trace, const std::string& pass,
                           const std::string& from, const std::string& to);

/// Steps and ranges with commas between them: `0,dominators/4,7..9,loops/collapse:1`. Each counts
/// within the pass that was last named, or within `pass` until one is.
std::vector<StepIndex> findListed(const trace::Trace& trace, std::string pass,
                                  const std::string& list);

/// The graph that belongs beside a step: its own, its chapter's, or the last one shown before it.
std::optional<trace::GraphId> graphFor(const trace::Trace& trace, StepIndex step);

} // namespace passlab::views
