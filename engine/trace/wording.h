// A step's title and reason, with its arguments filled in.
#pragma once

#include "engine/trace/trace.h"

namespace passlab::trace {

/// With the step's argument for each `{parameter}`.
Text filledIn(std::string_view pattern, const Trace& trace, StepIndex step);
Text titleOf(const Trace& trace, StepIndex step);
Text reasonOf(const Trace& trace, StepIndex step);

} // namespace passlab::trace
