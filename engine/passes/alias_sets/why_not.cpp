// Why the sets that a student picked are not the ones.
#include "engine/passes/alias_sets/pass.h"
#include "engine/trace/guess.h"

#include <algorithm>

namespace passlab::alias_sets {
namespace {

using trace::EntityId;
using trace::Text;

bool takesPart(EntityId set, const trace::Question& question) {
  const auto names = [&](const std::vector<Text>& answer) {
    return std::ranges::count(answer, set, trace::firstNamed) > 0;
  };
  return names(question.answer) || std::ranges::any_of(question.laterAnswers, names);
}

Text whyNotMerged(const trace::Guess& guess) {
  const Text instead = Text{" It is "} << guess.argument("both") << " that merge.";
  for (const auto& [upper, lower] :
       {std::pair(guess.picked[0], guess.picked[1]), std::pair(guess.picked[1], guess.picked[0])})
    if (guess.graph()->links.contains({upper, lower, trace::LinkStyle::Arrow}))
      return Text{} << lower << " holds what is stored through " << upper
                    << ", so the two are on different levels." << instead;
  for (const EntityId set : guess.picked)
    if (!takesPart(set, guess.question))
      return Text{"Nothing here puts a pointer of "} << set << " with one of another set."
                                                     << instead;
  return Text{} << guess.picked[0] << " and " << guess.picked[1]
                << " each merge with some set, but not with each other." << instead;
}

} // namespace

Text whyNot(const trace::Guess& guess) {
  if (guess.picked.size() == 2)
    return whyNotMerged(guess);
  if (guess.kind() == "join")
    return Text{"A copy and its original share one set, so "}
           << guess.argument("pointer") << " joins " << guess.argument("set") << " and not "
           << guess.picked[0] << ".";
  return Text{"The address is "} << guess.argument("address") << ", which is in "
                                 << guess.argument("upper") << " and not in " << guess.picked[0]
                                 << ".";
}

} // namespace passlab::alias_sets
