// Each rule against every value that it speaks of, at 4 bits.
#include "engine/passes/ranges/guards.h"
#include "engine/passes/ranges/instruction_rule.h"
#include "engine/passes/ranges/spelling.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/IR/InstIterator.h>

#include <bit>

namespace passlab::ranges {
namespace {

using llvm::APInt;

/// A set of 4-bit numbers, one bit for each.
using Set = unsigned;
/// Null stands for poison or undefined behaviour.
using Outcome = std::optional<int>;
using Operation = std::function<Outcome(int, int)>;

int asSigned(int number) {
  return number < 8 ? number : number - 16;
}

Set only(int number) {
  return 1U << (number & 15);
}

APInt nibble(int number) {
  return {4, static_cast<std::uint64_t>(number & 15)};
}

Set members(const Range& range) {
  if (range.isFullSet())
    return 0xffff;
  const unsigned low = range.getLower().getZExtValue();
  const unsigned size = (range.getUpper().getZExtValue() - low) & 15;
  return std::rotl(static_cast<std::uint16_t>((1U << size) - 1), static_cast<int>(low));
}

const std::vector<Range>& everyRange() {
  static const std::vector<Range> all = [] {
    std::vector<Range> ranges{Range::getEmpty(4), Range::getFull(4)};
    for (int low = 0; low < 16; ++low)
      for (int size = 1; size < 16; ++size)
        ranges.emplace_back(nibble(low), nibble(low + size));
    return ranges;
  }();
  return all;
}

std::vector<int> numbersIn(const Range& range) {
  std::vector<int> numbers;
  for (int number = 0; number < 16; ++number)
    if (range.contains(nibble(number)))
      numbers.push_back(number);
  return numbers;
}

/// For every pair of ranges, the rule's result holds all that the operation can give.
void expectCovers(const std::function<Range(const Range&, const Range&)>& rule,
                  const Operation& operation) {
  std::vector<std::vector<int>> rightNumbers;
  std::ranges::transform(everyRange(), std::back_inserter(rightNumbers), numbersIn);
  for (const Range& left : everyRange()) {
    Set byRight[16] = {};
    for (const int a : numbersIn(left))
      for (int b = 0; b < 16; ++b)
        if (const Outcome outcome = operation(a, b))
          byRight[b] |= only(*outcome);
    for (std::size_t place = 0; place < rightNumbers.size(); ++place) {
      Set possible = 0;
      for (const int b : rightNumbers[place])
        possible |= byRight[b];
      const Range& right = everyRange()[place];
      const Range result = rule(left, right).zextOrTrunc(4);
      if (possible & ~members(result))
        FAIL() << inWords(left) << " and " << inWords(right) << " gave " << inWords(result);
    }
  }
}

Outcome fitsSigned(int number) {
  return -8 <= number && number < 8 ? Outcome(number) : std::nullopt;
}

Outcome fitsUnsigned(int number) {
  return 0 <= number && number < 16 ? Outcome(number) : std::nullopt;
}

TEST(RangeRules, OperatorsCoverEveryResult) {
  const auto check = [](ExpressionKind kind, const Operation& operation) {
    SCOPED_TRACE(static_cast<int>(kind));
    expectCovers([&](const Range& a, const Range& b) { return combine(kind, {a, b}, 4); },
                 operation);
  };
  check(ExpressionKind::Add, std::plus());
  check(ExpressionKind::Multiply, std::multiplies());
  check(ExpressionKind::UnsignedDivide,
        [](int a, int b) { return b ? Outcome(a / b) : std::nullopt; });
  check(ExpressionKind::UnsignedMax, [](int a, int b) { return std::max(a, b); });
  check(ExpressionKind::UnsignedMin, [](int a, int b) { return std::min(a, b); });
  check(ExpressionKind::SequentialUnsignedMin, [](int a, int b) { return std::min(a, b); });
  check(ExpressionKind::SignedMax, [](int a, int b) { return std::max(asSigned(a), asSigned(b)); });
  check(ExpressionKind::SignedMin, [](int a, int b) { return std::min(asSigned(a), asSigned(b)); });
}

TEST(RangeRules, EmptyAndFullOperands) {
  const Range small = between(nibble(0), nibble(3));
  const Range full = Range::getFull(4);
  EXPECT_TRUE(combine(ExpressionKind::UnsignedDivide, {small, nibble(0)}, 4).isEmptySet());
  EXPECT_EQ(inWords(combine(ExpressionKind::UnsignedMin, {full, small}, 4)), "0..3");
  EXPECT_EQ(inWords(combine(ExpressionKind::SequentialUnsignedMin, {small, Range::getEmpty(4)}, 4)),
            "0");
  EXPECT_EQ(inWords(sumOfTerms({small, Range::getEmpty(4)}, nibble(5))), "0..3");
  EXPECT_TRUE(combine(ExpressionKind::VectorScale, {}, 4).isFullSet());
  EXPECT_TRUE(combine(ExpressionKind::Address, {}, 4).isFullSet());
}

TEST(RangeRules, CastsCoverEveryResult) {
  for (const Range& range : everyRange())
    for (const int number : numbersIn(range)) {
      ASSERT_TRUE(combine(ExpressionKind::Truncate, range, 2).contains(nibble(number).trunc(2)));
      ASSERT_TRUE(combine(ExpressionKind::ZeroExtend, range, 6).contains(nibble(number).zext(6)));
      ASSERT_TRUE(combine(ExpressionKind::SignExtend, range, 6).contains(nibble(number).sext(6)));
    }
}

TEST(RangeRules, AffineRecurrencesCoverEveryIteration) {
  for (const int count : {0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 19})
    for (const Range& step : everyRange()) {
      Set offsets = only(0);
      for (const int size : numbersIn(step))
        for (int iteration = 0; iteration <= count; ++iteration)
          offsets |= only(size * iteration);
      for (const Range& start : everyRange()) {
        const Set starts = members(start);
        Set possible = 0;
        for (int offset = 0; offset < 16; ++offset)
          if (offsets >> offset & 1)
            possible |= starts << offset | starts >> (16 - offset);
        if (possible & 0xffff & ~members(sumOfTerms({start, step}, APInt(9, count))))
          FAIL() << inWords(start) << " by " << inWords(step) << ", " << count << " times";
      }
    }
}

TEST(RangeRules, HigherRecurrencesCoverEveryIteration) {
  for (int digits = 0; digits < 1 << 16; digits += digits < 1 << 12 ? 1 : 13) {
    std::array values{digits & 15, digits >> 4 & 15, digits >> 8 & 15, digits >> 12};
    const std::array<Range, 4> operands{nibble(values[0]), nibble(values[1]), nibble(values[2]),
                                        nibble(values[3])};
    Set possible = 0;
    for (int count = 0; count < 7; ++count) {
      possible |= only(values[0]);
      ASSERT_EQ(possible & ~members(sumOfTerms(operands, APInt(3, count))), 0U) << digits;
      ASSERT_EQ(possible & ~members(everyIteration(operands, count)), 0U) << digits;
      for (int order = 0; order < 3; ++order)
        values[order] += values[order + 1];
    }
  }
}

TEST(RangeRules, FlagsCoverEveryIterationThatDoesNotWrap) {
  for (int count = 0; count < 16; count += count < 2 ? 1 : 6) {
    expectCovers(
        [](const Range& a, const Range& b) { return withoutWrapping({a, b}, {true, false}); },
        [&](int start, int step) { return fitsUnsigned(start + count * step); });
    expectCovers(
        [](const Range& a, const Range& b) { return withoutWrapping({a, b}, {false, true}); },
        [&](int start, int step) { return fitsSigned(asSigned(start) + count * asSigned(step)); });
    expectCovers(
        [](const Range& a, const Range& b) {
          return withoutWrapping({a, negate(b)}, {true, false, true});
        },
        [&](int start, int step) { return fitsUnsigned(start - count * step); });
    expectCovers(
        [](const Range& a, const Range& b) {
          return withoutWrapping({a, negate(b)}, {false, true, true});
        },
        [&](int start, int step) { return fitsSigned(asSigned(start) - count * asSigned(step)); });
  }
}

TEST(RangeRules, WideningLosesNothing) {
  const auto rule = [](const Range& a, const Range& b) { return widen(a, a.unionWith(b)); };
  expectCovers(rule, [](int a, int) { return a; });
  expectCovers(rule, [](int, int b) { return b; });
}

TEST(RangeRules, MultiplesAreKeptAndBecomeTheEnds) {
  for (const Range& range : everyRange())
    for (const auto [zeros, multiples] :
         llvm::enumerate(std::array<Set, 5>{0xffff, 0x5555, 0x1111, 0x0101, 0x0001})) {
      const Range kept = keepMultiples(range, zeros);
      ASSERT_EQ(members(kept) & multiples, members(range) & multiples);
      ASSERT_EQ(members(kept) & ~members(range), 0U);
      ASSERT_TRUE(kept.isEmptySet() || kept.isFullSet() ||
                  (kept.getLower() | (kept.getUpper() - 1)).countr_zero() >= zeros);
    }
}

/// A function of `%a` and `%b` whose last integer is the one to try.
class Snippet {
public:
  explicit Snippet(const std::string& body)
      : program_(test::irInput("define void @f(i4 noundef %a, i4 noundef %b) {\n" + body +
                               "\nret void\n}")) {}

