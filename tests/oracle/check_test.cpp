#include "engine/execution/check.h"
#include "engine/execution/claims.h"
#include "engine/execution/narration.h"
#include "engine/pipeline/pass_table.h"
#include "tests/support/programs.h"
#include "tests/support/random_programs.h"
#include "tests/support/shown.h"

#include <gmock/gmock.h>
#include <llvm/IR/InstIterator.h>

namespace passlab::test {
namespace {

using namespace execution;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Findings checked(const Input& input, const Sabotage& sabotage = {},
                 const Invocation& invocation = {}) {
  return check(input, {defaultPasses()}, invocation, sabotage);
}

std::vector<std::string> messages(const std::vector<Remark>& remarks) {
  std::vector<std::string> all;
  all.reserve(remarks.size());
  for (const Remark& remark : remarks)
    all.push_back(remark.kind + ": " + remark.message);
  return all;
}

void expectClean(const Findings& findings) {
  EXPECT_EQ(findings.before.ending, Ending::Exited) << findings.before.message;
  EXPECT_EQ(findings.behaviour, Behaviour::Same) << findings.comparison;
  EXPECT_THAT(messages(findings.violations), IsEmpty());
  EXPECT_THAT(findings.notes, IsEmpty());
  EXPECT_THAT(messages(findings.undefined), Not(Contains(testing::StartsWith("undefined"))));
}

FunctionClaims& claimsOf(Claims& claims, llvm::StringRef name) {
  return *std::ranges::find(claims.functions, name,
                            [](const FunctionClaims& own) { return own.function->getName(); });
}

Sabotage claimingRange(const char* value, std::int64_t least, std::int64_t greatest) {
  return {.ofClaims = [=](Claims& claims) {
    for (ranges::ValueRange& claim : claimsOf(claims, "main").ranges)
      if (claim.value->getName() == value)
        claim.range = {llvm::APInt(32, least, true), llvm::APInt(32, greatest + 1, true)};
  }};
}

/// Adds 1 to the constant of each multiplication.
const Sabotage wrongRewrite{.ofResult = [](llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (instruction.getOpcode() == llvm::Instruction::Mul)
        if (const auto* factor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1)))
          instruction.setOperand(1,
                                 llvm::ConstantInt::get(factor->getType(), factor->getValue() + 1));
}};

const Input& lesson() {
  static const Input input = cInput(R"(int printf(const char *, ...);
static int twice(int v) { return 2 * v; }
int main(void) {
  int x = 0, y = 0, z[2] = {0, 0};
  for (int i = 0, j = 5; i < 10; i++, j += 3) {
    int *p = i < 20 ? &x : &y;
    *p += twice(j);
    z[i % 2]++;
  }
  printf("%d\n", x + y);
  return z[0];
})");
  return input;
}

TEST(Check, PassesATrueProgram) {
  const Findings findings = checked(lesson());
  expectClean(findings);
  EXPECT_EQ(findings.before.output, "370\n");
  EXPECT_EQ(findings.before.code, 5);
  EXPECT_GT(findings.ranges.checked, 4U);
  EXPECT_GT(findings.aliases.checked, 4U);
  EXPECT_EQ(findings.runsOnce.checked, 1U);
}

TEST(Check, CatchesAFalseRange) {
  EXPECT_THAT(messages(checked(lesson(), claimingRange("i.0", 0, 9)).violations),
              ElementsAre("range: %i.0 in main is claimed to be 0..9, but was 10"));
  // The least and the greatest value are both in this one, which wraps.
  EXPECT_THAT(messages(checked(lesson(), claimingRange("i.0", 5, 3)).violations),
              ElementsAre("range: %i.0 in main is claimed to be anything but 4, but was 4"));
}

