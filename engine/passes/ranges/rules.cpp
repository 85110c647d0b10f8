#include "engine/passes/ranges/rules.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Instruction.h>

namespace passlab::ranges {
namespace {

using llvm::APInt;

Range combineTwo(ExpressionKind kind, const Range& left, const Range& right) {
  const Range zero(APInt::getZero(left.getBitWidth()));
  switch (kind) {
  case ExpressionKind::Add:
    return left.add(right);
  case ExpressionKind::Multiply:
    return left.multiply(right);
  case ExpressionKind::UnsignedDivide:
    return left.udiv(right);
  case ExpressionKind::UnsignedMax:
    return left.umax(right);
  case ExpressionKind::SignedMax:
    return left.smax(right);
  case ExpressionKind::UnsignedMin:
    return left.umin(right);
  case ExpressionKind::SignedMin:
    return left.smin(right);
  case ExpressionKind::SequentialUnsignedMin:
    // After a zero the right operand is not looked at, so it may be poison.
    return right.isEmptySet() ? left.intersectWith(zero) : left.umin(right);
  default:
    return Range::getFull(left.getBitWidth());
  }
}

/// From 0..count times `down` below zero to 0..count times `up` above it. Every overflow is
/// noticed, and means that the span covers the type.
Range span(const APInt& down, const APInt& up, const APInt& count) {
  const unsigned bits = up.getBitWidth();
  if (down.isZero() && up.isZero())
    return {up};
  if (count.getActiveBits() > bits)
    return Range::getFull(bits);
  const APInt times = count.zextOrTrunc(bits);
  std::array<bool, 3> overflows{};
  const APInt below = down.umul_ov(times, overflows[0]);
  const APInt above = up.umul_ov(times, overflows[1]);
  std::ignore = below.uadd_ov(above, overflows[2]);
  return llvm::is_contained(overflows, true) ? Range::getFull(bits) : between(-below, above);
}

/// Every product of a step and a number in 0..count.
Range offsets(const Range& step, const APInt& count) {
  const APInt zero = APInt::getZero(step.getBitWidth());
  // A step that is always poison still leaves the start defined.
  if (step.isEmptySet())
    return {zero};
  const Range asSigned = span(-llvm::APIntOps::smin(step.getSignedMin(), zero),
                              llvm::APIntOps::smax(step.getSignedMax(), zero), count);
  return step.isSignWrappedSet() ? asSigned.intersectWith(span(zero, step.getUnsignedMax(), count))
                                 : asSigned;
}

} // namespace

bool isCountSmaller(const APInt& left, const APInt& right) {
  return llvm::APSInt::compareValues(llvm::APSInt(left), llvm::APSInt(right)) < 0;
}

Range getExactRange(const Range& range, bool isSigned) {
  const unsigned bitWidth = range.getBitWidth() + 3;
  return isSigned ? range.signExtend(bitWidth) : range.zeroExtend(bitWidth);
}

Range getExactStep(const Range& step, NoWrap noWrap, bool isSigned) {
  return noWrap.isSubtraction ? negate(getExactRange(negate(step), isSigned))
                              : getExactRange(step, isSigned);
}

Range findExtensionPreimage(const Range& range, unsigned bitWidth, bool isSigned) {
  const Range extended = Range::getFull(bitWidth).castOp(
      isSigned ? llvm::Instruction::SExt : llvm::Instruction::ZExt, range.getBitWidth());
  // Removing the complement keeps the gap that `c != 0` makes in the middle of a signed char.
  const Range complement = range.inverse();
  return extended.contains(complement) ? complement.truncate(bitWidth).inverse()
                                       : range.intersectWith(extended).truncate(bitWidth);
}

Range combine(ExpressionKind kind, llvm::ArrayRef<Range> operands, unsigned bits) {
  switch (kind) {
  case ExpressionKind::Truncate:
    return operands[0].truncate(bits);
  case ExpressionKind::ZeroExtend:
    return operands[0].zeroExtend(bits);
  case ExpressionKind::SignExtend:
    return operands[0].signExtend(bits);
  case ExpressionKind::Opaque:
  case ExpressionKind::VectorScale:
  case ExpressionKind::Address:
    return Range::getFull(bits);
  default:
    break;
  }
  Range result = operands[0];
  for (const Range& operand : operands.drop_front())
    result = combineTwo(kind, result, operand);
  return result;
}

unsigned combineTrailingZeros(const Expression& expression, llvm::ArrayRef<unsigned> operands) {
  if (const APInt* number = expression.getConstant())
    return number->countr_zero();
  if (operands.empty() || expression.kind == ExpressionKind::UnsignedDivide)
    return 0;
  const bool isProduct = expression.kind == ExpressionKind::Multiply;
  return std::min(isProduct ? llvm::sum_of(operands) : std::ranges::min(operands),
                  expression.bitWidth);
}

APInt getNextBinomial(const APInt& previous, const APInt& n, unsigned k) {
  if (n.ult(k))
    return APInt::getZero(1);
  const unsigned bits = previous.getActiveBits() + n.getActiveBits() + 1;
  return (previous.zextOrTrunc(bits) * (n.zextOrTrunc(bits) - (k - 1))).udiv(k);
}

Range sumOfTerms(llvm::ArrayRef<Range> operands, const APInt& count) {
  Range sum = operands[0];
  // C(k, order) never falls as k rises, so it lies in 0..C(count, order).
  APInt coefficient = count;
  for (unsigned order = 1; order < operands.size(); ++order) {
    if (order > 1)
      coefficient = getNextBinomial(coefficient, count, order);
    sum = sum.add(offsets(operands[order], coefficient));
  }
  return sum;
}

Range everyIteration(llvm::ArrayRef<Range> operands, std::uint64_t count) {
  llvm::SmallVector<APInt, 4> values;
  for (const Range& operand : operands)
    values.push_back(operand.getLower());
  Hull hull(values.front());
  for (std::uint64_t iteration = 0; iteration < count; ++iteration) {
    for (std::size_t order = 0; order + 1 < values.size(); ++order)
      values[order] += values[order + 1];
    hull.include(values.front());
  }
  return hull.range();
}

Range withoutWrapping(llvm::ArrayRef<Range> operands, NoWrap noWrap) {
  const Range& start = operands[0];
  const unsigned bits = start.getBitWidth();
  if (start.isEmptySet())
    return start;
  Range result = Range::getFull(bits);
  if (noWrap.asUnsigned)
    result = noWrap.isSubtraction ? between(APInt::getZero(bits), start.getUnsignedMax())
                                  : between(start.getUnsignedMin(), APInt::getMaxValue(bits));
  if (!noWrap.asSigned || operands.size() != 2)
    return result;
  const Range step = getExactStep(ignoreEmpty(operands[1]), noWrap, true);
  if (step.isAllNonNegative())
    return result.intersectWith(between(start.getSignedMin(), APInt::getSignedMaxValue(bits)));
  if (step.getSignedMax().isNonPositive())
    return result.intersectWith(between(APInt::getSignedMinValue(bits), start.getSignedMax()));
  return result;
}

Range widen(const Range& before, const Range& grown) {
  const unsigned bits = grown.getBitWidth();
  if (before.isEmptySet())
    return grown;
  if (grown.isSignWrappedSet()) {
    const APInt low = grown.getUnsignedMin();
    const APInt high = grown.getUnsignedMax();
    return between(low.ult(before.getUnsignedMin()) ? APInt::getZero(bits) : low,
                   high.ugt(before.getUnsignedMax()) ? APInt::getMaxValue(bits) : high);
  }
  APInt low = grown.getSignedMin();
  APInt high = grown.getSignedMax();
  // What falls often stops at zero, so that is tried first.
  if (low.slt(before.getSignedMin()))
    low = low.isNegative() ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  if (high.sgt(before.getSignedMax()))
    high = APInt::getSignedMaxValue(bits);
  return between(low, high);
}

Range keepMultiples(const Range& range, unsigned zeros) {
  const unsigned bits = range.getBitWidth();
  if (zeros == 0 || range.isEmptySet())
    return range;
  const APInt mask = APInt::getBitsSetFrom(bits, std::min(zeros, bits));
  if (range.isFullSet())
    return between(APInt::getSignedMinValue(bits) & mask, APInt::getSignedMaxValue(bits) & mask);
  const APInt low = (range.getLower() + ~mask) & mask;
  return range.contains(low) ? between(low, (range.getUpper() - 1) & mask) : Range::getEmpty(bits);
}

} // namespace passlab::ranges
