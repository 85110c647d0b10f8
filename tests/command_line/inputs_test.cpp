// The files that people bring: pasted, old, foreign, or saved in another way.
#include "engine/program/notes.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// A file as it loads, with each note as "LINE: message".
struct Loaded {
  explicit Loaded(SourceFile file, std::vector<std::string> flags = {}) {
    Notes found;
    input = compile({{std::move(file)}, std::move(flags)}, found);
    for (const Diagnostic& note : found)
      notes.push_back(std::to_string(note.line) + ": " + note.message);
    const Program program(input);
    text = textOf(program.module());
    for (const FunctionInfo& function : program.functions())
      functions.push_back(function.title);
  }

  std::size_t loopsIn(const std::string& function) const {
    return resultOf(input, {"loops"}, function).getAsObject()->getArray("loops")->size();
  }

  Input input;
  std::vector<std::string> notes;
  std::string text;
  std::vector<std::string> functions;
};

SourceFile ir(std::string text) {
  return {"a.ll", Language::Ir, std::move(text)};
}

SourceFile c(std::string text) {
  return {"a.c", Language::C, std::move(text)};
}

SourceFile reported(const std::string& name) {
  return readSourceFile(projectFile("tests/inputs/" + name));
}

/// "LINE: message"
std::string errorOf(SourceFile file, std::vector<std::string> flags = {}) {
  try {
    return "it loads as " + Loaded(std::move(file), std::move(flags)).text;
  } catch (const InputError& error) {
    return std::to_string(error.diagnostics()[0].line) + ": " + error.diagnostics()[0].message;
  }
}

std::string fromClang(const std::string& clang, const std::string& source,
                      std::vector<std::string> flags) {
  flags.insert(flags.begin(), {clang, "-emit-llvm", "-o", "-"});
  flags.emplace_back("-");
  const Finished run = execute(flags, source);
  EXPECT_EQ(run.status, 0) << run.errors;
  return run.output;
}

std::string withoutLines(const std::string& text, const char* pattern) {
  const llvm::Regex hidden(pattern);
  std::string kept;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    kept += hidden.match(line) ? "" : line.str() + "\n";
  return kept;
}

const std::string calling = "void emit(int);\nextern int limit;\n"
                            "int f(int n) {\n  int s = 0;\n"
                            "  while (s < n + limit) { emit(s); s += 3; }\n  return s;\n}\n";
const std::string throwing =
    "namespace std { template <class T> T most(T a, T b) { return a < b ? b : a; } }\n"
    "struct Guard { ~Guard(); };\nvoid risky(int);\n"
    "template <class T> T twice(T x) { return x + x; }\n"
    "int f(int n) {\n  Guard g;\n"
    "  try { while (n < 99) risky(n = std::most(twice(n), 1)); } catch (int e) { return e; }\n"
    "  return n;\n}\n";

TEST(PastedIr, LoadsAndListsItsRepairs) {
  const Loaded pasted(reported("filtered-paste.ll"));
  EXPECT_THAT(pasted.notes, ElementsAre(StartsWith("5: missing attributes #0 and #2"),
                                        StartsWith("10: missing metadata !5 and !9"),
                                        StartsWith("11: missing declaration of @\"notify(int)\""),
                                        StartsWith("0: missing target datalayout")));
  EXPECT_THAT(pasted.text, HasSubstr("declare void @\"notify(int)\"(i32)\n"));
  EXPECT_EQ(pasted.loopsIn("ring(int*)"), 1U);
  EXPECT_THAT(sentences(traceOf(pasted.input, {"ranges"}, "ring(int*)")),
              testing::Contains(HasSubstr("0..3")));
}

TEST(PastedIr, CommandsListTheRepairsBesideTheirResults) {
  const std::string path = projectFile("tests/inputs/filtered-paste.ll");
  for (const char* command : {"analyze", "steps", "compare"}) {
    const Finished run = passlab({command, path, "--json"});
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(parseJson(run.output).getAsObject());
    EXPECT_THAT(run.errors, HasSubstr(path + ":11:13: note: missing declaration"));
  }
}

