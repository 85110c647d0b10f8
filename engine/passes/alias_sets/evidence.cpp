// Solving is so quick that the sets need keep no history. Instead:
//
//   1. Bisect for the shortest prefix of the constraints that, with those blamed so far, makes the
//      claim true.
//   2. Blame its last constraint, and repeat with the ones before it.
//   3. Stop when the blamed constraints suffice alone.
#include "engine/passes/alias_sets/evidence.h"

namespace passlab::alias_sets {

Evidence evidenceFor(const Problem& problem, llvm::function_ref<bool(const Sets&)> claim) {
  constexpr std::size_t most = 24;
  Evidence evidence;
  const auto holdsWithPrefix = [&](std::size_t length) {
    std::vector<Constraint> chosen = problem.constraints.take_front(length);
    llvm::append_range(chosen, evidence.constraints);
    return claim(solve({chosen, problem.summaries, problem.mode}));
  };

  std::size_t enough = problem.constraints.size();
  while (enough > 0 && !holdsWithPrefix(0)) {
    if (evidence.constraints.size() == most)
      return evidence;
    for (std::size_t tooFew = 0; enough - tooFew > 1;) {
      const std::size_t middle = (tooFew + enough) / 2;
      (holdsWithPrefix(middle) ? enough : tooFew) = middle;
    }
    evidence.constraints.insert(evidence.constraints.begin(), problem.constraints[--enough]);
  }
  evidence.isComplete = true;
  return evidence;
}

} // namespace passlab::alias_sets
