// An exit test is a comparison that holds whenever control reaches a back edge:
//
//   1. Take each exiting block that dominates all latches.
//   2. Take each comparison that its edge into the loop implies. `a && b` implies both operands.
//      `a || b` implies neither, since the loop continues while only one of them holds.
//   3. If a side is an affine recurrence, it is the counter. Otherwise try simulating the test.
//
// The loop's count is the least of the tests' counts.
#include "engine/passes/ranges/evolution/exit_tests.h"

#include "engine/passes/ranges/evolution/evolution.h"
#include "engine/passes/ranges/evolution/symbolic_count.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

namespace passlab::ranges {
namespace {

using llvm::APInt;
using llvm::ICmpInst;

/// Further tests of one loop are ignored.
constexpr std::size_t maxTestCount = 16;
constexpr unsigned maxSimulatedBitWidth = 128;

/// The blocks of `loop` that every iteration passes before a back edge, starting with the header.
llvm::SmallVector<Block> findLatchDominators(const llvm::Loop& loop, const ControlFlow& flow) {
  Block last = nullptr;
  for (Block latch : llvm::predecessors(loop.getHeader()))
    if (loop.contains(latch))
      last = last ? flow.dominators().findNearestCommonDominator(last, latch) : latch;
  llvm::SmallVector<Block> blocks{last};
  while (blocks.back() != loop.getHeader())
    blocks.push_back(flow.dominators().getNode(blocks.back())->getIDom()->getBlock());
  std::ranges::reverse(blocks);
  return blocks;
}

/// Whether each iteration computes `value`, and has undefined behaviour if it is poison.
bool isDefinedOnEveryIteration(const llvm::Value* value, const llvm::Loop& loop) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  const llvm::BasicBlock* header = loop.getHeader();
  return instruction && instruction->getParent() == header &&
         llvm::isGuaranteedToTransferExecutionToSuccessor(header->begin(),
                                                          instruction->getIterator()) &&
         llvm::programUndefinedIfPoison(instruction);
}

unsigned countTrailingZeros(const Expression* expression) {
  return combineTrailingZeros(*expression,
                              llvm::map_to_vector(expression->operands, countTrailingZeros));
}

class ExitAnalyzer {
public:
  ExitAnalyzer(const llvm::Loop& loop, Evolution& evolution)
      : loop_(loop), evolution_(evolution), flow_(evolution.flow()), pool_(evolution.pool()) {}

  LoopCount analyze() {
    std::size_t exitingCount = 0;
    for (Block block : findLatchDominators(loop_, flow_))
      if (loop_.isLoopExiting(block)) {
        ++exitingCount;
        addExit(block);
      }
    if (!symbolicMaxima_.empty())
      result_.symbolicMaximum = getMinimum(symbolicMaxima_);
    if (isEveryTestExact_ && !exactCounts_.empty() &&
        std::cmp_equal(exitingCount, llvm::count_if(loop_.blocks(), [&](Block block) {
                         return loop_.isLoopExiting(block);
                       })))
      result_.exact = getMinimum(exactCounts_);
    return std::move(result_);
  }

private:
  void addExit(Block block) {
    llvm::Instruction* terminator = block->getTerminator();
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(terminator);
        choice && loop_.contains(choice->getDefaultDest())) {
      for (const auto& label : choice->cases())
        if (!loop_.contains(label.getCaseSuccessor()))
          addComparison(
              {terminator, choice->getCondition(), ICmpInst::ICMP_NE, label.getCaseValue()});
      return;
    }
    const llvm::BranchInst* branch = findTwoWayBranch(block);
    if (!branch) {
      isEveryTestExact_ = false;
      return;
    }
    const KnownCondition continuing{branch->getCondition(), loop_.contains(branch->getSuccessor(0)),
                                    block};
    for (const KnownCondition& known : findImpliedConditions(continuing, flow_)) {
      if (const auto* comparison = llvm::dyn_cast<ICmpInst>(known.condition))
        addComparison({known.tested->getTerminator(), comparison->getOperand(0),
                       known.holds ? comparison->getPredicate() : comparison->getInversePredicate(),
                       comparison->getOperand(1)});
      else if (llvm::isa<llvm::PHINode>(known.condition) &&
               !flow_.findLoopOfHeaderPhi(known.condition))
        isEveryTestExact_ = false;
      else if (!known.isDecomposed)
        addComparison({known.tested->getTerminator(), known.condition, ICmpInst::ICMP_EQ,
                       llvm::ConstantInt::getBool(block->getContext(), known.holds)});
    }
  }