TEST(PastedIr, LoadsWhicheverPartsTheViewHid) {
  for (const char* level : {"-O0", "-O1"}) {
    const std::string whole = fromClang(llvmTool("clang"), throwing, {"-S", "-g", level, "-xc++"});
    EXPECT_THAT(Loaded(ir(whole)).notes, IsEmpty());
    for (const char* hidden : {"^!", "^!.*DILocation", "^!.*DIFile", "^![0-9]", "^attributes",
                               "^declare|^@", "^\\$", "^[!@$;]|^attributes|^declare|^target"}) {
      const std::string text = withoutLines(whole, hidden);
      const Loaded pasted(ir(text));
      EXPECT_EQ(pasted.functions.front(), "f(int)") << hidden;
      EXPECT_EQ(pasted.loopsIn("f(int)"), 1U) << hidden;
      EXPECT_EQ(pasted.notes.empty(), text.size() > whole.size()) << hidden;
    }
  }
}

TEST(PastedIr, KeepsTheMetadataThatIsComplete) {
  const Loaded pasted(ir("define i8 @f(ptr %p) {\n  %v = load i8, ptr %p, !tbaa !2, !range !1\n"
                         "  ret i8 %v\n}\n!1 = !{i8 0, i8 5}\n!2 = !{!3, !3, i64 0}\n"));
  EXPECT_THAT(pasted.text, AllOf(HasSubstr("!range"), Not(HasSubstr("!tbaa"))));
}

TEST(PastedIr, TakesDemangledNamesAndAWebPagesSpaces) {
  const Loaded pasted(ir("define i32 @Shape::area(int) const(i32 %n) {\n"
                         "\xC2\xA0 %r = call i32 @int twice<int>(int)(i32 %n) ; a(b)(c)\n"
                         "  ret i32 %r\n}\n@s = constant [2 x i8] c\"\xC2\xA0\"\n"));
  EXPECT_THAT(pasted.functions, ElementsAre("Shape::area(int) const"));
  EXPECT_THAT(pasted.text,
              AllOf(HasSubstr("declare i32 @\"int twice<int>(int)\"(i32)"), HasSubstr("\\C2\\A0")));
  EXPECT_THAT(pasted.notes, ElementsAre(StartsWith("1: demangled"), StartsWith("2: no-break"),
                                        StartsWith("2: missing declaration")));
}

TEST(PastedIr, GapsInTheNumbersAreAnnounced) {
  EXPECT_THAT(Loaded(reported("value-numbering.ll")).notes,
              ElementsAre(AllOf(StartsWith("5: "), HasSubstr("shows %5 as %2 and %9 as %3"))));
  EXPECT_THAT(Loaded(ir("define void @f() {\n  br label %7\n7:\n  ret void\n}\n")).notes,
              ElementsAre(HasSubstr("shows %7 as %1")));
  // The argument and the first call take their numbers without showing them.
  EXPECT_THAT(Loaded(ir("define i32 @f(i32) {\n  call i32 @f(i32 1)\n  %3 = add i32 %2, 1\n"
                        "  ret i32 %3\n}\n"))
                  .notes,
              IsEmpty());
}

TEST(HandWrittenIr, ErrorsSayWhatToDo) {
  const auto body = [](const std::string& lines) {
    return ir("define void @f(ptr %p, i32 %0) {\nentry:\n" + lines + "\n  ret void\n}\n");
  };
  EXPECT_EQ(errorOf(reported("value-number-taken.ll")),
            "5: the entry block has no name, so it has already taken %1; write %2, or a name");
  EXPECT_EQ(errorOf(ir("; define void @f() {\nentry:\n")), "2: expected top-level entity");
  for (const auto& [file, error] : std::vector<std::pair<SourceFile, std::string>>{
           {body("%0 = add i32 1, 1"), "3: %0 is too low here"},
           {body("%v = alloca %struct.S"), "type { … }"},
           {body("%v = frobnicate i32 1"), "does not know the word 'frobnicate'"},
           {body("call void @\xE2\x80\x9Cg\xE2\x80\x9D()"), "typographic"},
           {ir("%a = add i32 1, 2\n"), "1: expected 'type' after name: IR needs a function"},
           {ir("define void @f() {\n  ret [1 y i8] 0\n}\n!0 = !{!\"clang version 99.0\"}\n"),
            "from clang 99, and this syntax may be too new"}})
    EXPECT_THAT(errorOf(file), HasSubstr(error));
}

TEST(HandWrittenIr, AnInvalidEditAmidDebugInformationHasItsLine) {
  std::string text = fromClang(llvmTool("clang"), calling, {"-S", "-g", "-xc"});
  const std::size_t at = text.find("  ret i32");
  text.insert(at, "  %self = add i32 %self, 1\n");
  const auto line = llvm::StringRef(text).take_front(at).count('\n') + 1;
  EXPECT_THAT(errorOf(ir(text)), StartsWith(std::to_string(line) + ": invalid IR: "));
}

