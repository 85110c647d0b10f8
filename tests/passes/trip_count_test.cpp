// Trip counts and no-wrap facts against execution, on every argument of loops over small integers.
#include "engine/passes/ranges/ranges.h"
#include "engine/passes/ranges/spelling.h"
#include "tests/support/interpreter.h"
#include "tests/support/random_loops.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace passlab::ranges {
namespace {

using test::integerPredicates;
using test::wrapFlags;

/// Runs the function `@f` on all arguments, and checks every range against what it observed.
class LoopChecker {
public:
  /// With `expectsExactCount`, a loop that returns must give `%trips` no value that it never had.
  void check(const std::string& text, unsigned maxBranchCount, bool expectsExactCount = false) {
    llvm::SMDiagnostic error;
    const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(
        "target datalayout = \"p:8:8\"\ndeclare void @use(...)\n" + text, error, context_);
    ASSERT_TRUE(module) << error.getMessage().str() << "\n" << text;
    llvm::Function& function = *module->getFunction("f");
    ASSERT_FALSE(llvm::verifyFunction(function, &llvm::errs())) << text;
    const test::ObservedRuns runs = test::observeAllRuns(function, maxBranchCount);
    Ranges ranges(function);
    for (const auto& [value, useBlock, numbers] : runs.observations) {
      const Range range = *(useBlock ? ranges.get(value, useBlock) : ranges.get(value));
      const std::bitset<256> claimed = getMembers(range);
      ASSERT_TRUE((numbers & ~claimed).none())
          << value->getName().str() << " in "
          << (useBlock ? useBlock->getName().str() : "its block") << " leaves " << inWords(range)
          << "\n"
          << text;
      if (value->getName() != "trips" || useBlock)
        continue;
      boundedCount += !range.isFullSet();
      if (expectsExactCount && runs.allReturned) {
        ASSERT_EQ(claimed.count(), numbers.count()) << text;
      }
    }
  }

  /// The number of checked loops whose `%trips` has a bound.
  unsigned boundedCount = 0;

private:
  static std::bitset<256> getMembers(const Range& range) {
    const unsigned size = 1U << range.getBitWidth();
    const std::bitset<256> all = ~std::bitset<256>() >> (256 - size);
    if (range.isFullSet() || range.isEmptySet())
      return range.isFullSet() ? all : 0;
    const std::size_t lower = range.getLower().getZExtValue();
    const std::bitset<256> fromZero =
        all >> (size - (range.getUpper() - range.getLower()).getZExtValue());
    return (fromZero << lower | fromZero >> (size - lower)) & all;
  }

  llvm::LLVMContext context_;
};

/// A counter and its test. Each operand is a number or the name of an argument.
struct Counter {
  std::string formatPhi(const std::string& name) const {
    return std::format("%{0} = phi i{1} [{2}, %entry], [%{0}.next, %latch]\n", name, bitWidth,
                       start);
  }
  /// Defines `%NAME.holds`.
  std::string formatTest(const std::string& name) const {
    return std::format(
        "%{0}.next = {2} {3} i{1} %{0}, {4}\n%{0}.holds = icmp {5} i{1} %{0}{6}, {7}\n", name,
        bitWidth, opcode, flags, step, predicate, testsNext ? ".next" : "", bound);
  }

  unsigned bitWidth = 1;
  std::string start, step, bound;
  std::string_view opcode, flags, predicate;
  bool testsNext = false;
};

/// `%trips` counts the back edges. `body` follows the phis and ends in branches to latch and exit.
std::string formatLoop(const std::string& parameters, bool mustProgress, const std::string& phis,
                       const std::string& body) {
  return std::format(R"(define void @f({}) {} {{
entry:
  br label %header
header:
  %trips = phi i8 [0, %entry], [%trips.next, %latch]
{}{}
latch:
  %trips.next = add i8 %trips, 1
  br label %header
exit:
  call void (...) @use(i8 %trips)
  ret void
}})",
                     parameters, mustProgress ? "mustprogress" : "", phis, body);
}

/// Every number of that width, and then the argument `name`.
std::vector<std::string> listOperands(unsigned bitWidth, const std::string& name) {
  std::vector<std::string> operands;
  operands.reserve((1U << bitWidth) + 1);
  for (unsigned number = 0; number < 1U << bitWidth; ++number)
    operands.push_back(std::to_string(number));
  operands.push_back(name);
  return operands;
}

void checkSingleCounter(LoopChecker& checker, const Counter& counter, bool mustProgress) {
  std::vector<std::string> parameters;
  for (const std::string& operand : {counter.start, counter.step, counter.bound})
    if (operand.starts_with('%'))
      parameters.push_back(std::format("i{} {}", counter.bitWidth, operand));
  checker.check(formatLoop(llvm::join(parameters, ", "), mustProgress, counter.formatPhi("i"),
                           counter.formatTest("i") + "br i1 %i.holds, label %latch, label %exit"),
                (1U << counter.bitWidth) + 3, parameters.empty());
}

/// The parameters are the bit width and the predicate.
class SingleCounter : public testing::TestWithParam<std::tuple<unsigned, std::string_view>> {};