  void addComparison(const ExitTest& comparison) {
    const std::size_t exactCountsBefore = exactCounts_.size();
    if (result_.tests.size() < maxTestCount &&
        evolution_.getBitWidth(comparison.counter->getType()) != 0)
      addTests(comparison);
    isEveryTestExact_ &= exactCounts_.size() > exactCountsBefore;
  }

  /// Tries each side of the comparison as the counter.
  void addTests(const ExitTest& comparison) {
    const ExitTest swapped{comparison.branch, comparison.bound,
                           ICmpInst::getSwappedPredicate(comparison.predicate), comparison.counter};
    bool isAffine = false;
    for (ExitTest test : {comparison, swapped}) {
      if (!describeCounter(test))
        continue;
      isAffine = true;
      describeBound(test);
      const bool coversBothSides = test.boundKind == BoundKind::Recurrence;
      addAffineTest(std::move(test));
      if (coversBothSides)
        return;
    }
    if (!isAffine)
      addSimulatedTest(llvm::isa<llvm::Constant>(comparison.counter) ? swapped : comparison);
  }

  /// Returns false unless the counter is an affine recurrence or an extension of one.
  bool describeCounter(ExitTest& test) {
    const Expression* counter = evolution_.getExpression(test.counter);
    if (counter->isExtension() && test.counter->getType()->isIntegerTy()) {
      test.extension = counter->kind;
      counter = counter->operands.front();
    }
    if (!counter->isAffineIn(loop_))
      return false;
    test.recurrence = counter;
    test.step = counter->operands[1];
    if (!test.extension)
      test.noWrap = evolution_.findNoWrap(test.counter, loop_);
    test.isCounterDefined = isDefinedOnEveryIteration(test.counter, loop_);
    return true;
  }

  void describeBound(ExitTest& test) {
    const Expression* bound = evolution_.getExpression(test.bound);
    if (bound->rank < flow_.getIndex(loop_.getHeader()))
      test.boundKind = BoundKind::Invariant;
    else if (bound->isAffineIn(loop_) && !test.extension)
      subtractBoundStep(test, *bound);
  }

  /// `i < j`, with steps 1 and -1, holds as long as a counter with step 2 is below the start of j.
  void subtractBoundStep(ExitTest& test, const Expression& bound) {
    const Expression* relativeStep = pool_.getDifference(test.step, bound.operands[1]);
    NoWrap noWrap;
    if (ICmpInst::isRelational(test.predicate)) {
      // An order comparison survives the subtraction only if neither side wraps.
      const std::optional<APInt> counterStep =
          findExactStep(test.counter, test.predicate, *test.step);
      const std::optional<APInt> boundStep = findExactStep(
          test.bound, ICmpInst::getSwappedPredicate(test.predicate), *bound.operands[1]);
      if (!counterStep || !boundStep)
        return;
      const APInt difference = *counterStep - *boundStep;
      const bool isSigned = ICmpInst::isSigned(test.predicate);
      noWrap = {!isSigned, isSigned, difference.isNegative()};
      if (getExactStep(*relativeStep->getConstant(), noWrap, isSigned) != difference)
        return;
    }
    test.step = relativeStep;
    test.noWrap = noWrap;
    test.isCounterDefined = false;
    test.boundKind = BoundKind::Recurrence;
  }

  /// The constant step of `value` if that moves towards failing `predicate` and cannot wrap.
  std::optional<APInt> findExactStep(llvm::Value* value, ICmpInst::Predicate predicate,
                                     const Expression& step) {
    const APInt* constant = step.getConstant();
    if (!constant)
      return std::nullopt;
    const bool isSigned = ICmpInst::isSigned(predicate);
    const bool mustRise = isUpperLimit(predicate);
    NoWrap noWrap = evolution_.findNoWrap(value, loop_);
    // What is strictly below another value is not the type's maximum, so it has room for one more.
    if (ICmpInst::isStrictPredicate(predicate) && constant->getBitWidth() > 1 &&
        (mustRise ? constant->isOne() : constant->isAllOnes()))
      noWrap = {true, true, !mustRise};
    APInt exactStep = getExactStep(*constant, noWrap, isSigned).getLower();
    if (!noWrap.holdsAs(isSigned) || exactStep.isNegative() == mustRise)
      return std::nullopt;
    return exactStep;
  }