TEST(OldIr, TypedPointersLoad) {
  EXPECT_THAT(Loaded(reported("old-typed-pointers.ll")).text, HasSubstr("load i32, ptr %cell"));
}

TEST(OldIr, AnErrorShowsTheModernSpelling) {
  EXPECT_EQ(errorOf(reported("old-load-syntax.ll")),
            "6: this is the syntax of an LLVM older than 3.7; it is now written "
            "`%cell = getelementptr i32, ptr %row, i64 2`");
  for (const auto& [line, advice] : std::vector<std::array<std::string, 2>>{
           {"%v = load volatile i8** %p, align 8", "`%v = load volatile i8*, ptr %p, align 8`"},
           {"store i8* getelementptr inbounds ([2 x i8]* @s, i32 0, i32 1), i8** %p",
            "getelementptr inbounds ([2 x i8], ptr @s, i32 0, i32 1)"},
           {"call void @g(i8 1, %S* byval align 4 %p)", "`call void @g(i8 1, ptr byval(%S) align"},
           {"store i128 zext (i64 ptrtoint (i8* @s to i64) to i128), i128* %p", "older LLVM"}})
    EXPECT_THAT(errorOf(ir("define void @f(i8** %p) {\n" + line + "\nret void\n}\n")),
                AllOf(StartsWith("2: "), HasSubstr(advice)));
}

TEST(ForeignIr, LoadsFromOtherClangsAndForOtherTargets) {
  const std::vector<std::vector<std::string>> forms{
      {"-S", "-O0", "-g"}, {"-c", "-O1", "-g"}, {"-S", "-O2"}, {"-c", "-O0"}};
  std::size_t round = 0;
  for (const std::string& clang : {std::string("clang-14"), llvmTool("clang")})
    for (const std::string target : {"i686-linux-gnu", "armv7-none-eabi", "arm64-apple-macos",
                                     "x86_64-pc-windows-msvc", "wasm32"}) {
      std::vector<std::string> flags = forms[round++ % forms.size()];
      flags.insert(flags.end(), {"--target=" + target, "-xc++"});
      const Loaded loaded(ir(fromClang(clang, throwing, flags)));
      SCOPED_TRACE(testing::Message() << clang << " " << target);
      EXPECT_THAT(loaded.notes, IsEmpty());
      ASSERT_THAT(loaded.functions.front(), HasSubstr("f(int)"));
      EXPECT_EQ(loaded.loopsIn(loaded.functions.front()), 1U);
      EXPECT_EQ(traceOf(loaded.input,
                        {"dominators", "local-refs", "alias-sets", "ranges", "indvars"},
                        loaded.functions.front())
                    .passes.size(),
                6U);
    }
}

TEST(ForeignIr, TheLibrarysFunctionsComeLast) {
  std::string text;
  for (const char* symbol :
       {"_ZN4core3cmp3max17h0123456789abcdefE", "_ZSt3maxIiERKT_S2_S2_", "__cxx_global_var_init",
        "_ZN40_$LT$i32$u20$as$u20$core..iter..Step$GT$4next17h0123456789abcdefE",
        "_RNvNtCs1234_3std2rt5start", "_ZNSt6vectorIiSaIiEEixEm", "_Z4mineRSt6vectorIiSaIiEE"})
    text += std::string("define internal void @\"") + symbol + "\"() { ret void }\n";
  EXPECT_THAT(Loaded(ir(text)).functions.front(), StartsWith("mine("));
  EXPECT_THAT(Loaded({"a.cpp", Language::Cpp,
                      "#include <utility>\nint f(int a, int b) {\n"
                      "  std::swap(a, b);\n  return a;\n}\nvoid g() {}\n"})
                  .functions,
              ElementsAre("f(int, int)", "g()", HasSubstr("std::swap")));
}

TEST(ForeignIr, BitcodeThatIsCutShortSaysSo) {
  const std::string whole = fromClang(llvmTool("clang"), calling, {"-c", "-g", "-xc"});
  for (const std::size_t size : {std::size_t{4}, std::size_t{41}, whole.size() / 8 * 4})
    EXPECT_THAT(errorOf(ir(whole.substr(0, size))), HasSubstr("the bitcode is cut short"));
}

