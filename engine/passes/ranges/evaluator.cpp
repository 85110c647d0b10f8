#include "engine/passes/ranges/evaluator.h"

#include "engine/passes/ranges/instruction_rule.h"
#include "engine/passes/ranges/narrator.h"

namespace passlab::ranges {
namespace {

llvm::SmallVector<Range, 3> rangesOf(llvm::ArrayRef<Term*> terms) {
  llvm::SmallVector<Range, 3> ranges;
  for (const Term* term : terms)
    ranges.push_back(term->range);
  return ranges;
}

llvm::SmallVector<unsigned, 3> zerosOf(llvm::ArrayRef<Term*> terms) {
  llvm::SmallVector<unsigned, 3> zeros;
  for (const Term* term : terms)
    zeros.push_back(term->zeros);
  return zeros;
}

Range withExpression(const Range& range, const Term& expression) {
  return range.intersectWith(ignoreEmpty(expression.range));
}

/// 0..`count`, in a type where that is not the full range; without a count, the full range.
Range getIterationRange(const std::optional<llvm::APInt>& count) {
  if (!count)
    return Range::getFull(1);
  const unsigned bitWidth = count->getActiveBits() + 1;
  return between(llvm::APInt::getZero(bitWidth), count->zextOrTrunc(bitWidth));
}

/// After iteration 0, a recurrence that a test compares is one step past a value that passed.
void restrictByExitTest(Term& recurrence, const Term& test, Narrator* narrator) {
  if (!test.passing || test.test->recurrence != recurrence.expression)
    return;
  const Range stepped = test.passing->add(ignoreEmpty(recurrence.inputs[1]->range));
  const Range range =
      recurrence.range.intersectWith(recurrence.inputs[0]->range.unionWith(stepped));
  // Where the intersection has two parts, `range` may be no subset. And "anything but one value" is
  // no bound.
  if (range == recurrence.range || !recurrence.range.contains(range) ||
      range.getSingleMissingElement())
    return;
  recurrence.range = range;
  if (narrator)
    narrator->explainRestrictionByExitTest(recurrence, test);
}

/// The count of a loop is the least among those of its exit tests and its expression.
void evaluateCount(Term& term, Narrator* narrator) {
  std::optional<llvm::APInt> count;
  const Term* decisive = nullptr;
  for (const Term* input : term.inputs) {
    const std::optional<llvm::APInt> limit = input->kind == TermKind::ExitTest
                                                 ? input->limit()
                                                 : ignoreEmpty(input->range).getUnsignedMax();
    if (limit && (!count || isCountSmaller(*limit, *count))) {
      count = limit;
      decisive = input;
    }
  }
  term.range = getIterationRange(count);
  if (narrator)
    narrator->counted(term, decisive);
}

} // namespace

void Evaluator::evaluate(Term& term, Narrator* narrator) {
  switch (term.kind) {
  case TermKind::Fixed:
    break;
  case TermKind::Value:
    evaluateValue(term, narrator);
    break;
  case TermKind::Expression:
    term.zeros = combineTrailingZeros(*term.expression, zerosOf(term.operands()));
    if (term.expression->isRecurrence()) {
      evaluateRecurrence(term, narrator);
      break;
    }
    term.range = combine(term.expression->kind, rangesOf(term.inputs), term.range.getBitWidth());
    if (narrator)
      narrator->combined(term);
    break;
  case TermKind::Guard:
    term.zeros = term.inputs[0]->zeros;
    term.range = term.inputs[0]->range.intersectWith(
        term.guard->allowed(term.guard->other ? term.inputs[1]->range : *term.guard->cases));
    if (narrator)
      narrator->guarded(term);
    break;
  case TermKind::Exit:
    term.zeros = term.inputs[0]->zeros;
    term.range = withExpression(term.inputs[0]->range, *term.inputs[1]);
    if (narrator)
      narrator->leftLoop(term);
    break;
  case TermKind::ExitTest:
    evaluateExitTest(term, narrator);
    break;
  case TermKind::Count:
    evaluateCount(term, narrator);
    break;
  case TermKind::Iteration:
    iterate(term, narrator);
    break;
  }
}

void Evaluator::evaluateValue(Term& term, Narrator* narrator) {
  if (term.block && !flow_.isReachable(term.block)) {
    term.range = Range::getEmpty(term.range.getBitWidth());
    if (narrator)
      narrator->unreachable(term);
    return;
  }
  const Range byInstruction = term.carried
                                  ? term.carried->result
                                  : applyInstruction(*term.value, rangesOf(term.operands()));
  const Range withFormula =
      term.formula ? withExpression(byInstruction, *term.formula) : byInstruction;
  if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(term.value))
    term.zeros = std::max(trailingZeros(*instruction, zerosOf(term.operands())),
                          term.formula ? term.formula->zeros : 0);
  const Range withMultiples = keepMultiples(withFormula, term.zeros);
  term.range = term.assumption ? withMultiples.intersectWith(*term.assumption) : withMultiples;
  if (narrator)
    narrator->concluded(term, {byInstruction, withFormula, withMultiples});
}

void Evaluator::evaluateRecurrence(Term& term, Narrator* narrator) {
  const llvm::SmallVector<Range, 3> operands = rangesOf(term.operands());
  const std::optional<llvm::APInt> count = term.inputs.back()->limit();
  const std::uint64_t cost = getOperationCost(term.range.getBitWidth());
  RecurrenceRule rule = RecurrenceRule::Binomial;
  if (!count)
    rule = RecurrenceRule::NoCount;
  else if (operands.size() == 2)
    rule = RecurrenceRule::Affine;
  else if (count->ule(mostTrips) && llvm::all_of(operands, std::mem_fn(&Range::isSingleElement)))
    rule = count->ule((iterating_ ? workLeft_ : budget_.perEnumeration) / cost)
               ? RecurrenceRule::Enumerated
               : RecurrenceRule::OverBudget;

  Range byCount = Range::getFull(term.range.getBitWidth());
  if (rule == RecurrenceRule::Enumerated) {
    byCount = everyIteration(operands, count->getZExtValue());
    spend(count->getZExtValue() * cost);
  } else if (count) {
    byCount = sumOfTerms(operands, *count);
  }
  term.range = byCount.intersectWith(withoutWrapping(operands, term.noWrap));
  if (narrator)
    narrator->recurrence(term, rule, byCount);
  for (const Term* test : term.inputs.back()->operands())
    restrictByExitTest(term, *test, narrator);
}

void Evaluator::evaluateExitTest(Term& term, Narrator* narrator) {
  const ExitTest& test = *term.test;
  const CountDerivation derivation =
      deriveTripCount(test, rangesOf(term.operands()),
                      test.isAffine() ? std::optional(term.inputs.back()->range) : std::nullopt);
  if (derivation.passing)
    *term.passing = *derivation.passing;
  spend(derivation.evaluationCount * test.slice.instructions.size());
  term.range = getIterationRange(
      derivation.count.transform([](const TripCount& count) { return count.maximum; }));
  if (narrator)
    narrator->explainExitTest(term, derivation);
}

} // namespace passlab::ranges
