// The narrator's steps on loops.
#include "engine/passes/ranges/count_steps.h"
#include "engine/passes/ranges/loop_steps.h"
#include "engine/passes/ranges/narrator.h"
#include "engine/passes/ranges/spelling.h"

namespace passlab::ranges {
namespace {

/// A long run shows its first trips, and then a summary.
constexpr std::uint64_t tripsShown = 3;
constexpr std::size_t mostPlotted = 6;

std::vector<llvm::Value*> soughtPhis(const Term& term) {
  std::vector<llvm::Value*> phis;
  for (const Carried& carried : term.iteration->phis)
    if (carried.isSought)
      phis.push_back(carried.phi->value);
  return phis;
}

std::string numberOf(const llvm::APInt& count, std::string_view noun) {
  return unsignedNumber(count) + " " + std::string(noun) + (count.isOne() ? "" : "s");
}

} // namespace

/// An expression that is not a value's own gets a tree to itself.
void Narrator::introduceForLoop(const Term& user, Term& expression) {
  subjects_.push_back({&expression, subject()});
  const EntityId node = focus(expression);
  const Text spelled = spellExpression(trace_, expression.expression);
  Block header = user.loop->getHeader();
  const bool assumesNoOverflow = llvm::any_of(
      user.operands(), [&](const Term* test) { return countsByOverflow_.contains(test); });
  if (user.kind == TermKind::Count)
    trace_.step(assumesNoOverflow ? steps::countExpressionByOverflow : steps::countExpression,
                header, node, spelled);
  else if (user.kind == TermKind::ExitTest)
    trace_.step(steps::stepExpression, user.test->counter, node, header, spelled);
  else if (user.kind == TermKind::Exit)
    trace_.step(steps::exitExpression, user.value, node, header, spelled);
  else
    trace_.step(steps::tripExpression, subject(), node, header, spelled);
}

void Narrator::recurrence(const Term& term, RecurrenceRule rule, const Range& byCount) {
  const EntityId node = focus(term);
  const std::optional<llvm::APInt> count = term.inputs.back()->limit();
  const std::string start = inWords(term.inputs[0]->range);
  const std::string step = inWords(term.inputs[1]->range);
  const std::string range = inWords(term.range);
  picture_.plot("start", term.inputs[0]->range);
  picture_.plot("step", term.inputs[1]->range);
  picture_.plot("recurrence", term.range);
  if (rule == RecurrenceRule::OverBudget)
    trace_.step(steps::overBudget, subject(), unsignedNumber(*count));

  if (byCount.isFullSet()) {
    const std::string_view why = !count ? "Its loop has no count"
                                 : term.inputs[0]->range.isFullSet()
                                     ? "Its start can be anything"
                                     : "Its loop's count allows it to cover the whole type";
    if (!term.range.isFullSet())
      trace_.step(term.range.isSignWrappedSet() && !term.noWrap.isSubtraction
                      ? steps::byUnsignedFlag
                      : steps::byFlags,
                  subject(), node, start, range, why, term.loop->getHeader());
    else if (rule == RecurrenceRule::Affine && !term.inputs[0]->range.isFullSet())
      trace_.step(steps::wraps, subject(), node, start, numberOf(*count, "step"), step,
                  Count{term.range.getBitWidth(), "bit"});
    else
      trace_.step(steps::unboundedRecurrence, subject(), node, why);
  } else if (rule == RecurrenceRule::Affine) {
    trace_.step(steps::affine, subject(), node, start, numberOf(*count, "step"), step, range,
                term.range == byCount ? "" : ", as it is marked never to wrap");
  } else if (rule == RecurrenceRule::Enumerated) {
    trace_.step(steps::enumerated, subject(), node, unsignedNumber(*count), range);
  } else {
    const bool isTooLong = rule == RecurrenceRule::OverBudget || count->ugt(mostTrips);
    trace_.step(steps::binomial, subject(), node, unsignedNumber(*count), range,
                isTooLong ? "It has too many iterations to work out"
                          : "Its operands are not all constants");
  }
}

void Narrator::leftLoop(const Term& term) {
  if (term.range == term.inputs[0]->range) {
    picture_.finish(term);
    return;
  }
  focus(term);
  picture_.plot("before", term.inputs[0]->range);
  picture_.plot("at the exit", term.range);
  trace_.step(steps::exitValue, term.value, term.loop->getHeader(),
              spellExpression(trace_, term.expression), inWords(term.range));
}

Text Narrator::showPhis(const Term& term, const PhiRanges& ranges) {
  picture_.clearLine();
  std::vector<Text> parts;
  for (const auto& [carried, range] : llvm::zip_equal(term.iteration->phis, ranges)) {
    if (!carried.isSought)
      continue;
    if (parts.size() < mostPlotted)
      picture_.plot(carried.phi->value, range);
    parts.push_back(trace_.text(carried.phi->value, " is ", inWords(range)));
  }
  return trace_.text(parts);
}

void Narrator::enteredLoop(const Term& term, const PhiRanges& entries) {
  // Only now are the phi's inputs known.
  picture_.dropTree();
  focus(term);
  const bool hasRecurrenceWithCount =
      term.iteration->count->limit() &&
      llvm::any_of(term.iteration->phis,
                   [](const Carried& carried) { return carried.isSought && carried.phi->formula; });
  trace_.step(hasRecurrenceWithCount ? steps::enterLoopWithCount : steps::enterLoop,
              soughtPhis(term), term.loop->getHeader(), showPhis(term, entries));
}

void Narrator::madeTrip(const Term& term, std::uint64_t trip, const PhiRanges& after) {
  if (trip <= tripsShown)
    trace_.step(steps::trip, soughtPhis(term), trip, showPhis(term, after));
}

void Narrator::followedTrips(const Term& term, std::uint64_t trips, bool isStable,
                             const PhiRanges& all) {
  const StepKind& kind = *term.iteration->count->limit() == trips ? steps::allTrips
                         : isStable                               ? steps::stableTrips
                                                                  : steps::hopelessTrips;
  trace_.step(kind, soughtPhis(term), Count{trips, "trip"}, showPhis(term, all));
}

void Narrator::widenedInnerLoop(const Term& term) {
  trace_.step(steps::innerOverBudget, soughtPhis(term), term.loop->getHeader());
}

void Narrator::cannotFollow(const Term& term) {
  const std::optional<llvm::APInt> count = term.iteration->count->limit();
  if (!count)
    trace_.step(steps::cannotFollow, soughtPhis(term), "The loop has no count");
  else if (count->ugt(mostTrips))
    trace_.step(steps::cannotFollow, soughtPhis(term),
                trace_.text("The count is ", unsignedNumber(*count), " and the limit ", mostTrips));
  else
    trace_.step(steps::tripsOverBudget, soughtPhis(term), term.loop->getHeader(),
                numberOf(*count, "trip"));
}

void Narrator::widened(const Term& term, bool jumped, const PhiRanges& after,
                       const PhiRanges& guess) {
  const Text afterTrip = showPhis(term, after);
  trace_.step(jumped ? steps::widen : steps::grow, soughtPhis(term), afterTrip,
              showPhis(term, guess));
}

void Narrator::stoppedWidening(const Term& term, bool outOfPatience) {
  trace_.step(steps::stopWidening, soughtPhis(term),
              outOfPatience ? "The ranges are still growing" : "The work budget has run out");
}

void Narrator::becameStable(const Term& term, const PhiRanges& result) {
  trace_.step(steps::stable, soughtPhis(term), showPhis(term, result));
}

void Narrator::explainHeaderPhi(const Term& value, const Range& range) const {
  if (!value.carried) {
    trace_.step(steps::nestTooTall, value.value, value.block);
    return;
  }
  if (!range.isFullSet()) {
    trace_.step(steps::byIteration, value.value, inWords(range));
    return;
  }
  const auto* unbounded = llvm::find_if(value.carried->entries, [](const Term* entry) {
    return entry->range.isFullSet() && entry->value;
  });
  if (unbounded != value.carried->entries.end()) {
    trace_.step(steps::unknownOnEntry, value.value, (*unbounded)->value);
    return;
  }
  llvm::SmallSetVector<llvm::Value*, 2> inputs;
  for (const Term* input : value.carried->returns)
    inputs.insert(input->value);
  trace_.step(steps::unboundedByIteration, value.value, inputs);
}

} // namespace passlab::ranges
