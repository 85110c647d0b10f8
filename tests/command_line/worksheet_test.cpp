// The worksheet command, with its PDFs read back by Poppler.
#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace passlab::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Worksheet : public testing::Test {
protected:
  Finished make(const std::string& file, std::vector<std::string> options) {
    options.insert(options.begin(), {"worksheet", file, "-o", sheet, "--key", key});
    return passlab(options);
  }
  static std::string sample(const std::string& name) { return projectFile("samples/" + name); }
  static std::string textOf(const std::string& pdf) {
    return execute({"pdftotext", "-layout", pdf, "-"}).output;
  }

  const Scratch scratch;
  const std::string sheet = scratch.path("sheet.pdf");
  const std::string key = scratch.path("key.pdf");
};

TEST_F(Worksheet, EachPassHasQuestionsWhoseAnswersAreOnlyInTheKey) {
  struct Case {
    std::string file, passes, question, answer;
  };
  for (const auto& [file, passes, question, answer] : std::vector<Case>{
           {"local-refs/sum_even.c", "dominators", "immediate dominator of %for.end", "%for.cond"},
           {"local-refs/sum_even.c", "local-refs", "get a φ for total", "%for.cond and %if.end"},
           {"ranges/countdown.c", "loops", "If %for.cond heads",
            "%for.cond, %for.body and %for.inc"},
           {"alias-sets/cascade.c", "alias-sets", "in the set of %x", "%y"},
           {"ranges/countdown.c", "local-refs,ranges", "find for %fuel.0", "23..50"},
           {"indvars/stride.c", "local-refs,indvars", "find for %x.0", "start 5 and step 3"}}) {
    const Finished made = make(sample(file), {"--pass", passes.substr(passes.find(',') + 1),
                                              "--passes", passes, "--questions", "100"});
    ASSERT_EQ(made.status, 0) << made.errors;
    std::string answered = question;
    answered.append("[^\n]*\n([^\n]*\n)?\n? *(step [0-9]+)? *").append(answer);
    EXPECT_THAT(textOf(key), ContainsRegex(answered));
    const std::string text = textOf(sheet);
    EXPECT_THAT(text, testing::AllOf(HasSubstr(question), HasSubstr("return"), HasSubstr("br i1")));
    EXPECT_THAT(text, Not(ContainsRegex(answered)));
    // The diagram marks loops, except where they are the question.
    if (file == "ranges/countdown.c") {
      EXPECT_EQ(text.find("depth 1") == std::string::npos, passes == "loops");
    }
  }
}

TEST_F(Worksheet, TheSeedAloneDecidesTheQuestions) {
  const auto questions = [&](const char* seed) {
    make(sample("dominators/search.c"),
         {"--pass", "dominators", "--questions", "4", "--seed", seed});
    const std::string text = textOf(sheet);
    return text.substr(text.find("Questions"));
  };
  const std::string first = questions("7");
  EXPECT_THAT(first, testing::AllOf(HasSubstr("4."), Not(HasSubstr("5."))));
  const std::string bytes = contentsOf(sheet);
  EXPECT_THAT(bytes, Not(HasSubstr("CreationDate")));
  EXPECT_NE(questions("8"), first);
  EXPECT_EQ(questions("7"), first);
  EXPECT_TRUE(contentsOf(sheet) == bytes);
}

TEST_F(Worksheet, ARefusalSaysWhyAndWritesNothing) {
  std::string wide = "int f(int x) { switch (x) {";
  for (int value = 0; value < 40; ++value)
    wide += "case " + std::to_string(value) + ": return x * 3;";
  const std::string stride = sample("indvars/stride.c");
  for (const auto& [finished, message] : std::vector<std::pair<Finished, std::string>>{
           {make(scratch.write("flat.c", "int f(void) { return 1; }"), {"--pass", "indvars"}),
            "run other --passes before it"},
           {make(stride, {"--pass", "loops", "--passes", "ranges"}), "not among the --passes"},
           {make(scratch.write("wide.c", wide + "} return 0; }"), {"--pass", "dominators"}),
            "too large"},
           {passlab({"worksheet", stride, "--pass", "loops", "-o", sheet, "--key", sheet}),
            "the key would replace the sheet"},
           {passlab({"worksheet", stride, "--pass", "loops", "-o", sheet, "--key",
                     scratch.path("none/key.pdf")}),
            "none/key.pdf: error:"},
           {passlab({"worksheet", stride, "--pass", "loops", "-o", scratch.path("sheet.svg")}),
            "must end in .pdf"}}) {
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(sheet) || std::filesystem::exists(key));
}

TEST_F(Worksheet, APassThatNeedsSsaGetsIt) {
  ASSERT_EQ(make(sample("indvars/stride.c"), {"--pass", "indvars"}).status, 0);
  EXPECT_THAT(textOf(key), testing::AllOf(HasSubstr("start 5 and step 3"),
                                          HasSubstr("after Local refs"), Not(HasSubstr("alias"))));
}

TEST_F(Worksheet, TheSourceIsPrintedHoweverItWasSaved) {
  const std::string text = "int f(int c) {\r  if (c) c = 2;\r  return c;\r}\r";
  std::string wide = "\xff\xfe";
  for (const char letter : text)
    wide += {letter, '\0'};
  for (const std::string& contents : {text, wide}) {
    ASSERT_EQ(make(scratch.write("f.c", contents), {"--pass", "dominators"}).status, 0);
    EXPECT_THAT(textOf(sheet), ContainsRegex("3 +return c;"));
  }
}

} // namespace
} // namespace passlab::test
