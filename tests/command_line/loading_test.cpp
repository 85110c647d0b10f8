// Loading: data layouts, pasted markup, uncalled functions, and how clang is run.
#include "engine/program/clang.h"
#include "engine/program/user_functions.h"
#include "tests/support/processes.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <sys/wait.h>
#include <thread>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;
using Strings = std::vector<std::string>;

struct LoadedProgram {
  std::string ir;
  Strings titles;
  Strings notes;
};

SourceFile makeFile(const std::string& path, std::string contents) {
  return {path, languageOf(path).value(), std::move(contents)};
}

LoadedProgram loadFiles(std::vector<SourceFile> files, Strings flags = {}) {
  Notes notes;
  const Program program(compile({std::move(files), std::move(flags)}, notes));
  LoadedProgram loaded{textOf(program.module())};
  for (const FunctionInfo& function : program.functions())
    loaded.titles.push_back(function.title);
  for (const Diagnostic& note : notes)
    loaded.notes.push_back(note.message);
  return loaded;
}

LoadedProgram loadFile(const std::string& path, std::string contents, Strings flags = {}) {
  return loadFiles({makeFile(path, std::move(contents))}, std::move(flags));
}

std::string getLoadError(const std::string& path, std::string contents, Strings flags = {}) {
  try {
    return "it loads as " + loadFile(path, std::move(contents), std::move(flags)).ir;
  } catch (const InputError& error) {
    return error.what();
  }
}

const std::string loadsI64 = "define i64 @f(ptr %p) {\n  %v = load i64, ptr %p\n  ret i64 %v\n}\n";
const std::string i686Triple = "target triple = \"i686-linux-gnu\"\n";

TEST(DataLayout, TransformedIrComputesTheSameResult) {
  const std::string path = projectFile("tests/inputs/missing-datalayout.ll");
  const std::string text = contentsOf(path);
  const Scratch scratch;
  ASSERT_EQ(execute({llvmTool("llvm-as"), path, "-o", scratch.path("a.bc")}).status, 0);
  for (const std::string& input :
       {path, scratch.path("a.bc"), scratch.write("a.ll", text.substr(text.find("%S =")))}) {
    const Finished run = passlab({"transform", input, "-o", "-"});
    EXPECT_THAT(run.errors, StartsWith(input + ": note: missing target datalayout"));
    const Program transformed(irInput(run.output));
    EXPECT_EQ(runModule(transformed.module()).status, 10) << input;
  }
}

TEST(DataLayout, IsTheTriplesOrElseTheHostsAndSetsDefaultAlignments) {
  const LoadedProgram foreign = loadFile("a.ll", i686Triple + loadsI64);
  EXPECT_THAT(foreign.ir, AllOf(HasSubstr("-p:32:32-"), HasSubstr("ptr %p, align 4")));
  EXPECT_THAT(foreign.notes, ElementsAre(HasSubstr("the target triple, i686-linux-gnu")));
  for (const std::string header : {"", "target triple = \"nonsense\"\n"}) {
    const LoadedProgram host = loadFile("a.ll", header + loadsI64);
    EXPECT_THAT(host.ir, HasSubstr("ptr %p, align 8"));
    EXPECT_THAT(host.notes, ElementsAre(HasSubstr("this machine")));
  }
  const LoadedProgram stated = loadFile("a.ll", "target datalayout = \"e-i64:16\"\n" + loadsI64);
  EXPECT_THAT(stated.ir, HasSubstr("ptr %p, align 2"));
  EXPECT_THAT(stated.notes, IsEmpty());
  EXPECT_THAT(loadFile("a.ll", "define i8 @f() { ret i8 0 }").notes, IsEmpty());
}

TEST(DataLayout, EveryArchitectureLoads) {
  for (int arch = 0; arch <= llvm::Triple::LastArchType; ++arch) {
    const std::string name = llvm::Triple::getArchTypeName(llvm::Triple::ArchType(arch)).str();
    EXPECT_THAT(loadFile("a.ll", std::format("target triple = \"{}\"\n{}", name, loadsI64)).ir,
                HasSubstr("target datalayout"))
        << name;
  }
}

