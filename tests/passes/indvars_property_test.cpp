// Random loops, held against execution, the verifier, a second run and `ScalarEvolution`.
#include "tests/support/peers.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/IR/Verifier.h>

namespace passlab::test {
namespace {

/// Writes C without undefined behaviour: the integers are unsigned, and the pointers cannot leave
/// their array in so few iterations. Each function prints a hash of the values that it saw.
class LoopWriter {
public:
  explicit LoopWriter(unsigned seed) : random_(seed) {}

  std::string program(unsigned functions) {
    std::string text = "int printf(const char *, ...);\n int cells[1 << 20];\n unsigned long h;\n";
    std::string calls;
    for (unsigned index = 0; index < functions; ++index) {
      const std::string name = "f" + std::to_string(index);
      text += "__attribute__((noinline)) void " + name + "(unsigned n, unsigned m) {\n";
      text += "unsigned char a = 0; unsigned short b = n; unsigned c = 0, d = m;\n";
      text += "unsigned long e = 7; int *p = cells + (1 << 19);\n";
      text += loop(0);
      text += loop(0);
      text += "printf(\"%lu %u %u %u %u %lu\\n\", h, a, b, c, d, e); }\n";
      for (const char* arguments : {"(3, 4000000000);", "(6, 1);"})
        calls.append(name).append(arguments);
    }
    return text + "int main(void) {" + calls + "}\n";
  }

private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string update() {
    if (random_() % 6 == 0)
      return pick({"p++;", "p -= 3;", "p += n;", "p += a & 3;"});
    std::string text = pick({"a", "b", "c", "d", "e"});
    text += pick({" += ", " += ", " += ", " -= ", " -= ", " ^= ", " = "});
    return text + pick({"0;", "1;", "1;", "3;", "200;", "n;", "m;", "n * m + 1;", "c;", "h & 3;"});
  }

  std::string statement(unsigned depth) {
    std::string first = update();
    switch (random_() % 10) {
    case 0:
      return "if (h & 4) {" + first + " h++; } else {" + first + "}\n";
    case 1:
      return "if (h & 8) {" + first + "} else {" + update() + "}\n";
    case 2:
      return "if (h % 3 == 0) {" + first + " continue; }" + first + "\n";
    case 3:
      return "if (h % 11 == 0) break;\n";
    case 4:
    case 5:
      return depth < 2 ? loop(depth + 1) : first;
    default:
      return first;
    }
  }

  std::string loop(unsigned depth) {
    std::string text = pick({"for (unsigned i = 0; i < n; i++)", "for (long i = n; i-- > 0;)",
                             "for (unsigned char i = 0, j = 0; j++, i++ < 5;)"});
    text += "{ h = h * 31 + a + b + c + d + e + (p - cells);\n";
    for (unsigned count = 1 + random_() % 4; count > 0; --count)
      text += statement(depth);
    return text + "}\n";
  }

  std::mt19937 random_;
};

void expectSecondRunChangesNothing(Program& program) {
  const std::string once = textOf(program.module());
  runPasses(program, {{"indvars"}});
  EXPECT_EQ(textOf(program.module()), once);
}

/// The parameter is the pipeline that gives the loops their shape.
class RandomLoops : public testing::TestWithParam<std::string> {};

TEST_P(RandomLoops, BehaveAsBefore) {
  forEachSeed(1, GetParam().size(), [&](unsigned seed) {
    const Input source = cInput(LoopWriter(seed).program(25));
    const Finished expected = runModule(Program(source).module());
    ASSERT_EQ(expected.status, 0);

    const Input input = afterLlvm(source, GetParam());
    Program program(input);
    const Outcome outcome = runPasses(program, {.passes = {"indvars"}, .recording = Recording{}});
    std::size_t rewrites = 0;
    for (const trace::Trace& trace : outcome.traces)
      rewrites += sentences(trace, "rewrite").size();
    EXPECT_GT(rewrites, 25U);
    for (const char* level : {"-O0", "-O2"})
      EXPECT_EQ(runModule(program.module(), level).output, expected.output) << level;
    expectSecondRunChangesNothing(program);
    EXPECT_GT(expectStepsEqualScalarEvolutions(input).all, 25U);
  });
}

INSTANTIATE_TEST_SUITE_P(Indvars, RandomLoops,
                         testing::Values("mem2reg", "mem2reg,simplifycfg,loop-rotate",
                                         "mem2reg,instcombine<no-verify-fixpoint>,simplifycfg"));

// Parallel edges, dead blocks and irreducible cycles, with a variable that each block moves on.
TEST(Indvars, RandomFlowGraphsVerifyAndSettle) {
  forEachSeed(1, 5, [&](unsigned seed) {
    std::mt19937 random(seed);
    std::string module;
    for (unsigned index = 0; index < 150; ++index) {
      const std::string graph = randomFlowGraph(random, 2 + index % 9);
      for (const llvm::StringRef line : llvm::split(graph, '\n')) {
        const std::string name = "%" + line.drop_back().str();
        if (line.starts_with("define"))
          module += llvm::formatv("define void @f{0}(i1 %c, i32 %n) {{\n", index);
        else if (line == "b0:")
          module += "b0:\n %x = alloca i32\n store i32 0, ptr %x\n";
        else if (line.ends_with(":") && random() % 2 == 0)
          module += llvm::formatv("{0}\n {1}.a = load i32, ptr %x\n {1}.b = add i32 {1}.a, 2\n"
                                  "store i32 {1}.b, ptr %x\n",
                                  line, name);
        else
          module += line.str() + "\n";
      }
    }
    const Input input = afterLlvm(irInput(module), "mem2reg");
    Program program(input);
    runPasses(program, {.passes = {"indvars"}, .recording = Recording{.audit = true}});
    ASSERT_FALSE(llvm::verifyModule(program.module(), &llvm::errs()));
    expectSecondRunChangesNothing(program);
    EXPECT_GT(expectStepsEqualScalarEvolutions(input).all, 0U);
  });
}

TEST(Indvars, LongChainsOverflowNoStack) {
  constexpr unsigned length = 50000;
  std::string text = "define i32 @f(i1 %c, i32 %s0) {\n entry: br label %loop\n loop:\n";
  text += "%x0 = phi i32 [0, %entry], [%next, %loop]\n";
  for (unsigned link = 1; link <= length; ++link)
    text +=
        llvm::formatv("%x{0} = add i32 %x{1}, 1\n %s{0} = xor i32 %s{1}, {0}\n", link, link - 1);
  text += llvm::formatv("%next = add i32 %x{0}, %s{0}\n", length);
  text += "br i1 %c, label %loop, label %exit\n exit: ret i32 %x0 }";
  EXPECT_THAT(testing::PrintToString(resultOf(irInput(text), {"indvars"}, "f")),
              testing::HasSubstr("\"step\":\"%s50000 + 50000\""));
}

} // namespace
} // namespace passlab::test