TEST(StudentsC, OldStyleLoadsWithNotes) {
  const Loaded old(c("twice(n) int n; { return n + n; }\n"
                     "main() {\n  printf(\"%d\", twice(2));\n  return;\n}\n"));
  EXPECT_THAT(old.functions, ElementsAre("twice", "main"));
  EXPECT_THAT(old.notes, AllOf(testing::Contains(AllOf(StartsWith("3: accepted as old C: "),
                                                       HasSubstr("'printf'"))),
                               testing::SizeIs(4)));
  EXPECT_THAT(errorOf(c("main() {\n  return y;\n}\n")), StartsWith("2: use of undeclared"));
}

TEST(StudentsC, TheNewestStandardsLoad) {
  const std::string modern = "bool f(int* p) { constexpr int k = 1'000; return p != nullptr; }\n";
  EXPECT_THAT(Loaded(c(modern)).notes, IsEmpty());
  EXPECT_THAT(errorOf(c(modern + "int g() { return y; }\n")), StartsWith("2: use of undeclared"));
  EXPECT_THAT(errorOf(c(modern), {"-std=c99"}), StartsWith("1: unknown type name 'bool'"));
  EXPECT_THAT(Loaded(c("int f(void) { auto half = 0.5; return half > 0; }")).text,
              HasSubstr("alloca double"));
  EXPECT_THAT(Loaded({"a.cpp", Language::Cpp, "int f(auto x) { return x; } int g = f(1);"}).text,
              HasSubstr("define"));
}

TEST(StudentsC, WarningsAndAFileWithoutFunctionsAreNoErrors) {
  EXPECT_THAT(Loaded(c("int f(int x) { if (x = 1) return 1 / 0; }")).functions, ElementsAre("f"));
  EXPECT_EQ(passlab({"analyze", "-", "--language", "c"}, "int only = 1;\n").status, 0);
  EXPECT_THAT(passlab({"steps", "-", "--language", "c"}).errors, HasSubstr("defines no function"));
}

TEST(StudentsC, TwoDefinitionsOfOneFunctionAreNamed) {
  const Scratch scratch;
  const Finished run = passlab(
      {"analyze", scratch.write("a.c", "int main() {}"), scratch.write("b.c", "int main() {}")});
  EXPECT_THAT(run.errors, AllOf(StartsWith(scratch.path("b.c")), HasSubstr("'main'")));
}

TEST(StudentsC, AMissingClangSaysWhatToDo) {
  const Finished run = execute({"env", "PASSLAB_CLANG=/absent/clang", buildFile("passlab"),
                                "analyze", projectFile("samples/loops/nested.c")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, AllOf(HasSubstr("/absent/clang"), HasSubstr("install clang-22")));
}

std::string replaced(const std::string& text, char letter, const std::string& with) {
  return llvm::join(llvm::split(text, letter), with);
}

/// ASCII in units of `width` bytes, after a byte-order mark.
std::string wide(const std::string& text, std::size_t width, bool isBigEndian) {
  std::string bytes;
  const auto add = [&](std::string unit) {
    unit.resize(width);
    bytes += isBigEndian ? std::string(unit.rbegin(), unit.rend()) : unit;
  };
  add("\xFF\xFE");
  for (const char letter : text)
    add({letter});
  return bytes;
}

TEST(Encodings, GiveTheSameProgramAndTheSameLines) {
  for (const auto& [clean, comment] :
       {std::pair(c(calling), "//"), std::pair(reported("optnone.ll"), ";")}) {
    const auto described = [&](const std::string& contents) {
      const Program program(compile({{{clean.path, clean.language, contents}}}));
      std::string lines;
      for (const llvm::Instruction& instruction : llvm::instructions(program.function("")))
        lines += instruction.getOpcodeName() + std::to_string(program.sourceLine(instruction));
      return lines;
    };
    const std::string& text = clean.contents;
    const std::string windows = replaced(text, '\n', "\r\n");
    const std::string expected = described(text);
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + text, windows + "\x1A", replaced(text, '\n', "\r"),
          text.substr(0, text.size() - 1), text + comment + " caf\xE9\n", wide(windows, 2, false),
          wide(text, 2, true), wide(text, 4, false)})
      EXPECT_EQ(described(saved), expected) << saved;
    EXPECT_THAT(errorOf({clean.path, clean.language, wide(text, 2, false).substr(2)}),
                HasSubstr("UTF-16 without a byte-order mark"));
    EXPECT_THAT(errorOf({clean.path, clean.language, wide(text, 2, false) + "x"}),
                HasSubstr("damaged"));
  }
}

