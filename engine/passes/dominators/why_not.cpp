// Why a block that a student picked is not the immediate dominator, or not in the frontier.
#include "engine/passes/dominators/pass.h"
#include "engine/trace/guess.h"

#include <algorithm>

namespace passlab::dominators {
namespace {

using trace::EntityId;
using trace::Text;

Text whyNotImmediateDominator(const trace::Guess& guess, EntityId picked) {
  const EntityId block = firstNamed(guess.argument("block"));
  if (picked == block)
    return Text{} << block << " dominates itself, but an immediate dominator is another block.";
  if (const Text path = guess.pathWithout(picked, block); !path.empty())
    return Text{} << picked << " does not dominate " << block << ": the path " << path
                  << " avoids it.";
  return Text{} << picked << " does dominate " << block
                << ", but it is not the nearest: " << guess.argument("idom")
                << " lies below it in the tree.";
}

Text whyNotInFrontier(const trace::Guess& guess, EntityId picked) {
  const EntityId runner = firstNamed(guess.argument("runner"));
  const auto undominated = guess.reachedWithout(runner);
  if (std::ranges::all_of(guess.predecessors(picked),
                          [&](EntityId from) { return undominated.contains(from); }))
    return Text{} << runner << " dominates no predecessor of " << picked
                  << ", so its dominance cannot end there.";
  if (picked != runner && !undominated.contains(picked))
    return Text{} << "Every path to " << picked << " passes " << runner
                  << ", so its dominance has not ended there.";
  return Text{} << picked << " is in the frontier of " << runner << ", but it is listed already.";
}

} // namespace

Text whyNot(const trace::Guess& guess) {
  return guess.kind() == "set-idom" ? whyNotImmediateDominator(guess, guess.picked[0])
                                    : whyNotInFrontier(guess, guess.picked[0]);
}

} // namespace passlab::dominators