  CountDerivation deriveUnguardedCount(const ExitTest& test) {
    llvm::SmallVector<Range, 2> inputRanges;
    for (llvm::Value* input : test.slice.inputs)
      inputRanges.push_back(evolution_.getUnguardedRange(evolution_.getExpression(input)));
    CountDerivation derivation = deriveTripCount(
        test, inputRanges,
        test.step ? std::optional(evolution_.getUnguardedRange(test.step)) : std::nullopt);
    if (derivation.count) {
      limitMaximum(derivation.count->maximum);
      if (derivation.count->isExact)
        exactCounts_.push_back(pool_.getConstant(derivation.count->maximum));
    }
    return derivation;
  }

  void addAffineTest(ExitTest test) {
    test.slice = buildSlice({test.counter, test.bound}, loop_, flow_, SliceExtent::OneIteration);
    const Expression* start = nullptr;
    const Expression* bound = nullptr;
    if (test.boundKind != BoundKind::Varying && !test.extension) {
      start = evolution_.getExpression(test.counter)->operands[0];
      bound = evolution_.getExpression(test.bound);
      if (test.boundKind == BoundKind::Recurrence)
        bound = bound->operands[0];
      test.distanceZeroCount = countTrailingZeros(pool_.getDifference(bound, start));
    }
    const CountDerivation derivation = deriveUnguardedCount(test);
    // A counter that jumps over the failing values may land on one after wrapping.
    const bool isExact = derivation.count && derivation.count->isExact;
    if (!isExact && test.step->getConstant() && derivation.start.isSingleElement() &&
        derivation.bound.isSingleElement() &&
        addSimulatedTest({test.branch, test.counter, test.predicate, test.bound}))
      return;
    if (start && derivation.count && !isExact)
      if (const auto count = buildSymbolicCount(test, derivation, start, bound, evolution_)) {
        exactCounts_.push_back(count->exact);
        symbolicMaxima_.push_back(count->maximum);
        limitMaximum(evolution_.getUnguardedRange(count->maximum).getUnsignedMax());
      }
    result_.tests.push_back(std::move(test));
  }

  /// Keeps the test if it has a count, or might have one once its inputs' ranges are known.
  /// Returns whether it was kept.
  bool addSimulatedTest(ExitTest test) {
    llvm::Type* type = test.counter->getType();
    if (!type->isIntegerTy() || type->getIntegerBitWidth() > maxSimulatedBitWidth)
      return false;
    test.slice = buildSlice({test.counter, test.bound}, loop_, flow_, SliceExtent::AcrossBackEdges);
    const auto isRecurrence = [&](const Slice::HeaderPhi& header) {
      return evolution_.getExpression(header.phi)->isRecurrence();
    };
    const auto isTooWide = [](const llvm::Value* value) {
      return value->getType()->getIntegerBitWidth() > maxSimulatedBitWidth;
    };
    if (llvm::any_of(test.slice.instructions, isTooWide))
      return false;
    const bool dependsOnInputs = !test.slice.inputs.empty() && !test.slice.phis.empty() &&
                                 llvm::none_of(test.slice.phis, isRecurrence);
    if (!deriveUnguardedCount(test).count && !dependsOnInputs)
      return false;
    result_.tests.push_back(std::move(test));
    return true;
  }

  void limitMaximum(const APInt& count) {
    if (!result_.unguardedMaximum || isCountSmaller(count, *result_.unguardedMaximum))
      result_.unguardedMaximum = count;
  }

  /// A later test is not made once an earlier one fails, so its operands may be poison.
  const Expression* getMinimum(OperandList counts) {
    unsigned bitWidth = 1;
    for (const Expression* count : counts)
      bitWidth = std::max(bitWidth, count->getConstant() ? count->getConstant()->getActiveBits()
                                                         : count->bitWidth);
    for (const Expression*& count : counts)
      count = pool_.getResized(count, bitWidth);
    return pool_.getExtremum(ExpressionKind::SequentialUnsignedMin, counts);
  }

  const llvm::Loop& loop_;
  Evolution& evolution_;
  const ControlFlow& flow_;
  ExpressionPool& pool_;
  LoopCount result_;
  OperandList symbolicMaxima_;
  OperandList exactCounts_;
  bool isEveryTestExact_ = true;
};

} // namespace

LoopCount analyzeExits(const llvm::Loop& loop, Evolution& evolution) {
  return ExitAnalyzer(loop, evolution).analyze();
}

} // namespace passlab::ranges