// Up to 2 bits both values of `mustprogress` run with every case; at 3 bits they alternate.
TEST_P(SingleCounter, EveryStartStepBoundAndFlag) {
  const auto [bitWidth, predicate] = GetParam();
  LoopChecker checker;
  unsigned caseCount = 0;
  for (const auto& [start, step, bound] : std::views::cartesian_product(
           listOperands(bitWidth, "%start"), listOperands(bitWidth, "%step"),
           listOperands(bitWidth, "%bound")))
    for (unsigned variant = 0; variant < 16; ++variant) {
      const Counter counter{
          bitWidth,  start,       step, bound, variant & 4 ? "sub" : "add", wrapFlags[variant & 3],
          predicate, variant >= 8};
      const bool mustProgress = ++caseCount / 17 % 2;
      checkSingleCounter(checker, counter, mustProgress);
      if (bitWidth < 3)
        checkSingleCounter(checker, counter, !mustProgress);
      if (HasFailure())
        return;
    }
  EXPECT_GT(checker.boundedCount, caseCount / 2);
}

INSTANTIATE_TEST_SUITE_P(TripCounts, SingleCounter,
                         testing::Combine(testing::Values(1U, 2U, 3U),
                                          testing::ValuesIn(integerPredicates)));

/// The ways in which `%i.holds` and `%j.holds` decide whether the loop continues.
constexpr std::array exitShapes{
    "%c = and i1 %i.holds, %j.holds\nbr i1 %c, label %latch, label %exit",
    "%c = and i1 %i.holds, %j.holds\nbr i1 %c, label %exit, label %latch",
    "%c = or i1 %i.holds, %j.holds\nbr i1 %c, label %latch, label %exit",
    "%c = or i1 %i.holds, %j.holds\nbr i1 %c, label %exit, label %latch",
    "%c = select i1 %i.holds, i1 %j.holds, i1 false\nbr i1 %c, label %latch, label %exit",
    "%c = select i1 %i.holds, i1 %j.holds, i1 false\nbr i1 %c, label %exit, label %latch",
    "%c = select i1 %i.holds, i1 true, i1 %j.holds\nbr i1 %c, label %latch, label %exit",
    "%c = select i1 %i.holds, i1 true, i1 %j.holds\nbr i1 %c, label %exit, label %latch",
    // Two exits in a row, and an exit that only some iterations reach.
    "br i1 %i.holds, label %more, label %exit\nmore: br i1 %j.holds, label %latch, label %exit",
    "br i1 %i.holds, label %more, label %latch\nmore: br i1 %j.holds, label %latch, label %exit",
    // Clang's `&&`.
    "br i1 %i.holds, label %more, label %join\nmore: br label %join\n"
    "join: %c = phi i1 [false, %header], [%j.holds, %more]\nbr i1 %c, label %latch, label %exit",
    // Only j is tested, so i may become poison.
    "br i1 %j.holds, label %latch, label %exit"};

/// The parameter is the bit width.
class TwoCounters : public testing::TestWithParam<unsigned> {};

// In a third of the cases j is a twin of i, and in a third i is compared with j.
TEST_P(TwoCounters, EveryPredicateFlagAndExitShape) {
  const unsigned bitWidth = GetParam();
  test::forEachSeed(1, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    const auto pickOperand = [&] {
      return random() % 6 == 0 ? "%n" : std::to_string(random() % (1U << bitWidth));
    };
    const auto pickCounter = [&](std::string_view predicate, std::string_view flags) {
      return Counter{bitWidth,
                     pickOperand(),
                     random() % 2 ? "1" : pickOperand(),
                     pickOperand(),
                     random() % 2 ? "sub" : "add",
                     flags,
                     predicate,
                     random() % 2 == 0};
    };
    LoopChecker checker;
    for (const auto& [shape, iPredicate, jPredicate, iFlags, jFlags] :
         std::views::cartesian_product(exitShapes, integerPredicates, integerPredicates, wrapFlags,
                                       wrapFlags)) {
      Counter i = pickCounter(iPredicate, iFlags);
      Counter j = pickCounter(jPredicate, jFlags);
      if (const unsigned relation = random() % 3; relation == 0)
        std::tie(j.start, j.step, j.opcode) = std::tie(i.start, i.step, i.opcode);
      else if (relation == 1)
        i.bound = "%j";
      checker.check(formatLoop(std::format("i{} %n", bitWidth), random() % 2,
                               i.formatPhi("i") + j.formatPhi("j"),
                               i.formatTest("i") + j.formatTest("j") + shape),
                    (2U << bitWidth) + 6);
      if (HasFailure())
        return;
    }
    EXPECT_GT(checker.boundedCount, 5000U);
  });
}

INSTANTIATE_TEST_SUITE_P(TripCounts, TwoCounters, testing::Values(1U, 2U, 3U, 4U));

TEST(TripCounts, RandomNestsWithCastsPointersAndExitValues) {
  test::forEachSeed(1, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    LoopChecker checker;
    for (unsigned round = 0; round < 2000 && !HasFailure(); ++round)
      checker.check(test::generateSmallLoops(random), 150);
    EXPECT_GT(checker.boundedCount, 500U);
  });
}

} // namespace
} // namespace passlab::ranges