TEST(Check, CatchesAFalseNoAlias) {
  const auto separate = [](Claims& claims) {
    FunctionClaims& main = claimsOf(claims, "main");
    const auto setOf = [&](llvm::StringRef name) -> alias_sets::SetId& {
      return main.aliases[0].setOf[std::ranges::find(main.addresses, name, &llvm::Value::getName) -
                                   main.addresses.begin()];
    };
    setOf("x") = setOf("z");
  };
  const Findings findings = checked(lesson(), {separate});
  EXPECT_EQ(findings.aliases.violated, 1U);
  EXPECT_THAT(messages(findings.violations),
              ElementsAre(HasSubstr("alias: %x and %cond in main are claimed not to alias")));
}

TEST(Check, CatchesAFalseRunsOnce) {
  const Findings findings =
      checked(lesson(), {[](Claims& claims) { claimsOf(claims, "twice").runsOnce = true; }});
  EXPECT_THAT(messages(findings.violations),
              ElementsAre("runs_once: twice is claimed to run at most once, but ran 10 times"));
}

TEST(Check, CatchesAWrongRewrite) {
  const Findings findings = checked(lesson(), wrongRewrite);
  EXPECT_EQ(findings.behaviour, Behaviour::Different);
  EXPECT_THAT(messages(findings.violations),
              ElementsAre("behaviour: Line 1 of the output is \"370\" before the passes and "
                          "\"460\" after them."));
  EXPECT_EQ(
      checked(cInput("int f(int n) { return n * 3; }"), wrongRewrite, {"f", {"-2"}}).comparison,
      "Before the passes it returned -6; after them it returned -8.");
}

TEST(Check, CatchesARewriteThatNeverEnds) {
  const Input input = cInput("int main(void) { volatile int n = 1; while (n * 3 != 3); }");
  EXPECT_EQ(checked(input, wrongRewrite, {.limits = {.seconds = 0.2}}).behaviour,
            Behaviour::Different);
}

TEST(Check, DoesNotBlameAPassForAProgramThatVaries) {
  const Findings findings = checked(cInput(R"(#include <stdio.h>
      #include <time.h>
      int main(void) {
        struct timespec now; timespec_get(&now, TIME_UTC);
        printf("%ld %ld", now.tv_sec, now.tv_nsec); })"));
  EXPECT_EQ(findings.behaviour, Behaviour::Undecided);
  EXPECT_THAT(findings.comparison, HasSubstr("differs from run to run"));
  EXPECT_THAT(findings.violations, IsEmpty());
}

TEST(Check, CatchesAWrongRewriteBesideForksLibraryWritesAndRounding) {
  const Input input = cInput(R"(#include <fenv.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int count, char **words) {
      char exact[4], *heap = calloc(2, 12);
      strcpy(exact, "123"); strcpy(heap, "12345678901234567890123");
      fesetround(FE_TONEAREST);
      if (fork() == 0) _exit(0);
      wait(0);
      printf("%s %s %d %f", exact, heap, count * 3, count / 2.0);
    })");
  expectClean(checked(input));
  EXPECT_EQ(checked(input, wrongRewrite).behaviour, Behaviour::Different);
}

TEST(Check, CountsCallsForEachProcess) {
  const Input input = cInput(R"(int fork(void), wait(int *);
    static void once(void) {}
    int main(void) { int child = fork(); once(); if (child) wait(0); })");
  const Findings findings =
      checked(input, {[](Claims& claims) { claimsOf(claims, "once").runsOnce = true; }});
  EXPECT_THAT(messages(findings.violations), IsEmpty());
  EXPECT_THAT(findings.notes, ElementsAre(HasSubstr("The program forks")));
}

TEST(Check, CountsCallsBeforeAndAfterAForkTogether) {
  const Input input = cInput(R"(int fork(void), wait(int *);
    static void twice(void) {}
    int main(void) { twice(); if (fork() == 0) twice(); else wait(0); })");
  const Findings findings =
      checked(input, {[](Claims& claims) { claimsOf(claims, "twice").runsOnce = true; }});
  EXPECT_THAT(messages(findings.violations),
              ElementsAre("runs_once: twice is claimed to run at most once, but ran 2 times"));
}

