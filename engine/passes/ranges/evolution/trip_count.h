// Derives from one exit test the maximum number of times that a loop takes a back edge.
//
// Every back edge needs the test to hold, so the count is the number of iterations on which it can
// hold in a row. All arithmetic is exact: it is done in integers wider than the counter.
#pragma once

#include "engine/passes/ranges/evolution/expression.h"
#include "engine/passes/ranges/evolution/slice.h"

namespace passlab::ranges {

/// Whether `predicate` is `<` or `<=`, signed or unsigned.
inline bool isUpperLimit(llvm::CmpInst::Predicate predicate) {
  return llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isLE(predicate);
}

enum class BoundKind : std::uint8_t {
  Invariant,
  /// A recurrence whose step has been subtracted from the counter's, so that only its start counts.
  Recurrence,
  Varying,
};

/// Control reaches a back edge only if `counter` stands in `predicate` to `bound`.
struct ExitTest {
  /// Whether `counter` is an affine recurrence. If not, the test is simulated.
  bool isAffine() const { return step != nullptr; }

  const llvm::Instruction* branch = nullptr;
  llvm::Value* counter = nullptr;
  llvm::CmpInst::Predicate predicate = llvm::CmpInst::ICMP_EQ;
  llvm::Value* bound = nullptr;
  Slice slice;

  // The remaining members describe an affine test.
  const Expression* recurrence = nullptr;
  /// That of `recurrence`, unless the bound is a recurrence too.
  const Expression* step = nullptr;
  NoWrap noWrap;
  /// Whether the run is undefined as soon as an iteration begins with `counter` as poison.
  bool isCounterDefined = false;
  BoundKind boundKind = BoundKind::Varying;
  /// Set if `counter` is this extension of a narrower recurrence, which `recurrence` then is.
  std::optional<ExpressionKind> extension;
  /// The number of low bits in which the counter's start and an invariant bound agree.
  unsigned distanceZeroCount = 0;
};

enum class CountRule : std::uint8_t {
  /// The test is false on iteration 0.
  FailsAtOnce,
  /// The counter cannot jump over the values for which the test fails.
  LeavesRange,
  /// The test is `!=`, and a whole number of steps reaches the bound.
  ReachesBound,
  /// The test fails, or else the counter overflows, which makes the run undefined.
  NoSignedWrap,
  NoUnsignedWrap,
  /// Following the iterations on ranges reaches one on which the test is false.
  Simulated,
  /// The same, but on that iteration the test has no defined value.
  SimulatedToPoison,
};

struct TripCount {
  bool assumesNoOverflow() const {
    return rule == CountRule::NoSignedWrap || rule == CountRule::NoUnsignedWrap ||
           rule == CountRule::SimulatedToPoison;
  }

  /// Unsigned, at a width of its own.
  llvm::APInt maximum;
  CountRule rule = CountRule::FailsAtOnce;
  /// Whether the test holds exactly that often in a defined run, unless another exit comes first.
  bool isExact = false;
};

/// A count with the facts that it follows from.
struct CountDerivation {
  /// The counter on iteration 0.
  Range start;
  /// The bound on every iteration; for `BoundKind::Recurrence`, on iteration 0.
  Range bound;
  std::optional<TripCount> count;
  /// The values of `ExitTest::recurrence` for which the test can hold, if that is known.
  std::optional<Range> passing;
  /// The number of iterations on which the slice was evaluated.
  unsigned evaluationCount = 1;
};

/// `inputRanges` is parallel to `test.slice.inputs`. `step` is given for an affine test.
CountDerivation deriveTripCount(const ExitTest& test, llvm::ArrayRef<Range> inputRanges,
                                const std::optional<Range>& step);

} // namespace passlab::ranges
