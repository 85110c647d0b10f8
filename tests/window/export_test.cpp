// One diagram at one step.
#include "tests/window/exported.h"
#include "views/paint/theme.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> stringsUnder(const QJsonValue& objects, const char* key) {
  std::vector<std::string> found;
  for (const auto& object : objects.toArray())
    found.push_back(object.toObject()[key].toString().toStdString());
  return found;
}

TEST_F(Export, JsonHasEveryBlockAndEdgeOfTheProgramAsLoaded) {
  const QJsonDocument document = QJsonDocument::fromJson(exported(".json", {sumEven}));
  EXPECT_EQ(document["format"].toInt(), 1);
  EXPECT_THAT(stringsUnder(document["nodes"], "name"),
              testing::ElementsAre("%entry", "%for.cond", "%for.body", "%if.then", "%if.end",
                                   "%for.inc", "%for.end"));
  EXPECT_THAT(stringsUnder(document["edges"], "label"),
              testing::ElementsAre("", "T", "F", "T", "F", "", "", ""));
  const QJsonValue back = document["edges"][7];
  EXPECT_TRUE(back["back"].toBool() && back["to"] == "%for.cond" && back["points"][3].isArray());
}

TEST_F(Export, JsonListsEachParallelEdge) {
  const QJsonDocument document = QJsonDocument::fromJson(
      exported(".json", {projectFile("tests/pitfalls/loops/parallel_and_dead_edges.ll")}));
  EXPECT_THAT(stringsUnder(document["edges"], "label"),
              testing::IsSupersetOf({"default", "0", "1"}));
}

TEST_F(Export, EveryViewShowsTheEndOfItsPass) {
  const std::string pointers = projectFile("samples/alias-sets/either.c");
  EXPECT_THAT(wordsIn(exported(".svg", {sumEven, "--view", "domtree"})), HasSubstr("%for.inc"));
  EXPECT_THAT(wordsIn(exported(".svg", {sumEven, "--view", "loop-tree"})), HasSubstr("depth 1"));
  for (const auto& [file, view] :
       {std::pair(pointers, "alias-sets"), std::pair(sumEven, "call-graph"),
        std::pair(sumEven, "expression-tree")})
    EXPECT_FALSE(QJsonDocument::fromJson(exported(".json", {file, "--view", view}))["nodes"]
                     .toArray()
                     .empty())
        << view;
}

TEST_F(Export, AStepIsNamedByNumberOrByKind) {
  const std::vector<std::string> words{sumEven, "--pass", "dominators", "--step"};
  const auto at = [&](const std::string& step) {
    std::vector<std::string> all = words;
    all.push_back(step);
    return exported(".svg", all);
  };
  EXPECT_EQ(at("3"), at("number:3"));
  EXPECT_THAT(wordsIn(at("3")), testing::AllOf(HasSubstr("#3"), Not(HasSubstr("#4"))));
  EXPECT_THAT(wordsIn(exported(".svg", {sumEven, "--pass", "local-refs", "--step", "place-phi:1",
                                        "--notation", "textbook"})),
              HasSubstr("φ(?, ?)"));
}

TEST_F(Export, PngHasItsThemesPaper) {
  const QImage light = QImage::fromData(exported(".png", {sumEven}));
  const QImage dark = QImage::fromData(exported(".PNG", {sumEven, "--theme", "dark"}));
  EXPECT_GT(light.height(), light.width());
  EXPECT_EQ(light.pixelColor(0, 0), QColor(Qt::white));
  EXPECT_LT(dark.pixelColor(0, 0).lightness(), 50);
}

TEST_F(Export, ThePrintThemeDiffersAndCanBeReadInGrey) {
  const views::Theme& theme = views::themeNamed("print");
  int lighter = 255 + 10;
  for (const views::Tone& tone : {theme.plain, theme.current, theme.added, theme.blamed}) {
    const int grey = qGray(tone.fill.rgb());
    EXPECT_GE(std::exchange(lighter, grey) - grey, 18);
    EXPECT_GE(grey - qGray(tone.ink.rgb()), 140);
    EXPECT_LE(qGray(tone.stroke.rgb()), 90);
  }
}

TEST_F(Export, NamesStayText) {
  const std::string file = scratch.write("names.ll", R"(
define void @"</title>&\22"() {
"a<b>&amp;\5Cl\22{|}":
  br label %"жёлтый\0A"
"жёлтый\0A":
  ret void
})");
  const auto hasBothNames = testing::AllOf(HasSubstr(R"(a<b>&amp;\l"{|})"), HasSubstr("жёлтый"));
  EXPECT_THAT(wordsIn(exported(".svg", {file, "--notation", "textbook"})), hasBothNames);
  const Finished drawn =
      execute({"dot", "-Tsvg"}, exported(".dot", {file, "--notation", "textbook"}).toStdString());
  ASSERT_EQ(drawn.status, 0) << drawn.errors;
  EXPECT_THAT(wordsIn(QByteArray::fromStdString(drawn.output)), hasBothNames);
}

} // namespace
} // namespace passlab::test
