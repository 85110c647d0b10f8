// Reading and writing links.
#include "app/commands/link.h"
#include "engine/pipeline/pass_table.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"
#include "views/diagram/step_address.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::HasSubstr;

auto isRefused(const char* why) {
  return testing::ThrowsMessage<InputError>(HasSubstr(why));
}

TEST(Link, HasTheCommandLinesOptionsAsKeys) {
  const std::string text = "a%20b/sum.c#function=f&passes=loops,ranges&ssa=minimal&alias-mode="
                           "steensgaard&assume=%25add=-1..9&alias=%25p,@q&pass=ranges&step=narrow:2"
                           "&view=domtree&notation=textbook&theme=dark";
  const Link link{"a b/sum.c",
                  "f",
                  {{"loops", "ranges"}},
                  SsaForm::Minimal,
                  AliasMode::Steensgaard,
                  {{"", "%add", "-1", "9"}},
                  {{"f", "%p", "@q"}},
                  "ranges",
                  "narrow:2",
                  "domtree",
                  trace::Notation::Textbook,
                  "dark"};
  EXPECT_EQ(parseLink(text), link);
  EXPECT_EQ(toString(link), text);
  EXPECT_EQ(parseLink("sum.c"), Link{"sum.c"});
  EXPECT_EQ(parseLink("c#/x.c#pass=loops").file, "c#/x.c");
  EXPECT_EQ(parseLink("x.c#assume=%n=1..2").assumptions.at(0).value, "%n");
  EXPECT_EQ(planOf(parseLink("x.c")).passes, defaultPasses());
  EXPECT_THAT(planOf(parseLink("x.c#passes=")).passes, testing::IsEmpty());
}

TEST(Link, HoldsNoFlagsAndNoPipeline) {
  EXPECT_THAT([] { parseLink("x.c#passes=loops,llvm(dot-cfg)"); }, isRefused("LLVM pipeline"));
  EXPECT_THAT([] { parseLink("x.c#passes=llvm%28gvn%29"); }, isRefused("LLVM pipeline"));
  EXPECT_THAT([] { parseLink("x.c#pass=llvm(gvn)"); }, isRefused("LLVM pipeline"));
  EXPECT_THAT([] { parseLink("x.c#flags=-DX"); }, isRefused("no key 'flags'"));
  EXPECT_THAT([] { parseLink("x.c#--=-DX"); }, isRefused("no key '--'"));
  EXPECT_THAT([] { parseLink("x.txt%00.c"); }, isRefused("zero byte"));
  EXPECT_THAT([] { parseLink("x.c#ssa=full"); }, isRefused("one of minimal, pruned"));
  EXPECT_THAT([] { parseLink("x.c#assume=n"); }, isRefused("V=LO..HI"));
  EXPECT_THAT([] { parseLink("x.c#alias=p,q"); }, isRefused("function"));
}

TEST(Link, ToEachStepLeadsBackToIt) {
  const Plan plan{defaultPasses()};
  const trace::Trace trace = traceOf(fileInput("samples/indvars/stride.c"), plan.passes, "stride");
  for (trace::StepIndex step = 0; step <= trace.lastStep(); ++step) {
    const Link link = parseLink(toString(linkTo("stride.c", plan, trace, step)));
    EXPECT_EQ(views::findStep(trace, link.pass, link.step), step);
    EXPECT_EQ(planOf(link).passes, plan.passes);
  }
}

TEST(Link, IsNotMadeToAStepThatItCouldNotReach) {
  const Plan plan{{"loops", "loops", "llvm(mem2reg)", "ranges"}};
  const trace::Trace trace = traceOf(fileInput("samples/indvars/stride.c"), plan.passes, "stride");
  const auto linkInto = [&](int pass) {
    return toString(linkTo("s.c", plan, trace, trace.passes.at(pass).steps.last));
  };
  EXPECT_EQ(linkInto(1), "s.c#function=stride&passes=loops,loops,ranges&pass=loops&step=last");
  EXPECT_THAT([&] { linkInto(2); }, isRefused("first run"));
  EXPECT_THAT([&] { linkInto(4); }, isRefused("llvm(mem2reg)"));
}

std::string randomLink(std::mt19937& random) {
  static const std::vector<std::string> keys{"function", "passes",     "pass",   "step",
                                             "view",     "ssa",        "theme",  "alias",
                                             "assume",   "alias-mode", "%70ass", "notation"};
  static const std::vector<std::string> pieces{
      "loops", "ranges", "minimal", "steensgaard", "dark", "llvm", "llvm(gvn)", "n=1..2", "p,q",
      "..",    "%",      "%2",      "%25",         "%28",  "%2c",  "%26",       "%23",    "%00",
      "#",     "&",      "=",       ",",           " ",    "φ",    "/",         "-I"};
  const auto words = [&] {
    std::string text;
    for (unsigned count = random() % 4 == 0 ? random() % 5 : 1; count > 0; --count)
      text += random() % 8 == 0 ? std::string(1, static_cast<char>(random()))
                                : pieces[random() % pieces.size()];
    return text;
  };
  std::string text = words() + "#";
  for (unsigned count = random() % 5; count > 0; --count)
    text += keys[random() % keys.size()] + "=" + words() + "&";
  return random() % 8 == 0 ? text.substr(0, random() % text.size()) : text;
}

TEST(Link, AnyTextIsRefusedOrSurvivesBeingWrittenAgain) {
  forEachSeed(10, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    int accepted = 0;
    for (int round = 0; round < 1000; ++round) {
      const std::string text = randomLink(random);
      Link link;
      try {
        link = parseLink(text);
      } catch (const InputError&) {
        continue;
      }
      ++accepted;
      const std::string written = toString(link);
      ASSERT_EQ(parseLink(written), link) << text;
      ASSERT_EQ(written.find_first_of(" ()<>\"\\\n"), std::string::npos) << text;
      for (const std::string& pass : planOf(link).passes)
        ASSERT_EQ(std::ranges::count(defaultPasses(), pass), 1) << text;
    }
    EXPECT_GT(accepted, 200);
    EXPECT_LT(accepted, 800);
  });
}

TEST(Link, OverridesAnOptionEvenWithTheDefault) {
  const std::string link = projectFile("samples/local-refs/sum_even.c") + "#ssa=pruned";
  EXPECT_THAT(passlab({"steps", link, "--ssa", "minimal"}).output,
              testing::AllOf(testing::HasSubstr("goes on to read"),
                             testing::Not(testing::HasSubstr("Minimal SSA"))));
}

} // namespace
} // namespace passlab::test