TEST(Locales, ADecimalCommaChangesNoFile) {
  const Scratch scratch;
  ASSERT_EQ(execute({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch.path("de_DE")}).status,
            0);
  const auto inGerman = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"env", "LOCPATH=" + scratch.path(""), "LC_ALL=de_DE"});
    return execute(words);
  };
  ASSERT_EQ(inGerman({"printf", "%.1f", "1"}).output, "1,0");
  const std::string sample = projectFile("samples/loops/nested.c");
  for (const std::string ending : {".svg", ".json", ".dot", ".tex"}) {
    inGerman({buildFile("passlab"), "export", sample, "-o", scratch.path("de" + ending)});
    passlab({"export", sample, "-o", scratch.path("c" + ending)});
    EXPECT_EQ(contentsOf(scratch.path("de" + ending)), contentsOf(scratch.path("c" + ending)));
  }
  EXPECT_THAT(contentsOf(scratch.path("de.json")), HasSubstr("%for.cond"));
}

TEST(Paths, ALeadingDashIsNoOption) {
  const Scratch scratch;
  scratch.write("-o.c", calling);
  const Finished run =
      execute({"env", "-C", scratch.path(""), buildFile("passlab"), "analyze", "-o.c"});
  EXPECT_THAT(run.output, HasSubstr("function f")) << run.errors;
}

TEST(Outputs, AFullDiskLeavesTheOldFile) {
  const Scratch scratch;
  for (const auto& [command, name] :
       {std::pair("transform", "a.ll"), std::pair("export", "a.dot")}) {
    const Finished run = execute(
        {"prlimit", "--fsize=300", "env", "--ignore-signal=XFSZ", buildFile("passlab"), command,
         projectFile("tests/inputs/not-promotable.ll"), "-o", scratch.write(name, "old")});
    EXPECT_EQ(run.status, 2) << command;
    EXPECT_THAT(run.errors, HasSubstr("cannot write"));
    EXPECT_EQ(contentsOf(scratch.path(name)), "old");
  }
}

TEST(Encodings, AGraphFromAWindowsShellLoads) {
  EXPECT_THAT(passlab({"analyze", "-", "--language", "dot", "--passes", "loops"},
                      wide("digraph { A -> B -> A }\r\n", 2, false))
                  .output,
              HasSubstr("loop %A"));
}

TEST(Paths, AnyNameFindsItsHeadersAndItsLines) {
  const Scratch scratch;
  for (const std::string folder : {"my files", "Übung ①", "caf\xE9", "a=b,c:1:2"}) {
    std::filesystem::create_directory(scratch.path(folder));
    scratch.write(folder + "/local.h", "static int helper(void) { return 7; }\n");
    const Program program(compile({{readSourceFile(scratch.write(
        folder + "/-MAIN.c", "#include \"local.h\"\nstatic int f(void) { return helper(); }"))}}));
    EXPECT_THAT(program.functions(), ElementsAre(testing::FieldsAre("f", "f", 2, 1),
                                                 testing::FieldsAre("helper", "helper", 0, 1)))
        << folder;
  }
}

// As rustc writes it: cells of bytes, pairs as values, hashed symbols and a block that is never
// reached.
TEST(ForeignIr, RustsShapesLoadAndTransform) {
  const Scratch scratch;
  const std::string file = scratch.write("a.ll", R"(
define i64 @_ZN1a5count17h0123456789abcdefE(i64 %n) unnamed_addr {
start:
  %i = alloca [8 x i8], align 8
  store i64 0, ptr %i, align 8
  br label %bb1
bb1:
  %_3 = load i64, ptr %i, align 8
  %0 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %_3, i64 1)
  %_4.0 = extractvalue { i64, i1 } %0, 0
  store i64 %_4.0, ptr %i, align 8
  %_2 = icmp ult i64 %_4.0, %n
  br i1 %_2, label %bb1, label %bb2
bb2:
  ret i64 %_4.0
bb3:
  unreachable
}
)");
  const Loaded loaded(readSourceFile(file));
  EXPECT_THAT(loaded.functions, ElementsAre(StartsWith("a::count")));
  EXPECT_EQ(loaded.loopsIn("_ZN1a5count17h0123456789abcdefE"), 1U);
  EXPECT_THAT(passlab({"check", file, "--args", "5"}).output,
              AllOf(HasSubstr("returned 5"), HasSubstr("are the same")));
}

} // namespace
} // namespace passlab::test
