// A worksheet does not reveal its answers: by its source, its diagram, its questions or its
// metadata.
#include "engine/program/comments.h"
#include "engine/trace/questions.h"
#include "tests/support/programs.h"

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(StripComments, KeepsCodeAndLineNumbers) {
  for (const auto& [source, expected] : std::vector<std::pair<std::string, std::string>>{
           {"a; // x\nb;", "a;\nb;"},
           {"int/* x */a; /* x\r\n x */ b;", "int a;\n b;"},
           {"// x \\\n x\nb;", "\n\nb;"},
           {R"(f("// \" /*", '"'); // x)", R"(f("// \" /*", '"');)"},
           {"a = 1'000; // x's", "a = 1'000;"},
           {"#warning don't // x", "#warning don't"},
           {"R\"-(\")//\n)-\" // x", "R\"-(\")//\n)-\""},
           {"a; /* x", "a;"},
           {"#if 0\nx\n#ifdef A\n#else\n#endif\nx\n#else\nb\n#endif",
            "#if 0\n\n\n\n\n\n#else\nb\n#endif"}})
    EXPECT_EQ(stripComments(source, Language::Cpp), expected);
  EXPECT_EQ(
      stripComments("; x\n\"a;\\\": /* x */\n br label %b, !llvm.loop !3 ; x \\\nb:", Language::Ir),
      "\n\"a;\\\":\n br label %b\nb:");
}

class WorksheetLeaks : public testing::Test {
protected:
  /// The sheet's text and metadata.
  std::string makeSheet(const std::string& file, std::vector<std::string> options) {
    options.insert(options.begin(), {"worksheet", file, "-o", sheet, "--key", key});
    const Finished made = passlab(options);
    EXPECT_EQ(made.status, 0) << made.errors;
    return execute({"pdftotext", "-layout", sheet, "-"}).output +
           execute({"pdfinfo", sheet}).output + execute({"pdfinfo", "-meta", sheet}).output;
  }

  const Scratch scratch;
  const std::string sheet = scratch.path("sheet.pdf");
  const std::string key = scratch.path("key.pdf");
};

TEST_F(WorksheetLeaks, TheSamplesCaptionIsNotPrinted) {
  EXPECT_THAT(makeSheet(projectFile("samples/indvars/stride.c"), {"--pass", "indvars"}),
              AllOf(testing::ContainsRegex("2 +int stride"), Not(HasSubstr("5, 8, 11"))));
}

TEST_F(WorksheetLeaks, CommentsLabelsAndFileNamesAreNotPrinted) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"secret.c",
            "int f(int c) { /* secret */\n#if 0\nsecret\n#endif\n if (c) c = 2; return c; }"},
           {"secret.cpp",
            "secret\n```c++\nint f(int c) { if (c) c = 2; return c; }\n```\nsecret\n"},
           {"secret.ll",
            "; secret\ndefine void @f() {\na:\n br label %b ; secret\nb:\n ret void\n}"},
           {"secret.dot", "// secret\ndigraph { label=secret; A -> B [label=secret]; B -> C;"
                          " subgraph cluster_secret { C [xlabel=secret] } }"}}) {
    EXPECT_THAT(makeSheet(scratch.write(name, text), {"--pass", "dominators"}),
                AllOf(HasSubstr("immediate dominator"), Not(HasSubstr("secret"))));
    EXPECT_THAT(execute({"pdftotext", key, "-"}).output, HasSubstr(name));
  }
}

TEST_F(WorksheetLeaks, TheDiagramHasNoLoopsOnADominatorsSheet) {
  EXPECT_THAT(makeSheet(projectFile("samples/dominators/search.c"), {"--pass", "dominators"}),
              AllOf(HasSubstr("br i1"), Not(HasSubstr("depth 1"))));
}

TEST_F(WorksheetLeaks, AnAssumedRangeIsNotAsked) {
  EXPECT_THAT(
      makeSheet(projectFile("samples/ranges/assume.c"),
                {"--pass", "ranges", "--assume", "n=1..10", "--questions", "100"}),
      AllOf(HasSubstr("1..10"), HasSubstr("find for %row.0?"), Not(HasSubstr("find for %n?"))));
}

/// The prompts of one draw, each on a line.
std::string drawPrompts(const std::string& source, const std::string& pass, std::uint32_t seed) {
  const trace::Replay replay(traceOf(cInput(source), {pass}, "f"));
  std::string prompts;
  for (const trace::Question& question :
       questionsOnPaper(replay, replay.trace().passes.back(), {100, seed}, trace::Notation::Llvm))
    prompts += toString(question.prompt, replay.trace().entities, trace::Notation::Llvm) + "\n";
  return prompts;
}

TEST(PaperQuestions, NoneRevealsThatACellIsPromoted) {
  std::set<bool> outcomes;
  for (std::uint32_t seed = 1; seed <= 8; ++seed) {
    const std::string prompts =
        drawPrompts("int f(int c) { int x = 1; if (c) x = 2; return x; }", "local-refs", seed);
    const bool asksPromotion = prompts.contains("Is the cell x promoted");
    EXPECT_NE(asksPromotion, prompts.contains("the definition of x")) << prompts;
    outcomes.insert(asksPromotion);
  }
  EXPECT_EQ(outcomes.size(), 2U);
}

TEST(PaperQuestions, EachCellIsAskedForItsPhisOnce) {
  const std::string prompts = drawPrompts(R"(
    #include <stdlib.h>
    static int moved;
    static int f(int c) {
      int unused, *heap = malloc(sizeof(int));
      *heap = 1;
      if (c)
        *heap = moved = 2;
      return *heap + moved;
    }
    int main(void) { return f(1); })",
                                          "local-refs", 1);
  for (const char* cell : {"unused", "heap", "moved"})
    EXPECT_THAT(prompts, testing::ContainsRegex(std::format("get a φ for @?{},", cell)));
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(prompts).split(lines, '\n');
  EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), lines.size()) << prompts;
}

TEST(PaperQuestions, TheOrderIsIndependentOfTheAnswers) {
  const auto drawWithEscaping = [](const std::string& cell) {
    return drawPrompts("void g(int*); void f(void) { int a, b, c; g(&" + cell + "); }",
                       "local-refs", 1);
  };
  EXPECT_THAT(drawWithEscaping("a"), HasSubstr("Is the cell c promoted"));
  EXPECT_EQ(drawWithEscaping("a"), drawWithEscaping("b"));
  EXPECT_EQ(drawWithEscaping("a"), drawWithEscaping("c"));
}

} // namespace
} // namespace passlab::test
