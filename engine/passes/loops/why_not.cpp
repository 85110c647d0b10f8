// Why a block that a student picked does not join the loop.
#include "engine/passes/loops/pass.h"
#include "engine/trace/guess.h"

namespace passlab::loops {

using trace::EntityId;
using trace::Text;

Text whyNot(const trace::Guess& guess) {
  const EntityId picked = guess.picked[0];
  const EntityId header = firstNamed(guess.argument("header"));
  if (picked == header)
    return Text{} << header << " is the header, so it is in its loop from the start.";
  if (const trace::Graph* tree = guess.graph())
    for (const auto& [owner, loop] : tree->nodes)
      for (const trace::TextId member : loop.members)
        if (firstNamed(guess.trace[member]) == picked)
          return Text{} << picked << " is in the loop of " << owner << " already.";
  if (!guess.reachedWithout(EntityId::None).contains(picked))
    return Text{} << "No path from the entry reaches " << picked << ", so it is in no loop.";
  if (const Text path = guess.pathWithout(header, picked); !path.empty())
    return Text{} << "A header dominates its loop, but control can reach " << picked
                  << " without passing " << header << ": " << path << ".";
  return Text{} << header << " dominates " << picked << ", but no path from " << picked
                << " returns to " << header << " by a back edge without entering the loop anew.";
}

} // namespace passlab::loops
