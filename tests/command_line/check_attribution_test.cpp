// What the program or the instrumentation does is never attributed to a pass.
#include "tests/support/files.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class CheckAttribution : public testing::Test {
protected:
  Finished check(const std::string& name, const std::string& source,
                 std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"check", scratch.write(name, source)});
    return passlab(options);
  }

  static void expectCause(const Finished& finished, const std::string& cause) {
    EXPECT_EQ(finished.status, 0) << finished.output << finished.errors;
    EXPECT_THAT(finished.output, HasSubstr(cause));
  }

  /// All runs, those with probes too, ended normally and agree.
  static void expectCompleteRuns(const Finished& finished, const std::string& outputLine) {
    expectCause(finished, "| " + outputLine + "\nThe output and the exit status are the same");
    EXPECT_THAT(finished.output, Not(HasSubstr("With probes")));
    EXPECT_THAT(finished.output, Not(HasSubstr("Undefined")));
  }

  const Scratch scratch;
};

TEST_F(CheckAttribution, ACounterThatStepsOverItsBoundViolatesNothing) {
  const Finished finished = check("a.c", "int main(void) { for (int i = 0; i != 21; i += 5) {} }",
                                  {"--time-limit", "0.2"});
  expectCause(finished, " checked, 0 violated\nNo alias");
  expectCause(check("a.c", R"(int puts(const char *);
                      int main(void) { for (long i = 0; i != 21; i += 5) puts(""); })",
                    {"--output-limit", "1", "--time-limit", "1"}),
              " checked, 0 violated\nNo alias");
}

TEST_F(CheckAttribution, OutputThatDependsOnAddressesCannotBeCompared) {
  const std::string functions = R"(int printf(const char *, ...);
    int sum(int n) { int total = 0; for (int i = 0; i < n; i++) total += i; return total; }
    void handler(void) {}
    )";
  for (const char* value : {"(long)handler % 4096", "(long)handler - (long)sum"})
    for (const char* passes : {"dominators", "llvm(instcombine)"})
      expectCause(
          check("a.c",
                std::format(R"({}int main(void) {{ printf("%ld", {}); }})", functions, value),
                {"--passes", passes}),
          "The runs cannot be compared");
  expectCause(check("a.c", R"(int printf(const char *, ...);
    int main(void) { int a, between = 1, b; printf("%ld", ((long)&a - (long)&b) * between); })"),
              "The runs cannot be compared");
}

TEST_F(CheckAttribution, AnOverflowInsideALibraryFunctionIsNamed) {
  for (const char* buffer : {"char s[4]", "static char s[4]", "char *s = malloc(4)",
                             "char *s = calloc(2, 2)", "char *s = realloc(malloc(1), 4)"})
    expectCause(check("a.c", std::format(R"(#include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      int main(void) {{ int k = 7; {}; strcpy(s, "1234567"); printf("%d\n", k); }})",
                                         buffer)),
                "Undefined behaviour: a write past the end of an object by the call of strcpy at "
                "line 4");
}

TEST_F(CheckAttribution, EachProcessMayRunAFunctionOnce) {
  expectCause(check("a.c", R"(#include <sys/wait.h>
    #include <unistd.h>
    static int once(void) { static int k; return ++k; }
    int main(void) { int child = fork(), k = once(); if (!child) _exit(k); wait(0); })"),
              "are the same before and after the passes");
}

TEST_F(CheckAttribution, TheFloatingPointEnvironmentNeedsItsPragma) {
  const std::string source = R"(#include <fenv.h>
    #include <stdio.h>
    int main(void) { fesetround(FE_UPWARD); float a = 1, b = 3e7f; printf("%.1f\n", b + a); })";
  expectCause(check("a.c", source), "FENV_ACCESS ON, by the call of fesetround at line 3");
  expectCompleteRuns(check("a.c", "#pragma STDC FENV_ACCESS ON\n" + source), "30000002.0");
}