  llvm::Function& function() const { return program_.function("f"); }
  llvm::Instruction& last() const { return *function().back().getTerminator()->getPrevNode(); }

private:
  Program program_;
};

Outcome when(bool defined, int number) {
  return defined ? Outcome(number) : std::nullopt;
}

const std::vector<std::pair<std::string, Operation>> binaryInstructions{
    {"add", std::plus()},
    {"add nsw", [](int a, int b) { return fitsSigned(asSigned(a) + asSigned(b)); }},
    {"add nuw", [](int a, int b) { return fitsUnsigned(a + b); }},
    {"sub", std::minus()},
    {"sub nuw", [](int a, int b) { return fitsUnsigned(a - b); }},
    {"mul", std::multiplies()},
    {"mul nsw", [](int a, int b) { return fitsSigned(asSigned(a) * asSigned(b)); }},
    {"udiv", [](int a, int b) { return when(b, a / std::max(b, 1)); }},
    {"urem", [](int a, int b) { return when(b, a % std::max(b, 1)); }},
    {"sdiv", [](int a, int b) { return b ? fitsSigned(asSigned(a) / asSigned(b)) : std::nullopt; }},
    {"srem", [](int a, int b) { return when(b, asSigned(a) % asSigned(std::max(b, 1))); }},
    {"shl", [](int a, int b) { return when(b < 4, a << b); }},
    {"shl nuw", [](int a, int b) { return when(b < 4 && a << b < 16, a << b); }},
    {"lshr", [](int a, int b) { return when(b < 4, a >> b); }},
    {"ashr", [](int a, int b) { return when(b < 4, asSigned(a) >> b); }},
    {"and", std::bit_and()},
    {"or", std::bit_or()},
    {"or disjoint", [](int a, int b) { return when(!(a & b), a | b); }},
    {"xor", std::bit_xor()},
    {"icmp eq", std::equal_to()},
    {"icmp ult", std::less()},
    {"icmp sge", [](int a, int b) { return asSigned(a) >= asSigned(b); }}};

TEST(RangeRules, InstructionsCoverEveryResult) {
  for (const auto& [opcode, operation] : binaryInstructions) {
    SCOPED_TRACE(opcode);
    const Snippet snippet("%r = " + opcode + " i4 %a, %b");
    const llvm::Instruction& instruction = snippet.last();
    expectCovers(
        [&](const Range& a, const Range& b) { return applyInstruction(instruction, {a, b}); },
        operation);
    for (int a = 0; a < 16; ++a)
      for (int b = 0; b < 16; ++b)
        if (const Outcome outcome = operation(a, b)) {
          ASSERT_LE(trailingZeros(instruction, {nibble(a).countr_zero(), nibble(b).countr_zero()}),
                    nibble(*outcome).countr_zero());
        }
  }
}

TEST(RangeRules, FlaggedCastsAndSelectsCoverEveryResult) {
  const Snippet extension("%r = zext nneg i4 %a to i6");
  const Snippet truncation("%r = trunc nsw i4 %a to i2");
  for (const Range& range : everyRange())
    for (const int a : numbersIn(range)) {
      ASSERT_TRUE(a >= 8 || applyInstruction(extension.last(), range).contains(APInt(6, a)));
      ASSERT_TRUE(!nibble(a).isSignedIntN(2) ||
                  applyInstruction(truncation.last(), range).contains(nibble(a).trunc(2)));
    }
  const Snippet select("%c = icmp slt i4 %a, 3\n%r = select i1 %c, i4 %a, i4 %b");
  expectCovers(
      [&](const Range& a, const Range& b) {
        return applyInstruction(select.last(), {Range::getFull(1), a, b});
      },
      [](int a, int b) { return asSigned(a) < 3 ? a : b; });
}

TEST(RangeRules, GuardsLetThroughAllThatPasses) {
  const std::vector<std::pair<std::string, std::function<APInt(const APInt&)>>> views{
      {"add i4 %a, 5", [](const APInt& a) { return a + 5; }},
      {"zext i4 %a to i5", [](const APInt& a) { return a.zext(5); }},
      {"sext i4 %a to i5", [](const APInt& a) { return a.sext(5); }}};
  for (const auto& [text, view] : views) {
    const Snippet snippet("%r = " + text);
    const unsigned bits = snippet.last().getType()->getIntegerBitWidth();
    for (const auto predicate : llvm::ICmpInst::predicates()) {
      const Guard guard{snippet.function().getArg(0), &snippet.last(), predicate};
      for (unsigned ends = 0; ends < 1U << 2 * bits; ++ends) {
        const Range others = between(APInt(bits, ends >> bits), APInt(bits, ends % (1 << bits)));
        const Range passing = Range::makeAllowedICmpRegion(predicate, others);
        const Range allowed = guard.allowed(others);
        for (int a = 0; a < 16; ++a)
          if (passing.contains(view(nibble(a))) && !allowed.contains(nibble(a)))
            FAIL() << text << ", " << relationName(predicate) << " " << inWords(others);
      }
    }
  }
}

TEST(RangeRules, RangesReadAsTheyAre) {
  const auto range = [](std::int64_t low, std::int64_t high) {
    return between(APInt(64, low).trunc(32), APInt(64, high).trunc(32));
  };
  EXPECT_EQ(inWords(range(-5, 4)), "-5..4");
  EXPECT_EQ(inWords(range(0, 2147483647)), "0..2³¹-1");
  EXPECT_EQ(inWords(range(-2147483647, 100000000)), "-2³¹+1..100000000");
  EXPECT_EQ(inWords(range(7, 3000000000)), "7..3000000000");
  EXPECT_EQ(inWords(range(1, -1)), "anything but 0");
  EXPECT_EQ(inBrief(range(10, 2)), "not 3..9");
  EXPECT_EQ(barsOf(range(10, 2)), (std::vector<trace::Interval>{{-0x1p31, 2}, {10, 0x1p31 - 1}}));
}

} // namespace
} // namespace passlab::ranges
