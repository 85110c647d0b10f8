#include "engine/passes/ranges/evolution/trip_count.h"

namespace passlab::ranges {
namespace {

using llvm::APInt;
using llvm::ICmpInst;

/// Enough to shift every bit out of the widest simulated integer.
constexpr unsigned maxSimulatedIterations = 129;

std::optional<TripCount> selectSmaller(std::optional<TripCount> preferred,
                                       std::optional<TripCount> other) {
  return !preferred || (other && isCountSmaller(other->maximum, preferred->maximum))
             ? std::move(other)
             : std::move(preferred);
}

/// The number of values among 0, `step`, 2 × `step`, … that are at most `distance`.
APInt countStepsWithin(const APInt& distance, const APInt& step) {
  return distance.udiv(step).zext(distance.getBitWidth() + 1) + 1;
}

// The values for which the test can hold form an arc on the circle of the type's values. The
// counter moves along that arc, and lands in the gap behind it unless a step is longer than the
// gap:
//
//   passing.lower      start ──step──▶ ──step──▶    passing.upper
//         [───────────────────────────────────────────────)···· gap ····
std::optional<TripCount> countUpwardSteps(const Range& start, const Range& step,
                                          const Range& passing) {
  if (passing.isFullSet() || step.getUnsignedMin().isZero())
    return std::nullopt;
  const APInt firstOffset = start.subtract(passing.getLower()).getUnsignedMin();
  const APInt lastOffset = passing.getUpper() - 1 - passing.getLower();
  const APInt count = countStepsWithin(lastOffset - firstOffset, step.getUnsignedMin());
  // With constants, it is known where even a longer step lands.
  const bool landsInGap =
      start.isSingleElement() && step.isSingleElement()
          ? !passing.contains(start.getLower() + step.getLower() * count.trunc(step.getBitWidth()))
          : step.getUnsignedMax().ule(passing.getLower() - passing.getUpper());
  if (!landsInGap)
    return std::nullopt;
  return TripCount{count, CountRule::LeavesRange, true};
}

/// Bitwise negation reverses the circle, which turns a falling counter into a rising one.
std::optional<TripCount> countStepsInRange(const Range& start, const Range& step,
                                           const Range& passing) {
  return selectSmaller(countUpwardSteps(start, step, passing),
                       countUpwardSteps(start.binaryNot(), negate(step), passing.binaryNot()));
}

/// Solves k × `step` = `distance` modulo 2^width for the least k. There is a solution if the
/// distance has as many trailing zeros as the step.
std::optional<TripCount> countStepsToBound(const Range& distance, unsigned distanceZeroCount,
                                           const APInt& step) {
  const unsigned shift = step.countr_zero();
  const APInt* exactDistance = distance.getSingleElement();
  if (step.isZero() || (exactDistance ? exactDistance->countr_zero() : distanceZeroCount) < shift)
    return std::nullopt;
  const unsigned periodWidth = step.getBitWidth() - shift;
  APInt maximum = APInt::getAllOnes(periodWidth);
  if (exactDistance)
    maximum = exactDistance->extractBits(periodWidth, shift) *
              step.extractBits(periodWidth, shift).multiplicativeInverse();
  else if (step.abs().isPowerOf2())
    maximum = (step.isNegative() ? negate(distance) : distance).getUnsignedMax().lshr(shift);
  return TripCount{maximum, CountRule::ReachesBound, true};
}

/// A counter that does not wrap passes each value once, so it runs out of values that pass.
std::optional<TripCount> countStepsWithoutWrapping(const ExitTest& test, bool isSigned,
                                                   const Range& start, const Range& step,
                                                   const Range& passing) {
  if (!test.noWrap.holdsAs(isSigned))
    return std::nullopt;
  const Range exactStep = getExactStep(step, test.noWrap, isSigned);
  const bool isRising = exactStep.isAllPositive();
  if (!isRising && !exactStep.isAllNegative())
    return std::nullopt;
  // Any other test would yield only the size of the type.
  const bool isRelational = ICmpInst::isRelational(test.predicate);
  if (isRelational ? isUpperLimit(test.predicate) != isRising
                   : test.boundKind == BoundKind::Varying)
    return std::nullopt;

  const Range exactStart = getExactRange(start, isSigned);
  const APInt shortestStep = isRising ? exactStep.getSignedMin() : -exactStep.getSignedMax();
  const auto countStepsInside = [&](const Range& values) {
    const Range exactValues = getExactRange(values, isSigned);
    return countStepsWithin(isRising ? exactValues.getSignedMax() - exactStart.getSignedMin()
                                     : exactStart.getSignedMax() - exactValues.getSignedMin(),
                            shortestStep);
  };
  APInt maximum = countStepsInside(passing);
  // The step after the last passing value must then fit the type too.
  if (test.isCounterDefined)
    maximum =
        llvm::APIntOps::umin(maximum, countStepsInside(Range::getFull(start.getBitWidth())) - 1);
  return TripCount{maximum, isSigned ? CountRule::NoSignedWrap : CountRule::NoUnsignedWrap,
                   isRelational && !isWrappedAs(passing, isSigned)};
}

/// `start`, `step` and `passing` have the width of the test's recurrence.
std::optional<TripCount> countAffineTest(const ExitTest& test, const Range& start,
                                         const Range& step, const Range& bound,
                                         const Range& passing) {
  if (start.intersectWith(passing).isEmptySet())
    return TripCount{APInt::getZero(1), CountRule::FailsAtOnce, true};

  std::optional<TripCount> count = countStepsInRange(start, step, passing);
  const bool isFixedBound = test.boundKind != BoundKind::Varying && !test.extension;
  if (test.predicate == ICmpInst::ICMP_EQ && isFixedBound &&
      !step.contains(APInt::getZero(step.getBitWidth())))
    return TripCount{APInt(1, 1), CountRule::LeavesRange, true};
  if (test.predicate == ICmpInst::ICMP_NE && step.isSingleElement() &&
      (isFixedBound || passing.getSingleMissingElement()))
    count = selectSmaller(countStepsToBound((isFixedBound ? bound : passing.inverse()).sub(start),
                                            test.distanceZeroCount, step.getLower()),
                          count);
  for (const bool isSigned : {true, false})
    count = selectSmaller(count, countStepsWithoutWrapping(test, isSigned, start, step, passing));
  return count;
}

CountDerivation simulateTest(const ExitTest& test, SliceState& state) {
  CountDerivation derivation{state.getRange(test.counter), state.getRange(test.bound)};
  bool hasAlwaysHeld = true;
  for (unsigned iteration = 0; iteration <= maxSimulatedIterations; ++iteration) {
    derivation.evaluationCount = iteration + 1;
    const Range counter = state.getRange(test.counter);
    const Range bound = state.getRange(test.bound);
    const bool isPoison = counter.isEmptySet() || bound.isEmptySet();
    if (isPoison || counter.icmp(ICmpInst::getInversePredicate(test.predicate), bound)) {
      const CountRule rule = iteration == 0 ? CountRule::FailsAtOnce
                             : isPoison     ? CountRule::SimulatedToPoison
                                            : CountRule::Simulated;
      derivation.count = {APInt(32, iteration), rule, hasAlwaysHeld};
      break;
    }
    hasAlwaysHeld &= counter.icmp(test.predicate, bound);
    if (!state.advanceIteration())
      break;
  }
  return derivation;
}

} // namespace

CountDerivation deriveTripCount(const ExitTest& test, llvm::ArrayRef<Range> inputRanges,
                                const std::optional<Range>& step) {
  SliceState state(test.slice, inputRanges);
  if (!test.isAffine())
    return simulateTest(test, state);

  const auto getRange = [&](const llvm::Value* value) {
    return value->getType()->isPointerTy() ? Range::getFull(test.step->bitWidth)
                                           : state.getRange(value);
  };
  const Range start = getRange(test.counter);
  // An invariant bound may be poison on iteration 0 only, but then the test does not hold there.
  if (test.boundKind == BoundKind::Varying)
    state.forgetPhis();
  CountDerivation derivation{start, getRange(test.bound)};
  Range passing = Range::makeAllowedICmpRegion(test.predicate, derivation.bound);
  if (test.extension)
    passing = findExtensionPreimage(passing, step->getBitWidth(),
                                    test.extension == ExpressionKind::SignExtend);
  derivation.count = countAffineTest(test, start.zextOrTrunc(step->getBitWidth()),
                                     ignoreEmpty(*step), derivation.bound, passing);
  if (test.boundKind != BoundKind::Recurrence)
    derivation.passing = passing;
  if (derivation.count && derivation.count->rule != CountRule::FailsAtOnce)
    derivation.count->isExact &=
        start.isSingleElement() && step->isSingleElement() && derivation.bound.isSingleElement();
  return derivation;
}

} // namespace passlab::ranges
