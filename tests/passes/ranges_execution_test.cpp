// Runs random loops and holds every value against its range, where it is defined and where used.
#include "engine/passes/ranges/ranges.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::ranges {
namespace {

/// Writes C without undefined behaviour: all arithmetic is unsigned, and every loop ends.
class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string function(unsigned number) {
    return llvm::formatv("void f{0}(unsigned n) {{ unsigned a = {1}, b = {2}, i0 = 0, i1 = 0, "
                         "i2 = 0; signed char c = {3}; {4} sink = a + b + c + i0 + i1; }\n",
                         number, below(9), leaf(false), below(9), statements(0));
  }

private:
  unsigned below(unsigned limit) { return random_() % limit; }
  std::string oneOf(std::initializer_list<const char*> words) {
    return words.begin()[below(words.size())];
  }

  std::string leaf(bool withVariables = true) {
    if (!withVariables || below(3) == 0)
      return oneOf({"1u", "2u", "3u", "7u", "100u", "-1u", "-5u", "(n & 7)", "(n % 20)", "n"});
    return oneOf({"a", "b", "(unsigned)c", "i0", "i1"});
  }

  std::string expression(unsigned depth) {
    if (depth == 0 || below(4) == 0)
      return leaf();
    const std::string left = expression(depth - 1);
    if (below(4) == 0)
      return "(" + left + oneOf({" / 3", " % 5", " >> 1", " << 2"}) + ")";
    return "(" + left + oneOf({"+", "+", "+", " - ", "*", "&", "|", "^"}) + expression(depth - 1) +
           ")";
  }

  std::string comparison() {
    const std::string type = oneOf({"(int)", ""});
    const std::string left = leaf();
    const std::string relation = oneOf({"<", "<=", ">", "==", "!="});
    return type + left + relation + type + leaf();
  }

  std::string condition() {
    std::string text = comparison();
    if (below(3) == 0) {
      text += oneOf({" && ", " || "});
      text += comparison();
    }
    return text;
  }

  std::string loop(unsigned depth) {
    const std::string counter = "i" + std::to_string(depth);
    const std::string limit = oneOf({"3", "10", "40", "(n & 15)", "(a % 6)"});
    const std::string more = below(3) == 0 ? " && (" + condition() + ")" : "";
    const std::string body = statements(depth + 1);
    if (below(4) == 0)
      return llvm::formatv("for ({0} = {1}; {0} > 0{2}; {0}--) {{ {3} }", counter, limit, more,
                           body);
    if (below(4) == 0)
      return llvm::formatv("{0} = 0; do {{ {3} } while (++{0} < {1}{2});", counter, limit, more,
                           body);
    return llvm::formatv("for ({0} = 0; {0} < {1}{2}; {0}++) {{ {3} }", counter, limit, more, body);
  }

  std::string statements(unsigned depth) {
    std::string text;
    for (unsigned left = 1 + below(3); left > 0; --left) {
      if (depth < 3 && below(depth + 2) < 2 - depth / 2) {
        text += loop(depth);
        continue;
      }
      if (below(2) == 0) {
        text += "if (" + condition() + ") ";
        if (depth > 0 && below(4) == 0)
          text += oneOf({"break; ", "continue; ", "return; "});
      }
      text += oneOf({"a", "b", "c"});
      text += oneOf({" = ", " += "});
      text += expression(2) + ";\n";
    }
    return text;
  }

  std::mt19937 random_;
};

struct Claim {
  llvm::Value* value = nullptr;
  llvm::BasicBlock* block = nullptr;
  Range range;
};

std::vector<Claim> claimsOn(llvm::Function& function) {
  Ranges ranges(function);
  std::vector<Claim> claims;
  const auto claim = [&](llvm::Value* value, Block block, const std::optional<Range>& range) {
    if (range && !range->isFullSet() && !llvm::isa<llvm::Constant>(value))
      claims.push_back({value, block, *range});
  };
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    Block block = instruction.getParent();
    claim(&instruction, block, ranges.get(&instruction));
    if (!llvm::isa<llvm::PHINode>(instruction))
      for (llvm::Value* operand : instruction.operands())
        if (ranges.get(operand, block) != ranges.get(operand))
          claim(operand, block, ranges.get(operand, block));
  }
  return claims;
}

/// Calls `hold` at the end of the claim's block.
void insertCheck(const Claim& claim) {
  llvm::IRBuilder<> builder(claim.block->getTerminator());
  llvm::Value* offset = builder.CreateSub(claim.value, builder.getInt(claim.range.getLower()));
  llvm::Value* holds = builder.CreateICmpULT(
      offset, builder.getInt(claim.range.getUpper() - claim.range.getLower()));
  builder.CreateCall(claim.block->getModule()->getFunction("hold"),
                     {builder.CreateZExt(holds, builder.getInt32Ty()),
                      builder.CreateGlobalString(claim.block->getParent()->getName().str() + " " +
                                                 claim.value->getName().str())});
}

std::string randomProgram(unsigned seed, unsigned functions) {
  std::string source = "int puts(const char*); void exit(int); volatile unsigned sink;\n"
                       "void hold(int ok, const char* what) { if (!ok) puts(what), exit(1); }\n";
  std::string calls;
  Generator generator(seed);
  for (unsigned number = 0; number < functions; ++number) {
    source += generator.function(number);
    calls += "f" + std::to_string(number) + "(n);";
  }
  return source + "int main(void) { for (unsigned n = -3; n != 22; n++) {" + calls + "} }";
}

TEST(RangesByExecution, EveryObservedValueLiesInItsRange) {
  test::forEachSeed(1, 1, [&](unsigned seed) {
    const std::string source = randomProgram(seed, 80);
    Program program(test::cInput(source));
    runPasses(program, {{"local-refs"}});
    llvm::StripDebugInfo(program.module());
    std::vector<Claim> claims;
    for (llvm::Function& function : program.module())
      if (!function.isDeclaration() && function.getName() != "hold")
        llvm::append_range(claims, claimsOn(function));
    ASSERT_GT(claims.size(), 1000U);
    llvm::for_each(claims, insertCheck);
    const test::Finished honest = test::runModule(program.module());
    ASSERT_EQ(honest.status, 0) << honest.output << source;

    // The last claims are about main's own loop, so a false one there must be caught.
    Claim planted = claims.back();
    planted.range = planted.range.inverse();
    insertCheck(planted);
    EXPECT_EQ(test::runModule(program.module()).status, 1);
  });
}

} // namespace
} // namespace passlab::ranges
