// The arithmetic of ranges, apart from any program.
//
// A range is an interval on the circle of a type's values, so it may wrap. It covers every value
// that is not poison: full means that nothing is known, and empty that no defined value occurs.
#pragma once

#include "engine/passes/ranges/evolution/expression.h"

#include <llvm/IR/ConstantRange.h>

namespace passlab::ranges {

using Range = llvm::ConstantRange;

/// Under which readings a recurrence does not wrap: it is poison from the first iteration on which
/// adding its step would overflow.
struct NoWrap {
  bool holdsAs(bool isSigned) const { return isSigned ? asSigned : asUnsigned; }
  NoWrap intersectWith(const NoWrap& other) const {
    return {asUnsigned && other.asUnsigned, asSigned && other.asSigned, isSubtraction};
  }

  bool asUnsigned = false;
  bool asSigned = false;
  /// Whether the flags are those of subtracting the negated step. `sub nuw x, 1` and `add nuw x,
  /// -1` have the same step, and overflow for different x.
  bool isSubtraction = false;
};

/// Both ends are included.
inline Range between(const llvm::APInt& low, const llvm::APInt& high) {
  return Range::getNonEmpty(low, high + 1);
}

inline Range negate(const Range& range) {
  return Range(llvm::APInt::getZero(range.getBitWidth())).sub(range);
}

inline bool isWrappedAs(const Range& range, bool isSigned) {
  return isSigned ? range.isSignWrappedSet() : range.isWrappedSet();
}

/// For the range of an expression. That may mention poison which the program never used, as in no
/// steps times a poison step, so its being empty proves nothing.
inline Range ignoreEmpty(const Range& range) {
  return range.isEmptySet() ? Range::getFull(range.getBitWidth()) : range;
}

/// Compares unsigned numbers of any two widths.
bool isCountSmaller(const llvm::APInt& left, const llvm::APInt& right);

/// The numbers that `range` stands for under one reading, as signed numbers of a wider type in
/// which the sum or difference of two of them does not overflow.
Range getExactRange(const Range& range, bool isSigned);
/// The same for the amount by which a recurrence with these flags changes.
Range getExactStep(const Range& step, NoWrap noWrap, bool isSigned);

/// The values of `bitWidth` bits whose extension lies in `range`.
Range findExtensionPreimage(const Range& range, unsigned bitWidth, bool isSigned);

/// Covers some numbers, under whichever reading makes the smaller range.
class Hull {
public:
  explicit Hull(const llvm::APInt& first)
      : signedLow_(first), signedHigh_(first), unsignedLow_(first), unsignedHigh_(first) {}

  void include(const llvm::APInt& number) {
    signedLow_ = llvm::APIntOps::smin(signedLow_, number);
    signedHigh_ = llvm::APIntOps::smax(signedHigh_, number);
    unsignedLow_ = llvm::APIntOps::umin(unsignedLow_, number);
    unsignedHigh_ = llvm::APIntOps::umax(unsignedHigh_, number);
  }
  Range range() const {
    return between(signedLow_, signedHigh_).intersectWith(between(unsignedLow_, unsignedHigh_));
  }

private:
  llvm::APInt signedLow_;
  llvm::APInt signedHigh_;
  llvm::APInt unsignedLow_;
  llvm::APInt unsignedHigh_;
};

/// Any kind of expression but a constant or a recurrence.
Range combine(ExpressionKind kind, llvm::ArrayRef<Range> operands, unsigned bits);
/// The number of low bits that are always zero, given that number for each operand.
unsigned combineTrailingZeros(const Expression& expression, llvm::ArrayRef<unsigned> operands);

// A recurrence {a, +, b, +, c} is a + b × C(k, 1) + c × C(k, 2) on iteration k, for k in 0..count.
// The count has a width of its own, and is never cut to that of the operands.

/// C(n, k) from `previous`, which is C(n, k - 1), as wide as it needs to be.
llvm::APInt getNextBinomial(const llvm::APInt& previous, const llvm::APInt& n, unsigned k);
/// Adds each operand times the range of its binomial coefficient. For an affine recurrence that
/// is the start plus 0..count steps.
Range sumOfTerms(llvm::ArrayRef<Range> operands, const llvm::APInt& count);
/// Visits every iteration, since an extreme may lie in the middle. Each operand is one value.
Range everyIteration(llvm::ArrayRef<Range> operands, std::uint64_t count);
/// What follows without a count: a recurrence that does not wrap stays on one side of its start.
Range withoutWrapping(llvm::ArrayRef<Range> operands, NoWrap noWrap);

/// Covers `grown`, with each bound that has moved since `before` sent as far as it can go.
Range widen(const Range& before, const Range& grown);

/// Moves both ends inwards to the nearest value whose lowest `zeros` bits are zero.
Range keepMultiples(const Range& range, unsigned zeros);

} // namespace passlab::ranges