TEST(DataLayout, LinkedFilesShareOne) {
  const LoadedProgram linked =
      loadFiles({makeFile("a.ll", i686Triple), makeFile("b.ll", loadsI64)});
  EXPECT_THAT(linked.ir, HasSubstr("ptr %p, align 4"));
  EXPECT_THAT(linked.notes, ElementsAre(HasSubstr("that of a.ll")));
  EXPECT_THAT([] { loadFiles({makeFile("a.c", "int g;"), makeFile("b.ll", i686Triple)}); },
              ThrowsMessage<InputError>(AllOf(StartsWith("b.ll"), HasSubstr("32-bit pointers"))));
}

TEST(PastedMarkup, IsRemovedWithANote) {
  const std::string plain = "define i8 @f() {\n  ret i8 1\n}\n";
  for (const auto& [text, note] : std::vector<std::pair<std::string, std::string>>{
           {"\x1B[1;34mdefine\x1B[0m i8 @f() {\n  \x1B[01;31m\x1B[Kret\x1B(B\x1B[m i8 1\n}",
            "ANSI"},
           {"```llvm\n" + plain + "```\n", "Markdown"},
           {"~~~\r\n" + plain + "~~~\r\n", "Markdown"},
           {"```\n" + plain, "Markdown"},
           {plain + "```\n", "Markdown"},
           {"It's\n```c\nchar f() { return 1; }\n```\nas IR:\n```llvm\n" + plain + "```\nOK?",
            "Markdown"}}) {
    const LoadedProgram loaded = loadFile("a.ll", text);
    EXPECT_EQ(loaded.ir, loadFile("a.ll", plain).ir);
    EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr(note)));
  }
  EXPECT_THAT(getLoadError("a.c", "Try:\n```c\nint f() { return y; }\n```\n"),
              StartsWith("a.c:3:18: error: use of undeclared"));
}

TEST(PastedMarkup, StaysInStringsAndComments) {
  const LoadedProgram loaded = loadFile("a.c", "/*\n```\nf()\n```\n*/\nchar s[] = \"\x1B[1m\";");
  EXPECT_THAT(loaded.ir, HasSubstr("\\1B[1m"));
  EXPECT_THAT(loaded.notes, IsEmpty());
}

TEST(PastedMarkup, AnErrorNamesDumpsAndLineNumbers) {
  const std::string dump = "*** IR Dump After DCEPass on f ***\ndefine i8 @f() {\n  ret i8 1\n}\n";
  EXPECT_THAT(loadFile("a.ll", "; " + dump).titles, ElementsAre("f"));
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {std::format("; {0}; {0}", dump), "contains 2 IR dumps"},
           {dump + dump, "contains 2 IR dumps"},
           {dump, "header of an IR dump"},
           {"; *** IR Dump After LICMPass ***\n; Loop:\nh:\n br label %h\n", "only a loop"},
           {"[1;34mdefine[0m i8 @f() { ret i8 1 }", "ANSI color codes"},
           {"define i8 @f() {\n2   ret i8 1\n3 }", "line numbers"}})
    EXPECT_THAT(getLoadError("a.ll", text), HasSubstr(error));
}

TEST(UncalledFunctions, AreKeptInCWithAnyFlags) {
  const std::string source = "#include <stdlib.h>\n"
                             "static int fact(int n) { return n ? n * fact(n - 1) : 1; }\n"
                             "static int odd(int n);\n"
                             "static int even(int n) { return !n || odd(n - 1); }\n"
                             "static int odd(int n) { return n && even(n - 1); }\n"
                             "__attribute__((unused)) static inline int one(void) { return 1; }\n"
                             "inline int two(void) { return 2; }\n"
                             "#define DEFINE(name) static void name(void) {}\nDEFINE(last)\n";
  for (const Strings& flags : {Strings{}, {"-w"}, {"-Werror"}})
    EXPECT_THAT(loadFile("a.c", source, flags).titles,
                ElementsAre("fact", "even", "odd", "one", "two", "last"));
  const LoadedProgram stripped = loadFile("a.c", source, {"-g0"});
  EXPECT_EQ(stripped.titles.size(), 6U);
  EXPECT_THAT(stripped.ir, Not(HasSubstr("!dbg")));
}