TEST(Check, RangesHoldInALoopThatCanOnlyOverflow) {
  const Invocation brief{.limits = {.seconds = 0.1}};
  for (const char* loop :
       {"for (long k = 0; k != 21; k += 5) { volatile int low = (int)k & 63; }",
        "for (long k = 0;; k += 5) { volatile int low = (int)k & 63; if (k == 21) break; }"}) {
    const Input input = cInput(std::format("int main(void) {{ {} }}", loop));
    const Findings findings = checked(input, {}, brief);
    EXPECT_THAT(messages(findings.violations), IsEmpty()) << loop;
    EXPECT_GT(findings.ranges.checked, 2U) << loop;
    EXPECT_EQ(checked(input, claimingRange("and", 0, 20), brief).ranges.violated, 1U) << loop;
  }
}

TEST(Check, CatchesAFalseRangeInARunThatIsStopped) {
  const Invocation brief{.limits = {.seconds = 0.2}};
  for (const char* body :
       {"for (int i = 0; i < 10; i++) {} for (long k = 0; k != 21; k += 5) {}",
        "for (;;) for (int i = 0; i < 10; i++) {}", "for (unsigned i = 0;; i = (i + 1) % 11) {}"}) {
    const Findings findings = checked(cInput(std::format("int main(void) {{ {} }}", body)),
                                      claimingRange("i.0", 0, 9), brief);
    EXPECT_EQ(findings.before.ending, Ending::TimeLimit) << body;
    EXPECT_EQ(findings.ranges.violated, 1U) << body;
  }
}

/// Each iteration has 16 probed stores, so only the runs with probes reach the time limit.
std::string formatSlowLoopProgram(const std::string& header) {
  std::string stores;
  for (int index = 0; index < 16; ++index)
    stores += std::format("cells[{}] = i; ", index);
  return std::format("volatile int cells[16]; int main(void) {{ {} {{ {} }} }}", header, stores);
}

TEST(Check, DecidesARangeInALoopThatOnlyTheProbesCannotFinish) {
  const Invocation invocation{.limits = {.seconds = 0.5}};
  const Findings defined =
      checked(cInput(formatSlowLoopProgram("for (int i = 0; i < 10000000; i++)")),
              claimingRange("i.0", 0, 9), invocation);
  EXPECT_EQ(defined.ranges.violated, 1U);

  const Findings overflowing =
      checked(cInput(formatSlowLoopProgram("for (int i = 0; i >= 0; i += 200)")),
              claimingRange("i.0", 0, 9), invocation);
  EXPECT_THAT(messages(overflowing.violations), IsEmpty());
  EXPECT_THAT(messages(overflowing.undefined), Contains(HasSubstr("signed overflow at line 1")));
}

TEST(Check, CallsOverflowPoisonAndNotAFalseRange) {
  const Findings findings = checked(cInput(R"(int main(void) {
      int last = 0;
      for (int i = 2147483645; i > 0;
           i++)
        last = i;
      return last % 2; })"));
  EXPECT_THAT(findings.violations, IsEmpty());
  EXPECT_THAT(messages(findings.undefined),
              ElementsAre("undefined: signed overflow at line 4, whose value decides a branch at "
                          "line 3"));
}

TEST(Check, UnusedPoisonExcusesNothing) {
  const Input input = irInput(R"(define i32 @main() {
      %big = add nsw i32 2147483647, 1
      %five = add i32 2, 3
      %safe = select i1 true, i32 %five, i32 %big
      ret i32 %safe
    })");
  const Findings findings = check(input, {{"ranges"}}, {}, claimingRange("safe", 0, 4));
  EXPECT_THAT(messages(findings.undefined), ElementsAre("poison: signed overflow at line 2"));
  EXPECT_EQ(findings.ranges.violated, 1U);
}

