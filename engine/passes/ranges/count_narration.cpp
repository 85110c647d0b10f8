// The narrator's steps on exit tests and counts.
#include "engine/passes/ranges/count_steps.h"
#include "engine/passes/ranges/narrator.h"
#include "engine/passes/ranges/spelling.h"

namespace passlab::ranges {
namespace {

/// "i is below n (which is 0..9)".
Text formatCondition(Tracer trace, const ExitTest& test, const Range& bound) {
  Text condition = trace.text(test.counter, " is ", relationName(test.predicate), " ", test.bound);
  if (!llvm::isa<llvm::Constant>(test.bound) && test.bound->getType()->isIntegerTy() &&
      test.isAffine())
    condition << (test.boundKind == BoundKind::Recurrence ? " (which starts at " : " (which is ")
              << inWords(bound) << ")";
  if (llvm::ICmpInst::isUnsigned(test.predicate) && test.bound->getType()->isIntegerTy())
    condition << ", read as unsigned";
  return condition;
}

/// "i starts at 0 and changes by 1".
Text formatMotion(Tracer trace, const Term& term, const CountDerivation& derivation) {
  const ExitTest& test = *term.test;
  const bool isPointer = test.counter->getType()->isPointerTy();
  Text motion = trace.text(test.counter);
  if (!isPointer)
    motion << " starts at " << inWords(derivation.start);
  if (!test.isAffine() || (derivation.count && derivation.count->rule == CountRule::FailsAtOnce))
    return motion;
  motion << (isPointer ? ", as an address," : " and") << " changes by "
         << inWords(term.inputs.back()->range);
  if (test.boundKind == BoundKind::Recurrence)
    motion << trace.text(" relative to ", test.bound);
  if (test.extension)
    motion << " in " << std::to_string(test.step->bitWidth) << "-bit arithmetic";
  return motion;
}

const StepKind& selectExitTestKind(const Term& term, const std::optional<TripCount>& count) {
  if (!count && !term.test->isAffine())
    return steps::testNotSimulated;
  if (!count) {
    const Range& step = term.inputs.back()->range;
    return step.contains(llvm::APInt::getZero(step.getBitWidth())) ? steps::testWithZeroStep
                                                                   : steps::testMayWrap;
  }
  switch (count->rule) {
  case CountRule::FailsAtOnce:
    return steps::testFailsAtOnce;
  case CountRule::LeavesRange:
  case CountRule::ReachesBound:
    return steps::testLeavesRange;
  case CountRule::NoSignedWrap:
    return steps::testBySignedFlag;
  case CountRule::NoUnsignedWrap:
    return steps::testByUnsignedFlag;
  case CountRule::Simulated:
    return steps::testSimulated;
  case CountRule::SimulatedToPoison:
    return steps::testSimulatedToPoison;
  }
  std::unreachable();
}

} // namespace

void Narrator::explainExitTest(const Term& term, const CountDerivation& derivation) {
  const ExitTest& test = *term.test;
  focus(term);
  if (test.counter->getType()->isIntegerTy()) {
    picture_.plot("start", derivation.start);
    picture_.plot("bound", derivation.bound);
  }
  const std::optional<TripCount>& count = derivation.count;
  if (count && count->assumesNoOverflow())
    countsByOverflow_.insert(&term);
  else
    countsByOverflow_.erase(&term);
  trace_.step(selectExitTestKind(term, count), test.counter, test.branch,
              formatCondition(trace_, test, derivation.bound),
              formatMotion(trace_, term, derivation), count ? times(count->maximum) : "");
}

void Narrator::explainRestrictionByExitTest(const Term& recurrence, const Term& test) {
  const EntityId node = focus(recurrence);
  const ExitTest& exitTest = *test.test;
  const Range passing = exitTest.extension
                            ? combine(*exitTest.extension, *test.passing,
                                      exitTest.counter->getType()->getIntegerBitWidth())
                            : *test.passing;
  picture_.plot("start", recurrence.inputs[0]->range);
  picture_.plot("passes the test", *test.passing);
  picture_.plot("recurrence", recurrence.range);
  trace_.step(steps::restrictedByExitTest, exitTest.counter, node, exitTest.branch,
              inWords(passing), inWords(recurrence.range));
}

void Narrator::counted(const Term& term, const Term* decisive) {
  focus(term);
  picture_.showCount(term);
  Block header = term.loop->getHeader();
  if (const std::optional<llvm::APInt> count = term.limit()) {
    picture_.plot("iteration", term.range);
    if (decisive->kind == TermKind::ExitTest)
      trace_.step(countsByOverflow_.contains(decisive) ? steps::countByOverflow : steps::count,
                  header, unsignedNumber(*count), times(*count));
    else if (term.expression->getConstant())
      trace_.step(steps::countFromDistance, header, unsignedNumber(*count), times(*count));
    else
      trace_.step(steps::countFromRanges, header, unsignedNumber(*count), times(*count),
                  spellExpression(trace_, term.expression));
    return;
  }
  const auto blocks = term.loop->blocks();
  const auto* exiting =
      llvm::find_if(blocks, [&](Block block) { return term.loop->isLoopExiting(block); });
  if (exiting != blocks.end()) {
    trace_.step(steps::noCount, (*exiting)->getTerminator(), header);
    return;
  }
  const auto* latch =
      llvm::find_if(blocks, [&](Block block) { return term.loop->isLoopLatch(block); });
  trace_.step(steps::noExit, (*latch)->getTerminator(), header);
}

} // namespace passlab::ranges
