// Computes one term's range from those of its inputs.
#pragma once

#include "engine/passes/ranges/terms.h"

namespace passlab::ranges {

class Narrator;

/// Loops with a larger count are neither enumerated nor followed trip by trip.
constexpr std::uint64_t mostTrips = 4096;

/// The work of one operation on ranges: 1 up to 128 bits, and then quadratic like a multiplication.
inline std::uint64_t getOperationCost(unsigned bitWidth) {
  const std::uint64_t units = llvm::divideCeil(bitWidth, 128);
  return units * units;
}

/// The work that a function may spend, which grows in step with its size. It is shared out
/// beforehand, so that what one question gets does not depend on those before it.
struct Budget {
  Budget(std::size_t instructions, std::size_t loops)
      : perEnumeration(256 + 64 * mostTrips / instructions),
        perLoop((16 * mostTrips + 64 * instructions) / std::max<std::size_t>(loops, 1)) {}

  /// In iterations, weighted by `getOperationCost`.
  std::uint64_t perEnumeration;
  /// In terms evaluated, those of inner loops included, weighted by `getOperationCost`.
  std::uint64_t perLoop;
};

/// How a value's range came about. Each stage intersects the one before with something more.
struct Stages {
  Range byInstruction;
  Range withFormula;
  Range withMultiples;
};

/// The rule that answered for a recurrence.
enum class RecurrenceRule : std::uint8_t { NoCount, Affine, Enumerated, Binomial, OverBudget };

/// One range for each phi of an iteration.
using PhiRanges = llvm::SmallVector<Range, 4>;

class Evaluator {
public:
  Evaluator(const ControlFlow& flow, Budget budget) : flow_(flow), budget_(budget) {}

  /// Sets the term's range. There is no narrator when nothing is recorded, nor during a trip.
  void evaluate(Term& term, Narrator* narrator);

private:
  void evaluateValue(Term& term, Narrator* narrator);
  void evaluateRecurrence(Term& term, Narrator* narrator);
  void evaluateExitTest(Term& term, Narrator* narrator);

  void spend(std::uint64_t work) { workLeft_ -= std::min(workLeft_, work); }

  // In iteration.cpp.
  void iterate(Term& term, Narrator* narrator);
  std::optional<PhiRanges> followTrips(const Term& term, const PhiRanges& entries,
                                       const PhiRanges& bounds, Narrator* narrator);
  PhiRanges widenUntilStable(const Term& term, const PhiRanges& entries, const PhiRanges& bounds,
                             Narrator* narrator);
  PhiRanges makeTrip(const Iteration& iteration, const PhiRanges& before, const PhiRanges& bounds);

  const ControlFlow& flow_;
  Budget budget_;
  /// What the outermost iteration under way has left, and whether it is widening.
  std::uint64_t workLeft_ = 0;
  bool widening_ = false;
  bool iterating_ = false;
  /// Whether a loop inside it had to be widened for want of work.
  bool innerOverBudget_ = false;
};

} // namespace passlab::ranges
