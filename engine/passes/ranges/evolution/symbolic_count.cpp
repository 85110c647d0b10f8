// For a rising counter and a strict comparison, the count is ⌈(max(start, bound) - start) / step⌉.
// The other tests reduce to that one. No intermediate result may overflow, since expressions are
// modular: ⌈d / s⌉ is written (d + s - 1) / s only where d + s - 1 fits.
#include "engine/passes/ranges/evolution/symbolic_count.h"

namespace passlab::ranges {
namespace {

using llvm::APInt;
using llvm::ICmpInst;
using enum ExpressionKind;

const Expression* buildCeilingQuotient(const Expression* distance, const APInt& step,
                                       Evolution& evolution) {
  ExpressionPool& pool = evolution.pool();
  const Expression* divisor = pool.getConstant(step);
  if (evolution.getUnguardedRange(distance).getUnsignedMax().ule(-step))
    return pool.getQuotient(pool.getSum({distance, pool.getConstant(step - 1)}), divisor);
  const Expression* firstStep =
      pool.getExtremum(UnsignedMin, {distance, pool.getConstant(APInt(step.getBitWidth(), 1))});
  return pool.getSum(
      {firstStep, pool.getQuotient(pool.getDifference(distance, firstStep), divisor)});
}

/// The size of the step, if the counter moves towards its bound and cannot wrap before it fails.
std::optional<APInt> findStepSize(const ExitTest& test, const APInt& step, const Range& bound) {
  const bool isSigned = ICmpInst::isSigned(test.predicate);
  const bool isRising = isUpperLimit(test.predicate);
  const APInt stepSize = isRising ? step : -step;
  const Range passing = Range::makeAllowedICmpRegion(test.predicate, bound);
  if (step.isZero() || passing.isEmptySet())
    return std::nullopt;
  const bool fitsGap =
      !passing.isFullSet() && stepSize.ule(passing.getLower() - passing.getUpper());
  const bool hasFlag = test.noWrap.holdsAs(isSigned) &&
                       getExactStep(step, test.noWrap, isSigned).isAllPositive() == isRising;
  return fitsGap || hasFlag ? std::optional(stepSize) : std::nullopt;
}

std::optional<SymbolicCount> buildRelationalCount(const ExitTest& test, const APInt& step,
                                                  const CountDerivation& derivation,
                                                  const Expression* start, const Expression* bound,
                                                  Evolution& evolution) {
  const std::optional<APInt> stepSize = findStepSize(test, step, derivation.bound);
  if (!stepSize)
    return std::nullopt;
  ExpressionPool& pool = evolution.pool();
  const unsigned bitWidth = step.getBitWidth();
  const bool isSigned = ICmpInst::isSigned(test.predicate);
  const bool isRising = isUpperLimit(test.predicate);
  // The test is `low < high` or `low <= high`.
  const Expression* low = isRising ? start : bound;
  const Expression* high = isRising ? bound : start;
  if (ICmpInst::isNonStrictPredicate(test.predicate)) {
    const Expression* one = pool.getConstant(APInt(bitWidth, 1));
    const APInt minimum = isSigned ? APInt::getSignedMinValue(bitWidth) : APInt::getZero(bitWidth);
    if (!(isRising ? derivation.start : derivation.bound).contains(minimum))
      low = pool.getDifference(low, one);
    else if (!(isRising ? derivation.bound : derivation.start).contains(minimum - 1))
      high = pool.getSum({high, one});
    else
      return std::nullopt;
  }

  const Expression* difference = pool.getDifference(high, low);
  const Expression* distance = difference;
  if (!evolution.getUnguardedRange(low).icmp(isSigned ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE,
                                             evolution.getUnguardedRange(high)))
    distance = isRising
                   ? pool.getDifference(
                         pool.getExtremum(isSigned ? SignedMax : UnsignedMax, {low, high}), low)
                   : pool.getDifference(
                         high, pool.getExtremum(isSigned ? SignedMin : UnsignedMin, {low, high}));
  const Expression* exact = buildCeilingQuotient(distance, *stepSize, evolution);
  const bool hasCancellation = !low->getConstant() && !high->getConstant() &&
                               difference->nodeCount < low->nodeCount + high->nodeCount;
  return SymbolicCount{
      exact, hasCancellation ? buildCeilingQuotient(difference, *stepSize, evolution) : exact};
}

} // namespace

std::optional<SymbolicCount> buildSymbolicCount(const ExitTest& test,
                                                const CountDerivation& derivation,
                                                const Expression* start, const Expression* bound,
                                                Evolution& evolution) {
  const APInt* step = test.step->getConstant();
  if (!step || test.predicate == ICmpInst::ICMP_EQ)
    return std::nullopt;
  if (test.predicate != ICmpInst::ICMP_NE)
    return buildRelationalCount(test, *step, derivation, start, bound, evolution);

  if (!step->abs().isPowerOf2() || test.distanceZeroCount < step->countr_zero())
    return std::nullopt;
  ExpressionPool& pool = evolution.pool();
  const Expression* distance =
      step->isNegative() ? pool.getDifference(start, bound) : pool.getDifference(bound, start);
  const Expression* count = pool.getQuotient(distance, pool.getConstant(step->abs()));
  return SymbolicCount{count, count};
}

} // namespace passlab::ranges