TEST_F(CheckAttribution, RunsWithThreadLocalVariablesOfTheLibraries) {
  expectCompleteRuns(check("a.cpp", R"(#include <cstdio>
    #include <mutex>
    #include <thread>
    thread_local int own = 1;
    int main() {
      std::once_flag first, second;
      std::call_once(first, [] { std::printf("%d", ++own); });
      std::thread([&] { std::call_once(second, [] { std::printf("%d", own); }); }).join();
    })"),
                     "21");
  const Finished missing =
      check("a.c", "extern _Thread_local int absent; int main(void) { return absent; }");
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.errors, HasSubstr("needs absent"));
}

TEST_F(CheckAttribution, RunsIfuncs) {
  expectCompleteRuns(check("a.c", R"(int printf(const char *, ...);
    struct big { long a, b, c; };
    static double add(struct big s, int n, double x) { return s.c + n + x; }
    static void *resolve(void) { return add; }
    double sum(struct big, int, double) __attribute__((ifunc("resolve")));
    double (*pointer)(struct big, int, double) = sum;
    int main(void) { struct big s = {1, 2, 3}; printf("%g %g", sum(s, 4, .5), pointer(s, 1, 0)); })"),
                     "7.5 4");
}

TEST_F(CheckAttribution, AReplacedAllocatorWorksOrIsRefusedByName) {
  const std::string operators = R"(#include <cstdio>
    #include <cstdlib>
    #include <sstream>
    static int live;
    void* operator new(std::size_t n) { ++live; return (char*)std::malloc(n + 16) + 16; }
    void operator delete(void* p) noexcept { --live; std::free((char*)p - 16); }
    )";
  const std::string counting = operators + R"(int main() {
      int *one = new int, *many = new int[3];
      std::printf("%d", live); delete one; delete[] many; std::printf("%d", live); })";
  expectCompleteRuns(check("a.cpp", counting, {"--passes", "alias-sets,ranges"}), "20");
  expectCause(check("a.cpp", counting), "omitted the allocation of a new-expression");
  const Finished refused =
      check("a.cpp", operators + "int main() { std::ostringstream text; text << 1; }");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("it replaces operator new"));
  const Finished refusedInC = check("a.c", R"(char *strdup(const char *);
    void free(void *p) {}
    int main(void) { free(strdup("x")); })");
  EXPECT_EQ(refusedInC.status, 2);
  EXPECT_THAT(refusedInC.errors, HasSubstr("it replaces free"));
}

#ifdef __x86_64__
TEST_F(CheckAttribution, RunsMultiversionedFunctions) {
  expectCompleteRuns(check("a.c", R"(int printf(const char *, ...);
    __attribute__((target_clones("avx2", "default"))) int twice(int n) { return 2 * n; }
    int main(void) { printf("%d", twice(4)); })"),
                     "8");
}

TEST_F(CheckAttribution, InstrumentsAsmGotoAndBuiltinSetjmp) {
  expectCompleteRuns(check("a.c", R"(int printf(const char *, ...);
    int main(void) {
      int value;
      asm goto("movl $5, %0; jmp %l1" : "=r"(value) : : "cc" : done);
      return 1;
    done:
      printf("%d", value);
    })"),
                     "5");
  expectCompleteRuns(check("a.c", R"(int puts(const char *);
    static void *context[5];
    static void unwind(void) { __builtin_longjmp(context, 1); }
    int main(void) { if (__builtin_setjmp(context) == 0) unwind(); puts("back"); })"),
                     "back");
}

TEST_F(CheckAttribution, ARunThatCannotBeMadeGivesStatusTwo) {
  // Without the `used` attribute, a pass may remove a variable that only assembly text names.
  const std::string source = R"c(static int counter;
    int main(void) { counter = 1; __asm__ volatile("incl counter(%%rip)" ::: "memory"); })c";
  const Finished finished = check("a.c", source, {"--passes", "llvm(globalopt)", "--json"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("the check is incomplete. After the passes"));
  EXPECT_THAT(finished.output, HasSubstr(R"("failures":["After the passes)"));
}
#endif

TEST_F(CheckAttribution, ACrashOnlyWithProbesGivesStatusTwo) {
  // Probes move stack objects to the heap, far from the frame.
  const Finished finished = check("a.c", R"(void abort(void);
    int main(void) { char c; if ((unsigned long)__builtin_frame_address(0) - (unsigned long)&c > 4096) abort(); })");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("With probes, the program aborted"));
}

} // namespace
} // namespace passlab::test
