// Local refs, and the calls and references that no use list shows.
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/IR/Verifier.h>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// The verdict on the first global variable, such as "moved". The transformed IR must verify.
std::string getFirstVerdict(const Input& input) {
  Program program(input);
  const Outcome outcome =
      runPasses(program, {.passes = {"local-refs"}, .report = ReportFormat::Json});
  EXPECT_FALSE(llvm::verifyModule(program.module(), &llvm::errs()));
  const llvm::json::Value result = parseJson(outcome.reports.at(0).module);
  return result.getAsObject()
      ->getArray("globals")
      ->front()
      .getAsObject()
      ->getString("verdict")
      ->str();
}

/// `main` is the only user of `count`, and then runs `statements`.
Input makeCountingProgram(const std::string& declarations, const std::string& statements,
                          Language language = Language::C, std::vector<std::string> flags = {}) {
  const std::string text = "#include <stdio.h>\n#include <stdlib.h>\nstatic int count;\n" +
                           declarations + "\nint main(int argc, char** argv) {\n count++;\n" +
                           statements + "\n return count;\n}\n";
  return compile({{{language == Language::C ? "a.c" : "a.cpp", language, text}}, std::move(flags)});
}

std::vector<std::string> getSteps(const Input& input, const std::string& function,
                                  const std::string& kind) {
  return sentences(traceOf(input, {"local-refs"}, function), kind);
}

bool isCountPromoted(const Input& input) {
  Program program(input);
  runPasses(program, {.passes = {"local-refs"}});
  return !program.module().getNamedGlobal("count") && !program.module().getNamedGlobal("_ZL5count");
}

TEST(LocalRefsReentry, MainKeepsItsGlobalWhenAnotherFileCallsItAgain) {
  const Scratch scratch;
  const std::string transformed = scratch.path("a.ll");
  ASSERT_EQ(passlab({"transform", projectFile("tests/inputs/main-reentered.c"), "-o", transformed})
                .status,
            0);
  const Program linked(
      compile({{readSourceFile(transformed),
                readSourceFile(projectFile("tests/inputs/main-reentered-caller.c"))}}));
  EXPECT_EQ(runModule(linked.module()).status, 4);
}

TEST(LocalRefsReentry, EachPathToUnknownCodeIsNamed) {
  for (const auto& [declarations, statements, reason] : std::vector<std::array<std::string, 3>>{
           {"void again(void);", "again();", "@main calls @again"},
           {"void again(void); static void relay(void) { again(); }", "relay();",
            "@relay calls @again"},
           {"__attribute__((weak)) void hook(void) {}", "hook();", "@main calls @hook"},
           {"extern void (*hook)(void);", "hook();", "calls through a pointer"},
           {"void (*hook)(void);", "hook();", "calls through a pointer"},
           {"", "((void (*)(void))0x1000)();", "calls through a pointer"},
           {"void again(void);", "void (*volatile p)(void) = again; p();",
            "calls through a pointer"},
           {"static void own(void) {}", "void (*p)(void) = own; fread(&p, 8, 1, stdin); p();",
            "calls through a pointer"},
           {"void again(void);", "atexit(again);", "@atexit, which may call back"},
           {"extern int (*order)(const void*, const void*);", "qsort(argv, argc, 8, order);",
            "@qsort, which may call back"},
           {"void again(void); __attribute__((destructor)) static void end(void) { again(); }", "",
            "@end calls @again"},
           {"void again(void); __attribute__((used, section(\".fini_array\"))) static void "
            "(*end)(void) = again;",
            "", "the address of @again"},
           {"", "__asm__(\"call again\");", "assembly code"},
           {"__asm__(\".section .fini_array\\n.quad again\\n.text\");", "", "assembly code"},
           {"", "__asm__(\"call main\");", "Assembly code names @main"}}) {
    SCOPED_TRACE(declarations + statements);
    const Input input = makeCountingProgram(declarations, statements);
    EXPECT_FALSE(isCountPromoted(input));
    EXPECT_THAT(getSteps(input, "main", "mark-multi-used"), Contains(HasSubstr(reason)));
  }
}

TEST(LocalRefsReentry, KnownCodeKeepsThePromotion) {
  for (const auto& [declarations, statements] : std::vector<std::array<std::string, 2>>{
           {"#include <assert.h>\n#include <ctype.h>\n#include <errno.h>\n#include <time.h>",
            "int n; scanf(\"%d\", &n); assert(isalpha(n)); srand(time(0)); errno = rand();"
            "fprintf(stderr, \"%ld\", strtol(*argv, 0, 10)); if (n) exit(1);"},
           {"static void own(void) { puts(\"\"); }", "atexit(own);"},
           {"static void a(void) {} static void b(void) {}",
            "void (*volatile p)(void) = argc ? a : b; p();"},
           {"__attribute__((leaf)) void pure(void);", "pure();"},
           {"void again(void); static void uncalled(void) { again(); }", ""},
           {"extern int limit;",
            "printf(\"%d\", limit); __asm__ volatile(\"\" ::: \"memory\");"}}) {
    SCOPED_TRACE(declarations + statements);
    const Input input = makeCountingProgram(declarations, statements);
    EXPECT_TRUE(isCountPromoted(input));
    EXPECT_THAT(getSteps(input, "main", "runs-once"), ElementsAre(HasSubstr("no unknown code")));
  }
}