TEST(Check, NamesUndefinedBehaviour) {
  const Input input = cInput(R"(void *malloc(unsigned long); void free(void *);
    int unset(int n) { int total; for (int i = 0; i < n; i++) total += i; return total; }
    int divide(int n) { return 10 / (n - 4); }
    int beyond(int n) { int a[4] = {0}, b[4] = {0}; a[n] = 1; return b[0]; }
    int freed(int n) { int *p = malloc(8); free(p); int *q = malloc(8); q[1] = n; return p[1] & 0; }
    int *local(void) { int x = 1, *p = &x; return p; }
    int dangling(int n) { return *local() & 0; }
    int null(int n) { int *p = 0; return p[n]; }
    int shift(int n) { return 1 << 10 * n; }
    int convert(int n) { return n * 1e10; }
    int again(int n) { int *p = malloc(8); p[1] = n; free(p); free(p); return 0; })");
  for (const auto& [function, what] : std::map<std::string, std::string>{
           {"unset", "a read of uninitialised memory at line 2, whose value is the result"},
           {"divide", "division by zero at line 3"},
           {"beyond", "an access outside its object at line 4"},
           {"freed",
            "an access to an object that was freed, or whose function has returned, at line 5"},
           {"dangling", "whose function has returned, at line 7"},
           {"null", "an access through a null pointer at line 8"},
           {"shift", "a shift by the type's width or more at line 9"},
           {"convert", "converting a number that the integer type cannot hold at line 10"},
           {"again", "freeing something that is no living heap object at line 11"}}) {
    const Findings findings = checked(input, {}, {function, {"4"}});
    EXPECT_THAT(messages(findings.violations), IsEmpty()) << function;
    EXPECT_THAT(messages(findings.undefined), Contains(HasSubstr(what))) << function;
  }
}

TEST(Check, FindsNothingUndefinedInCorrectC) {
  const Findings findings = check(cInput(R"(
    #include <stdarg.h>
    #include <stdio.h>
    #include <stdlib.h>
    struct bits { unsigned a : 3, b : 5; };
    struct padded { char c; int i; };
    static _Thread_local int calls;
    static int sum(int n, ...) {
      va_list list; va_start(list, n); int s = 0;
      while (n--) s += va_arg(list, int);
      va_end(list); return s;
    }
    static struct padded make(void) { struct padded p; p.c = 1; p.i = 2; return p; }
    static int order(const void *a, const void *b) { calls++; return *(int *)a - *(int *)b; }
    static void bye(void) { puts("bye"); }
    __attribute__((constructor)) static void hello(void) { puts("hello"); atexit(bye); }
    int main(void) {
      int n; struct bits s; s.b = 7; scanf("%d", &n);
      int *v = malloc(4); v = realloc(v, 4 * n);
      for (int i = 0; i < n; i++) { int vla[n]; vla[i] = n - i; v[i] = vla[i]; }
      qsort(v, n, 4, order);
      __int128 wide = (__int128)n << 100;
      printf("%d %d %d %d %d\n", v[0], s.b, sum(2, 3, 4), make().i, (int)(wide >> 100));
      free(v);
    })"),
                                  {{"alias-sets", "ranges"}}, {.input = "6"});
  expectClean(findings);
  EXPECT_THAT(findings.undefined, IsEmpty());
  EXPECT_EQ(findings.before.output, "hello\n1 7 7 2 6\nbye\n");
}

