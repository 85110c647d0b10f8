// The commands, run as a script would run them.
#include "engine/pipeline/pass_table.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string sumEven = projectFile("samples/local-refs/sum_even.c");

std::vector<std::string> stringsUnder(const llvm::json::Array& objects, llvm::StringRef key) {
  std::vector<std::string> found;
  for (const llvm::json::Value& object : objects)
    found.push_back(object.getAsObject()->getString(key).value().str());
  return found;
}

llvm::json::Object documentOf(const std::vector<std::string>& words,
                              const std::string& input = "") {
  const Finished run = passlab(words, input);
  EXPECT_EQ(run.status, 0) << run.errors;
  llvm::json::Object document = *parseJson(run.output).getAsObject();
  EXPECT_EQ(document.getInteger("format"), 1);
  return document;
}

TEST(CommandLine, HelpAndVersionWorkEverywhere) {
  for (const std::string command : {"", "analyze", "steps", "transform", "alias", "export"})
    for (const std::string flag : {"--help", "--version"}) {
      const Finished run = command.empty() ? passlab({flag}) : passlab({command, flag});
      EXPECT_EQ(run.status, 0) << command << flag;
      EXPECT_THAT(run.output, HasSubstr(flag == "--help" ? "--passes" : "PassLab 0."));
    }
}

TEST(CommandLine, LoadsNoLibraryFromTheWorkingDirectory) {
  const Scratch scratch;
  scratch.write("libQt6Svg.so.6", "not a library");
  const Finished finished =
      execute({"env", "-C", scratch.path(""), buildFile("passlab"), "--version"});
  EXPECT_EQ(finished.status, 0) << finished.errors;
}

TEST(CommandLine, AnalyzeRunsTheSixPassesInOrder) {
  const llvm::json::Object document = documentOf({"analyze", sumEven, "--json"});
  const llvm::json::Array& passes = *document.getArray("passes");
  EXPECT_EQ(stringsUnder(passes, "pass"), defaultPasses());
  const llvm::json::Object& dominators = *passes[0].getAsObject();
  EXPECT_TRUE(dominators.getNumber("ms"));
  EXPECT_EQ(dominators.getObject("functions")
                ->getObject("sum_even")
                ->getObject("idom")
                ->getString("%if.end"),
            "%for.body");
  EXPECT_THAT(passlab({"analyze", sumEven, "--passes", "loops"}).output,
              StartsWith("loops\n  function sum_even\n    loop %for.cond, depth 1\n"));
}

TEST(CommandLine, StepsAreThoseOfTheFirstFunctionUnlessOneIsNamed) {
  const std::string source = "int one(int x) { return x; }\nint two(int x) { return x ? 1 : x; }\n";
  const auto steps = [&](std::vector<std::string> more) {
    more.insert(more.begin(),
                {"steps", "-", "--language", "c++", "--json", "--passes", "dominators"});
    return stringsUnder(*documentOf(more, source).getArray("steps"), "title");
  };
  EXPECT_THAT(steps({}), testing::Not(testing::Contains("%cond.true is number 2")));
  for (const char* name : {"two", "two(int)", "_Z3twoi"})
    EXPECT_THAT(steps({"--function", name}), testing::Contains("%cond.true is number 2"));
  EXPECT_THAT(steps({"--function", "two", "--notation", "textbook"}),
              testing::Contains("cond.true is number 2"));
}

TEST(CommandLine, ATenLineFunctionTakesTensOfStepsAPass) {
  const std::vector<std::string> passes =
      stringsUnder(*documentOf({"steps", sumEven, "--json"}).getArray("steps"), "pass");
  for (const char* pass : {"dominators", "local-refs", "loops", "ranges", "indvars"})
    EXPECT_THAT(std::ranges::count(passes, pass), testing::AllOf(testing::Ge(3), testing::Lt(100)));
}

TEST(CommandLine, TransformWritesTextAndBitcodeThatLoadAgain) {
  const Scratch scratch;
  for (const std::string name : {"out.ll", "out.bc"}) {
    ASSERT_EQ(passlab({"transform", sumEven, "-o", scratch.path(name)}).status, 0);
    const Finished again = passlab({"transform", scratch.path(name), "--passes", "", "-o", "-"});
    EXPECT_THAT(again.output, testing::AllOf(HasSubstr(" = phi i32"), Not(HasSubstr("alloca"))));
  }
  EXPECT_THAT(contentsOf(scratch.path("out.bc")), StartsWith("BC"));
}

TEST(CommandLine, LinksSeveralFilesAndPassesFlagsToClang) {
  const Scratch scratch;
  scratch.write("local.h", "int helper(void);\n");
  const Finished run =
      passlab({"transform",
               scratch.write("a.c", "#include \"local.h\"\nint main(void) { return helper(); }"),
               scratch.write("b.c", "int helper(void) { return ANSWER; }"), "-o", "-", "--",
               "-DANSWER=42"});
  EXPECT_THAT(run.output, testing::AllOf(HasSubstr("@main()"), HasSubstr("ret i32 42")));
}