TEST(UncalledFunctions, OneThatDoesNotCompileIsOmittedWithANote) {
  const LoadedProgram loaded =
      loadFile("a.c",
               "__attribute__((always_inline, target(\"avx\"))) static void wide(void) {}\n"
               "static void wrapper(void) { wide(); }\nvoid f(void) {}",
               {"--target=x86_64-linux-gnu"});
  EXPECT_THAT(loaded.titles, ElementsAre("f"));
  EXPECT_THAT(loaded.notes, ElementsAre(HasSubstr("requires target feature")));
}

TEST(UncalledFunctions, AreKeptInCpp) {
  for (const auto& [source, title] : std::vector<std::pair<std::string, std::string>>{
           {"struct S { int sum(int k) { return k; } };", "S::sum(int)"},
           {"struct S { int a() { return 1; } int b() { return 2; } }; int x = S().a();", "S::b()"},
           {"int f(int) { return 1; }\ninline int f(char) { return 2; }", "f(char)"},
           {"struct S {\n int a;\n S(int)\n : a{1} {}\n};", "S::S(int)"},
           {"struct S { bool operator<(S) const { return 1; } };", "S::operator<(S) const"},
           {"namespace { void f() {} }", "(anonymous namespace)::f()"},
           {"extern \"C\" { inline void f() {} }", "f"},
           {"auto s = R\"x(\" /*)x\"; int n = 1'0;\nconstexpr char f() { return '{'; }", "f()"},
           {"template <class T> void f();\ntemplate <> inline void f<int>() {}", "void f<int>()"},
           {"#define get(n) int n() { return 1; }\nstruct S { get(a) };", "S::a()"}})
    EXPECT_THAT(loadFile("a.cpp", source, {"-w"}).titles, Contains(title)) << source;
}

TEST(UncalledFunctions, BringNoLibraryFunctionAlong) {
  const std::string source = "#include <bits/stdc++.h>\nint main() { std::cout << 1; }\n";
  Strings expected = loadFile("a.cpp", source).titles;
  expected.emplace_back("unused()");
  EXPECT_THAT(loadFile("a.cpp", source + "static void unused() {}").titles,
              testing::UnorderedElementsAreArray(expected));
}

TEST(UncalledFunctions, AreKeptInEveryLinkedFile) {
  const std::string shared = "static void helper(void) {}\ninline int one(void) { return 1; }\n";
  const LoadedProgram linked =
      loadFiles({makeFile("a.c", shared), makeFile("b.c", shared),
                 makeFile("c.cpp", "struct S { void m() {} };"),
                 makeFile("d.ll", "define internal void @ir() { ret void }")});
  EXPECT_THAT(linked.titles, testing::UnorderedElementsAre("helper", StartsWith("helper."), "one",
                                                           "S::m()", "ir"));
  EXPECT_THAT(linked.ir, Not(HasSubstr("passlab.")));
}

TEST(UncalledFunctions, NeedNoSecondCompilationIfThereAreNone) {
  const SourceFile file = makeFile("a.cpp", R"(template <class T> T unused(T x) { return x; }
struct S {
  int a, b;
  S() : a{1}, b{2} { if (a) { b = 3; } }
  ~S() {}
  explicit operator int() const { return a; }
};
// void comment() {}
static int
get_value(S& s)
{ return [&] { return int(s); }(); }
int main() { S s; return get_value(s); })");
  const Program program(compile({{file}}));
  EXPECT_FALSE(predictUncalledFunctions(file.contents));
  EXPECT_TRUE(predictUncalledFunctions(file.contents + "class T { void m() {} };"));
  EXPECT_FALSE(mayLackFunctions(program.module(), file));
  EXPECT_TRUE(mayLackFunctions(program.module(), makeFile("a.cpp", file.contents + "\nS f() {}")));
}