TEST(Check, RunsCppWithExceptionsAndStreams) {
  const Findings findings = checked(compile({{{"test.cpp", Language::Cpp, R"(
    #include <iostream>
    struct Loud { ~Loud() { std::cout << "end"; } } loud;
    int risky(int n) { if (n > 2) throw std::string(40, 'x'); return n; }
    int main() {
      std::ios::sync_with_stdio(false);
      int n; std::cin >> n;
      try { for (int i = 0; i < n; i++) std::cout << risky(i); }
      catch (const std::string& text) { std::cout << text.size(); }
    })"}}}),
                                    {}, {.input = "9"});
  expectClean(findings);
  EXPECT_EQ(findings.before.output, "01240end");
}

TEST(Check, ABrokenAssumptionIsNoViolation) {
  const Plan plan{defaultPasses(), {.assumptions = {{"", "n", "0", "5"}}}};
  const Findings findings = check(cInput("int f(int n) { return n + 1; }"), plan, {"f", {"9"}});
  EXPECT_THAT(findings.violations, IsEmpty());
  EXPECT_THAT(findings.notes, ElementsAre(HasSubstr("breaks your assumption about %n")));
}

TEST(Check, CountsParallelEdgesApart) {
  const Findings findings = check(irInput(R"(define i32 @main() {
    entry: br label %head
    head:  %i = phi i32 [0, %entry], [%next, %body]
           %rest = urem i32 %i, 4
           switch i32 %rest, label %body [i32 0, label %body  i32 9, label %end]
    body:  %next = add i32 %i, 1
           %more = icmp ult i32 %next, 10
           br i1 %more, label %head, label %end
    end:   ret i32 0
    })"),
                                  {}, {});
  const BlockCount& head = findings.counts.at(0).blocks.at(1);
  EXPECT_EQ(head.count, 10U);
  const auto count = [](std::uint64_t times) { return testing::Field(&EdgeCount::count, times); };
  EXPECT_THAT(head.edges, ElementsAre(count(7), count(3), count(0)));
}

TEST(Check, IsToldAsSteps) {
  Program program(lesson());
  const Plan plan{defaultPasses(), {}, "main", Recording{.audit = true}};
  const trace::Trace trace =
      runPassesAndTell(program, plan, checked(lesson(), claimingRange("j.0", 5, 32))).traces.at(0);
  EXPECT_EQ(trace.passes.back().summary, "found a fault");
  EXPECT_THAT(sentences(trace, "run"), ElementsAre(HasSubstr("main() exited with status 5")));
  EXPECT_THAT(sentences(trace, "count-blocks"),
              ElementsAre(HasSubstr("%for.cond, which ran 11 times")));
  EXPECT_THAT(sentences(trace, "observe"),
              Contains(HasSubstr("%i.0 was 0..10. That reaches both")));
  EXPECT_THAT(sentences(trace, "observe"), Contains(HasSubstr("is 5..32, but it was 35")));
  EXPECT_THAT(sentences(trace, "share"), Contains(HasSubstr("%x and %cond shared")));
  EXPECT_THAT(sentences(trace, "cautious"), Contains(HasSubstr("%y and %cond never met")));
  EXPECT_THAT(Shown(trace).rows("Claimed to run at most once"),
              ElementsAre(testing::Pair("main", ElementsAre("once"))));
}

TEST(Check, HoldsEachVersionOfTheIrAgainstItsOwnRun) {
  const Plan plan{
      {"ranges", "local-refs", "llvm(default<O2>)", "alias-sets", "ranges"}, {}, {}, Recording{}};
  const Findings findings = check(lesson(), plan, {});
  expectClean(findings);
  const auto after = [](unsigned passes) { return testing::Field(&Stage::passesDone, passes); };
  EXPECT_THAT(findings.stages, ElementsAre(after(0), after(2), after(3)));
  Program program(lesson());
  const std::vector<trace::Trace> traces = runPassesAndTell(program, plan, findings).traces;
  EXPECT_EQ(traces.at(0).passes.back().summary, "no fault found");
}

TEST(Check, PassesEveryPitfall) {
  for (const std::string& path : programsIn("tests/pitfalls")) {
    SCOPED_TRACE(path);
    expectClean(checked(fileInput(path), {}, {.bothAliasModes = true}));
  }
}

/// `PASSLAB_ROUNDS=1000` makes it a long hunt.
TEST(Check, PassesGeneratedPointerAndLoopPrograms) {
  const char* rounds = std::getenv("PASSLAB_ROUNDS");
  for (int seed = 1; seed <= (rounds ? std::stoi(rounds) : 6); ++seed) {
    const std::string text = randomPointerAndLoopProgram(seed, 12);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + text);
    const Plan plan{defaultPasses(), {.ssa = seed % 2 == 0 ? SsaForm::Pruned : SsaForm::Minimal}};
    const Findings findings = check(cInput(text), plan, {.bothAliasModes = true});
    expectClean(findings);
    EXPECT_GT(findings.ranges.checked, 100U);
    EXPECT_GT(findings.aliases.checked, 100U);
  }
}

} // namespace
} // namespace passlab::test