TEST(CommandLine, AStaticFunctionThatNothingCallsIsKept) {
  const Finished run = passlab({"analyze", "-", "--language", "c", "--passes", "loops"},
                               "#include <stdlib.h>\nstatic int alone(int x) { return x; }\n");
  EXPECT_EQ(run.output, "loops\n  function alone\n    no natural loops\n");
}

TEST(Loading, LinesAreTheFilesOwnDespiteLineDirectives) {
  const Program program(cInput("int a(void) { return 1; }\n#line 40 \"part/one.c\"\n\n"
                               "static int b(void) { return 2; }\n# 7 \"two.c\"\n"
                               "int c(void) { return 3; }\n"));
  EXPECT_THAT(program.functions(), testing::ElementsAre(testing::FieldsAre("a", "a", 1, 1),
                                                        testing::FieldsAre("b", "b", 4, 1),
                                                        testing::FieldsAre("c", "c", 6, 1)));
}

TEST(CommandLine, ErrorsNameTheirPlace) {
  const Scratch scratch;
  for (const auto& [name, text, place] : std::vector<std::array<std::string, 3>>{
           {"a.c", "int f(void) {\n  return y;\n}\n", ":2:10: error: use of undeclared"},
           {"b.c", "#line 90 \"other.c\"\nint x = y;\n", ":2:9: error: use of undeclared"},
           {"a.ll", "define void @f() {\n  ret void\n  nonsense\n}\n", ":3:3: error: "},
           {"b.ll",
            "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n",
            ":3:3: error: invalid IR: Instruction does not dominate"},
           {"a.bc", "BC\xC0\xDE cut short", ": error: "},
           {"a.txt", "", ": error: the name's ending tells no language"}}) {
    const Finished run = passlab({"analyze", scratch.write(name, text)});
    EXPECT_EQ(run.status, 2);
    EXPECT_EQ(run.output, "");
    EXPECT_THAT(run.errors, StartsWith(scratch.path(name) + place));
  }
}

TEST(CommandLine, BadUsageSaysWhatIsWrong) {
  const Scratch scratch;
  const std::string picture = scratch.path("a.svg");
  for (const auto& [words, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"analyze", scratch.path("absent.c")}, "No such file"},
           {{"analyze", sumEven, "--passes", "lops"}, "there is no pass 'lops'"},
           {{"analyze", sumEven, "--function", "g"}, "defines no function 'g'"},
           {{"analyze", sumEven, "--ssa", "maximal"}, "maximal"},
           {{"analyze", sumEven, "--assume", "n"}, "V=LO..HI"},
           {{"transform", sumEven, "-o", scratch.path("a.o")}, ".ll or .bc"},
           {{"transform", sumEven, "-o", scratch.path("no/a.ll")}, "cannot write"},
           {{"export", sumEven, "-o", scratch.path("a.gif")}, ".svg, .png"},
           {{"export", sumEven, "-o", scratch.path("no/a.svg")}, "cannot write"},
           {{"export", sumEven, "-o", picture, "--step", "3"}, "needs --pass"},
           {{"export", sumEven, "-o", picture, "--pass", "loops", "--step", "999"}, "has only"},
           {{"export", sumEven, "-o", picture, "--pass", "loops", "--step", "x:1"}, "add-block"},
           {{"export", sumEven, "-o", picture, "--pass", "loops", "--passes", "ranges"},
            "not among"}}) {
    const Finished run = passlab(words);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.errors, testing::AllOf(HasSubstr("error: "), HasSubstr(message)));
  }
  EXPECT_FALSE(std::filesystem::exists(picture));
}

TEST(CommandLine, NeverWritesOverItsInput) {
  const Scratch scratch;
  const std::string text = "define void @f() {\n  ret void ; a comment\n}\n";
  const std::string path = scratch.write("a.ll", text);
  EXPECT_EQ(passlab({"transform", path, "-o", scratch.path("./a.ll")}).status, 2);
  EXPECT_EQ(contentsOf(path), text);
}

TEST(Steps, OnePassCanBeListedAlone) {
  const std::string file = projectFile("samples/local-refs/sum_even.c");
  const std::string loops = passlab({"steps", file, "--pass", "loops"}).output;
  EXPECT_THAT(loops, testing::StartsWith("Loops: 1 loop"));
  EXPECT_THAT(passlab({"steps", file}).output, testing::HasSubstr("\n" + loops + "\nAlias sets"));
  EXPECT_EQ(passlab({"steps", file, "--pass", "loops", "--passes", "ranges"}).status, 2);
}

} // namespace
} // namespace passlab::test
