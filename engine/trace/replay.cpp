#include "engine/trace/replay.h"

namespace passlab::trace {

// The gap between keyframes grows with the state. So their memory follows that of the changes, even
// if they should share nothing, and a seek replays only a small share of a state's worth.
Replay::Replay(Trace trace) : trace_(std::move(trace)) {
  constexpr std::size_t leastGap = 256;
  State state;
  std::size_t due = 0;
  for (StepIndex step = 0; step < trace_.steps.size(); ++step) {
    advance(state, step);
    if (trace_.steps[step].changesEnd < due)
      continue;
    keyframes_.emplace(step, state);
    due = trace_.steps[step].changesEnd + leastGap + state.weight() / 16;
  }
}

State Replay::stateAt(StepIndex step) const {
  auto [reached, state] = *std::prev(keyframes_.upper_bound(step));
  for (StepIndex next = reached + 1; next <= step; ++next)
    advance(state, next);
  return std::move(state);
}

void Replay::advance(State& state, StepIndex step) const {
  for (const Change& change : trace_.changesOf(step))
    state.apply(change);
}

} // namespace passlab::trace