TEST(FunctionNames, NeedNoParametersScopesOrTemplateArguments) {
  const Program program(compile({{makeFile("a.cpp", R"(
int f(int n) { auto g = [&] { return n; }; return g(); }
template <class T> T twice(T x) { return x + x; }
[[gnu::abi_tag("v2")]] int tagged() { return twice(1); }
namespace n { struct S { virtual ~S(); int sum() const { return 1; } }; S::~S() {} }
void both(int) {}
void both(char) {})")}}));
  for (const auto& [name, symbol] :
       {std::pair("f", "_Z1fi"), std::pair("twice", "_Z5twiceIiET_S0_"),
        std::pair("tagged", "_Z6taggedB2v2v"), std::pair("S::sum", "_ZNK1n1S3sumEv"),
        std::pair("sum", "_ZNK1n1S3sumEv"), std::pair("n::S::~S", "_ZN1n1SD2Ev")})
    EXPECT_EQ(program.function(name).getName(), symbol);
  EXPECT_THAT([&] { program.function("both"); },
              ThrowsMessage<InputError>(HasSubstr("both(int) or both(char)")));
  EXPECT_THROW(program.function("um"), InputError);
}

TEST(Extensions, MeanWhatTheyMeanToClang) {
  for (const char* path : {"a.C", "a.H", "a.CPP", "a.CC", "a.hxx", "a.cppm", "a.c++m", "a.iim"})
    EXPECT_THAT(loadFile(path, "class A {}; void f(A&) {}").titles, ElementsAre("f(A&)")) << path;
  for (const char* path : {"a.c", "a.h", "a.i"})
    EXPECT_EQ(languageOf(path), Language::C);
}

TEST(ClangProcess, DiagnosticFlagsKeepErrorsAtTheirLines) {
  for (const char* flag : {"-fdiagnostics-color=always", "-fcolor-diagnostics",
                           "-fdiagnostics-format=msvc", "-fmessage-length=20", "-fno-show-column",
                           "-fno-show-source-location", "-fdiagnostics-print-source-range-info"})
    EXPECT_EQ(getLoadError("a.c", "\nint f() { return y; }", {flag}),
              "a.c:2:18: error: use of undeclared identifier 'y'")
        << flag;
}

TEST(ClangProcess, IsSearchedForInPath) {
  const Scratch scratch;
  std::filesystem::create_symlink(llvmTool("clang"), scratch.path("clang-99"));
  const Finished run =
      execute({"env", "PATH=" + scratch.path(""), "PASSLAB_CLANG=clang-99", buildFile("passlab"),
               "analyze", scratch.write("a.c", "void f() {}")});
  EXPECT_THAT(run.output, HasSubstr("function f")) << run.errors;
}

TEST(ClangProcess, ASignalEndsItAndRemovesItsFiles) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const Scratch scratch;
    const Scratch temporary;
    // clang blocks while it opens a FIFO that has no writer.
    ASSERT_EQ(execute({"mkfifo", scratch.path("blocked.h")}).status, 0);
    const Strings words{"env",
                        "--default-signal",
                        "TMPDIR=" + temporary.path(""),
                        buildFile("passlab"),
                        "analyze",
                        scratch.write("a.c", "#include \"blocked.h\"\n")};
    const pid_t command =
        llvm::sys::ExecuteNoWait(*llvm::sys::findProgramByName("env"),
                                 std::vector<llvm::StringRef>(words.begin(), words.end()), {})
            .Pid;
    while (childrenOf(command).empty())
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const pid_t clang = childrenOf(command).front();
    EXPECT_FALSE(std::filesystem::is_empty(temporary.path("")));
    kill(command, signal);
    int status = 0;
    waitpid(command, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal) << status;
    EXPECT_FALSE(isRunning(clang));
    EXPECT_TRUE(std::filesystem::is_empty(temporary.path("")));
  }
}

} // namespace
} // namespace passlab::test
