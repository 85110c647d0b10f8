#include "engine/trace/wording.h"

#include <algorithm>
#include <stdexcept>

namespace passlab::trace {

Text filledIn(std::string_view pattern, const Trace& trace, StepIndex step) {
  const StepKind& kind = trace.kindOf(step);
  Text filled;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('}', open);
    const std::string_view name = pattern.substr(open + 1, close - open - 1);
    const auto parameter = std::ranges::find(kind.parameters, name, &Parameter::name);
    if (parameter == kind.parameters.end())
      throw std::logic_error("the step " + kind.name + " has no parameter " + std::string(name));
    const Argument& argument = trace.steps[step].arguments[parameter - kind.parameters.begin()];
    filled << pattern.substr(0, open) << trace[argument.text];
    pattern.remove_prefix(close + 1);
  }
  return filled << pattern;
}

Text titleOf(const Trace& trace, StepIndex step) {
  return filledIn(trace.kindOf(step).title, trace, step);
}

Text reasonOf(const Trace& trace, StepIndex step) {
  return filledIn(trace.kindOf(step).reason, trace, step);
}

} // namespace passlab::trace