TEST(LocalRefsReentry, LibraryNamesMeanNothingInFreestandingCode) {
  EXPECT_FALSE(
      isCountPromoted(makeCountingProgram("", "puts(\"\");", Language::C, {"-ffreestanding"})));
}

TEST(LocalRefsReentry, TheCppLibraryIsKnownUnlessItGetsAnExternalObject) {
  EXPECT_TRUE(isCountPromoted(
      makeCountingProgram("#include <iostream>",
                          "std::cout << std::string(*argv) << argc << std::endl;", Language::Cpp)));
  EXPECT_FALSE(isCountPromoted(makeCountingProgram(
      "#include <iostream>\nextern std::ostream logger;", "logger << argc;", Language::Cpp)));
}

TEST(LocalRefsReentry, ACalleeOfAReentrantMainIsMultiUsed) {
  const Input input = cInput("void again(void); static int count;"
                             "static int next(void) { return ++count; }"
                             "int main(void) { if (next() < 3) again(); }");
  EXPECT_THAT(getSteps(input, "next", "mark-multi-used"),
              ElementsAre(HasSubstr("@main calls @again"), HasSubstr("is in @main")));
}

TEST(LocalRefsReferences, AssociatedMetadataKeepsItsGlobal) {
  EXPECT_EQ(getFirstVerdict(fileInput("tests/inputs/associated-metadata.ll")), "named by metadata");
}

TEST(LocalRefsReferences, EachKindOfReferenceKeepsAGlobal) {
  for (const auto& [topLevel, suffix, verdict] : std::vector<std::array<std::string, 3>>{
           {"!names = !{!0}\n!0 = !{!1}\n!1 = distinct !{!1, ptr @x}", "", "named by metadata"},
           {"!names = !{!0}\n!0 = !{ptr getelementptr (i8, ptr @x, i64 1)}", "",
            "named by metadata"},
           {"!0 = !{ptr @x}", ", !custom !0", "named by metadata"},
           {"declare !custom !0 void @f()\n!0 = !{ptr @x}", "", "named by metadata"},
           {"module asm \".globl x\"", "", "named by assembly"},
           {"", "\ncall void asm \"incl x(%rip)\", \"\"()", "named by assembly"},
           {"target datalayout = \"e-m:o\"\nmodule asm \".globl _x\"", "", "named by assembly"},
           {"module asm \".globl max\"", "", "moved"},
           {"@y = global i32 0\n!0 = !{ptr @y}", ", !custom !0", "moved"}}) {
    // A data layout has to come first, and `@x` has to be the first global.
    const bool isLayout = topLevel.starts_with("target");
    const std::string global = "\n@x = internal global i32 1\n";
    EXPECT_EQ(getFirstVerdict(irInput(std::format(
                  "{}\ndefine i32 @main() {{\n%v = load i32, ptr @x{}\nret i32 %v\n}}\n",
                  isLayout ? topLevel + global : global + topLevel, suffix))),
              verdict)
        << topLevel << suffix;
  }
}

TEST(LocalRefsReferences, AComdatKeepsItsKey) {
  EXPECT_EQ(getFirstVerdict(irInput(R"(
    $x = comdat any
    @x = internal global i32 1, comdat
    @y = global i32 2, comdat($x)
    define i32 @main() {
      %v = load i32, ptr @x
      ret i32 %v
    })")),
            "in a comdat");
}

TEST(LocalRefsReferences, DebugInformationKeepsNoGlobal) {
  EXPECT_TRUE(isCountPromoted(makeCountingProgram("", "int* p = &count; ++*p;")));
}

TEST(LocalRefsReferences, AFunctionThatCanBeFoundWithoutAUseIsMultiUsed) {
  for (const auto& [topLevel, attribute, reason] : std::vector<std::array<std::string, 3>>{
           {"module asm \".globl next\"", "", "Assembly code names @next"},
           {"", "section \"hooks\"", "named section"}}) {
    const Input input = irInput(std::format("{}\n@x = internal global i32 1\ndefine internal void "
                                            "@next() {} {{\nstore i32 2, ptr @x\nret void\n}}\n",
                                            topLevel, attribute));
    EXPECT_EQ(getFirstVerdict(input), "must outlive a call");
    EXPECT_THAT(getSteps(input, "next", "mark-multi-used"),
                ElementsAre(AllOf(HasSubstr("@next may run many times"), HasSubstr(reason))));
  }
}

} // namespace
} // namespace passlab::test
