// The state at any step: the nearest keyframe before it, plus the changes since. Going back is
// the same computation as going forward, so there is no undo code.
#pragma once

#include "engine/trace/state.h"
#include "engine/trace/trace.h"

namespace passlab::trace {

class Replay {
public:
  explicit Replay(Trace trace);

  const Trace& trace() const { return trace_; }
  State stateAt(StepIndex step) const;
  /// Takes the state after the step before `step` to the state after `step`.
  void advance(State& state, StepIndex step) const;

private:
  Trace trace_;
  std::map<StepIndex, State> keyframes_;
};

} // namespace passlab::trace
