// Why a block that a student picked gets no φ.
#include "engine/passes/local_refs/pass.h"
#include "engine/trace/guess.h"
#include "engine/trace/wording.h"

namespace passlab::local_refs {

using trace::Text;

Text whyNot(const trace::Guess& guess) {
  const trace::EntityId picked = guess.picked[0];
  const Text variable = guess.argument("variable");
  if (guess.trace.kindOf(guess.question.step).name == "rename")
    return {};
  // The first step about that block either places its φ or says why not.
  const trace::StepRange chapter = guess.trace.chapterOf(guess.question.step).steps;
  for (trace::StepIndex step = chapter.first; step <= chapter.last; ++step) {
    const std::string& kind = guess.trace.kindOf(step).name;
    if ((kind == "place-phi" || kind == "skip-phi") &&
        firstNamed(guess.argument("join", step)) == picked &&
        guess.argument("variable", step) == variable)
      return kind == "skip-phi" ? reasonOf(guess.trace, step)
                                : Text{} << picked << " has its φ for " << variable << " already.";
  }
  if (guess.predecessors(picked).size() < 2)
    return Text{} << "No two edges meet at " << picked
                  << ", so a φ there would have nothing to choose between.";
  return Text{} << "Edges do meet at " << picked
                << ", but it is in the frontier of no block that defines " << variable
                << " or gets a φ for it.";
}

} // namespace passlab::local_refs
