// The reader of `--passes` and the repair of pasted IR, on text that is damaged at random.
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/pass_table.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using llvm_pipeline::splitList;

std::vector<std::string> randomPasses(std::mt19937& random) {
  std::vector<std::string> choices = defaultPasses();
  choices.insert(choices.end(),
                 {"llvm(dce)", "llvm(sroa,instcombine)", "llvm(function(loop(indvars),dce),ipsccp)",
                  "llvm(simplifycfg<bonus-inst-threshold=2;no-keep-loops>)"});
  std::vector<std::string> passes(random() % 4);
  for (std::string& pass : passes)
    pass = choices[random() % choices.size()];
  return passes;
}

std::string damaged(std::string text, const std::vector<std::string>& pieces,
                    std::mt19937& random) {
  for (unsigned left = 1 + random() % 4; left > 0; --left) {
    const std::size_t at = random() % (text.size() + 1);
    if (const unsigned how = random() % 4; how == 0)
      text.erase(at, 1 + random() % 8);
    else if (how == 1)
      text.insert(at, text.substr(random() % (text.size() + 1), random() % 20));
    else
      text.insert(at, random() % 4 == 0 ? std::string(1, static_cast<char>(random()))
                                        : pieces[random() % pieces.size()]);
  }
  return text;
}

std::string withoutSeparators(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ',' || llvm::isSpace(letter); });
  return text;
}

TEST(PassList, ReadsWhatWasWritten) {
  forEachSeed(300, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    const std::vector<std::string> passes = randomPasses(random);
    std::string text;
    for (const char letter : llvm::join(passes, random() % 2 == 0 ? "," : ",,"))
      text += letter + std::string(letter == ',' || letter == '(' ? random() % 3 : 0, ' ');
    EXPECT_EQ(splitList(text), passes) << text;
  });
}

TEST(PassList, AnyTextRunsOrIsRefused) {
  const Input input = irInput("define i32 @f(i32 %n) {\n  %a = add i32 %n, 1\n  ret i32 %a\n}\n");
  unsigned ran = 0;
  unsigned refused = 0;
  forEachSeed(1000, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    const std::string text =
        damaged(llvm::join(randomPasses(random), ","),
                {",", "(", ")", "<", ">", ";", "=", " ", "llvm(", "()", "{0}", "-1", "%s"}, random);
    SCOPED_TRACE(text);
    const std::vector<std::string> passes = splitList(text);
    EXPECT_EQ(withoutSeparators(llvm::join(passes, ",")), withoutSeparators(text));
    EXPECT_EQ(splitList(llvm::join(passes, ",")), passes);
    try {
      Program program(input);
      EXPECT_EQ(runPasses(program, {.passes = passes, .recording = Recording{}}).reports.size(),
                passes.size());
      ++ran;
    } catch (const InputError& error) {
      EXPECT_THAT(passes, testing::Contains(testing::Truly([&](const std::string& pass) {
                    return error.diagnostics().front().message.find(pass) != std::string::npos;
                  })))
          << "the error does not name the pass: " << error.what();
      ++refused;
    }
  });
  EXPECT_GT(ran, 0U);
  EXPECT_GT(refused, 0U);
}

TEST(PassList, APipelineNestedWithoutEndIsAnError) {
  const std::string pipeline = "llvm(" + llvm::join(std::vector<std::string>(40000, "x("), "") +
                               "dce" + std::string(40001, ')');
  const Finished run = passlab({"analyze", "-", "--language", "llvm", "--passes", pipeline});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, testing::HasSubstr("error: "));
}

TEST(IrRepair, AnyTextLoadsOrIsRefusedAtOneOfItsLines) {
  std::vector<std::string> texts;
  for (const std::string& path : programsIn("tests/inputs"))
    if (path.ends_with(".ll"))
      texts.push_back(contentsOf(projectFile(path)));
  const std::vector<std::string> pieces{
      "\"", "@",  "!1",       "#0",      "%7", "$",       " comdat",       "(", ")(", "/*",
      "\n", "\r", "\xC2\xA0", "define ", "9:", ", !a !2", "\n!1 = !{!2}\n"};
  unsigned loaded = 0;
  forEachSeed(1000, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    const std::string text = damaged(texts[random() % texts.size()], pieces, random);
    try {
      const Program program(compile(irInput(text)));
      ++loaded;
    } catch (const InputError& error) {
      EXPECT_LE(error.diagnostics().front().line,
                llvm::count(text, '\n') + llvm::count(text, '\r') + 2)
          << text;
    }
  });
  EXPECT_GT(loaded, 0U);
}

} // namespace
} // namespace passlab::test
