#include "tests/support/programs.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string sources = projectFile("tests/inputs/alias-unknown-sources.c");
const std::string sharedTarget = projectFile("tests/pitfalls/alias-sets/shared_target.ll");

std::string field(std::vector<std::string> words, llvm::StringRef key) {
  words.insert(words.begin(), {"alias", "--json"});
  const Finished finished = passlab(words);
  EXPECT_EQ(finished.status, 0) << finished.errors;
  return parseJson(finished.output).getAsObject()->getString(key)->str();
}

TEST(AliasCommand, GivesTheAnswerAndThenItsEvidence) {
  const Finished finished = passlab({"alias", sharedTarget, "%u", "%x", "--passes", "alias-sets"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output, StartsWith("In main, %u and %x may alias. "));
  EXPECT_THAT(finished.output, HasSubstr("\n  %x is stored through %pa."));
}

TEST(AliasCommand, HonoursTheMode) {
  EXPECT_EQ(field({sharedTarget, "%pa", "%pb", "--passes", "loops"}, "answer"), "may");
  EXPECT_EQ(field({sharedTarget, "%pa", "%pb", "--passes", "loops", "--alias-mode", "steensgaard"},
                  "answer"),
            "no");
}

TEST(AliasCommand, ChoosesTheFirstFunctionWithBothNames) {
  EXPECT_EQ(field({sources, "p", "got"}, "function"), "outside");
  EXPECT_EQ(field({sources, "only_x", "either"}, "function"), "merge");

  const Scratch scratch;
  const std::string globals = scratch.write("globals.c", R"(
      int a, b, *held;
      int first(int p) { return p; }
      void second(int *p) { held = p; a = b; })");
  EXPECT_EQ(field({globals, "@a", "@b"}, "function"), "second");
  EXPECT_EQ(field({globals, "@a", "@b"}, "answer"), "no");
  EXPECT_EQ(field({globals, "p", "held"}, "answer"), "may");
}

TEST(AliasCommand, FindsVariablesThatWerePromoted) {
  const Scratch scratch;
  const std::string source = scratch.write("promoted.c", R"(
      int f(int *given, int i) {
        int x[2], y[2], z[2], *p = x, *q = z, *same = z;
        p[i] = q[i] = 1;
        p = y;
        p[i] = *given;
        return x[i] + same[i];
      })");
  const std::string bitcode = scratch.path("cells.bc");
  const std::string promoted = scratch.path("promoted.bc");
  ASSERT_EQ(passlab({"transform", source, "--passes", "loops", "-o", bitcode}).status, 0);
  ASSERT_EQ(execute({llvmTool("opt"), "-passes=mem2reg", bitcode, "-o", promoted}).status, 0);
  for (const std::string& file : {source, bitcode, promoted}) {
    SCOPED_TRACE(file);
    EXPECT_EQ(field({file, "p", "x"}, "answer"), "may");
    EXPECT_EQ(field({file, "p", "%y"}, "answer"), "may");
    EXPECT_EQ(field({file, "p", "q"}, "answer"), "no");
    EXPECT_EQ(field({file, "given", "q"}, "answer"), "no");
    EXPECT_NE(field({file, "same", "q"}, "answer"), "no");
  }
}

TEST(AliasCommand, AsksTheProgramAsLoadedAboutAPointerThatWasRemoved) {
  EXPECT_EQ(field({sources, "mine", "got"}, "answer"), "no");
  EXPECT_THAT(passlab({"alias", sources, "mine", "got"}).output, HasSubstr("program as loaded"));
  EXPECT_THAT(field({sources, "mine", "%p"}, "reason"), HasSubstr("An earlier pass removed"));
}

TEST(AliasCommand, NamesAPhiOnce) {
  EXPECT_THAT(field({sources, "%x", "%y"}, "reason"),
              testing::MatchesRegex(".* joined by [^=]* = phi [^=]*"));
}

TEST(AliasCommand, ListsAllPairsOfAddresses) {
  const std::string program = R"(
      define void @f(ptr %p, ptr %"q\22") {
        %x = alloca i8
        store i8 0, ptr %p
        store volatile i8 0, ptr %x
        %1 = load i8, ptr %"q\22"
        store i8 %1, ptr %p
        ret void
      }
      define void @g() { ret void })";
  const std::vector<std::string> words{"alias", "-", "--language", "llvm", "--all"};
  EXPECT_THAT(passlab(words, program).output, HasSubstr("  no alias: %p, %x\n"));
  std::vector<std::string> asJson = words;
  asJson.emplace_back("--json");
  EXPECT_EQ(parseJson(passlab(asJson, program).output), parseJson(R"({"format": 1, "functions": {
      "f": [{"a": "%p", "b": "%x", "answer": "no"},
            {"a": "%p", "b": "%\"q\\22\"", "answer": "may"},
            {"a": "%x", "b": "%\"q\\22\"", "answer": "no"}],
      "g": []}})"));
}

TEST(AliasCommand, RejectsBadNames) {
  const auto fails = [](std::vector<std::string> words, const std::string& message) {
    words.insert(words.begin(), {"alias", sources});
    const Finished finished = passlab(words);
    EXPECT_EQ(finished.status, 2);
    EXPECT_EQ(finished.output, "");
    EXPECT_THAT(finished.errors, HasSubstr(message));
  };
  fails({"p", "either"}, "no function has both p and either");
  fails({"p", "either", "--function", "merge"}, "merge has no variable 'p'");
  fails({"flag", "either"}, "the variable flag in merge is not a pointer");
  fails({"p", "q", "--passes", "alias-sets,typo"}, "there is no pass 'typo'");
}

} // namespace
} // namespace passlab::test
