// Slides, and exports of many steps or many functions.
#include "tests/window/exported.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace passlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each text of an SVG file that matches, with its place on the page and its size there.
std::map<QString, QRectF> textsOf(const QDomElement& svg, const QString& pattern = ".") {
  std::map<QString, QRectF> texts;
  const QDomNodeList elements = svg.elementsByTagName("text");
  for (int index = 0; index < elements.size(); ++index) {
    const QDomElement text = elements.at(index).toElement();
    const QStringList move = text.parentNode()
                                 .toElement()
                                 .attribute("transform")
                                 .split(QRegularExpression("[^-.0-9]+"), Qt::SkipEmptyParts);
    const double size = text.attribute("font-size").toDouble();
    const QRectF rect(text.attribute("x").toDouble(), text.attribute("y").toDouble() - size,
                      text.attribute("textLength").toDouble(), size);
    if (text.text().contains(QRegularExpression(pattern)))
      texts.try_emplace(text.text(), QTransform(move[2].toDouble(), 0, 0, move[2].toDouble(),
                                                move[0].toDouble(), move[1].toDouble())
                                         .mapRect(rect));
  }
  return texts;
}

std::string chainOf(int blocks) {
  QString text = "define void @chain() {\n";
  for (int block = 0; block < blocks; ++block)
    text += QString("b%1:\n  br label %b%2\n").arg(block).arg(block + 1);
  return (text + QString("b%1:\n  ret void\n}\n").arg(blocks)).toStdString();
}

class ExportMany : public Export {
protected:
  /// As `steps --json` has them.
  std::vector<QJsonObject> stepsWith(const char* key, const QString& value) const {
    std::vector<QJsonObject> steps;
    for (const auto& step :
         QJsonDocument::fromJson(passlab({"steps", sumEven, "--json"}).output.c_str())["steps"]
             .toArray())
      if (step.toObject()[key] == value)
        steps.push_back(step.toObject());
    return steps;
  }

  QDomElement svgAt(const std::string& name) const {
    return parsed(QByteArray::fromStdString(contentsOf(scratch.path(name))));
  }
};

TEST_F(ExportMany, APdfHasASlideForEachStepWithItsReason) {
  const std::vector<QJsonObject> steps = stepsWith("pass", "local-refs");
  const Words pages = pagesOf(
      exportTo("a.pdf", {sumEven, "--pass", "local-refs", "--all-steps", "--view", "step"}));
  ASSERT_EQ(pages.size(), steps.size());
  for (std::size_t index = 0; index < pages.size(); ++index)
    for (const char* part : {"chapter", "title", "reason"})
      EXPECT_THAT(QString::fromStdString(pages[index]).remove(' ').toStdString(),
                  HasSubstr(steps[index][part].toString().remove(' ').toStdString()));
  EXPECT_THAT(execute({"pdfinfo", scratch.path("a.pdf")}).output, HasSubstr("960 x 540 pts"));
}

TEST_F(ExportMany, NothingMovesWithinAChapter) {
  const QString chapter = stepsWith("kind", "place-phi").front()["chapter"].toString();
  for (const std::string view : {"cfg", "step"}) {
    exportTo(view + "/phi.svg", {sumEven, "--pass", "local-refs", "--chapter",
                                 chapter.toStdString(), "--view", view, "--notation", "textbook"});
    const Words files = filesIn(view);
    ASSERT_EQ(files.size(), stepsWith("chapter", chapter).size());
    EXPECT_EQ(files[1], "phi-002.svg");
    const auto first = textsOf(svgAt(view + "/" + files[0]), "^(T|F|loop · .*)$");
    EXPECT_EQ(first.size(), 3U);
    for (const std::string& file : files)
      EXPECT_TRUE(textsOf(svgAt((view + "/").append(file)), "^(T|F|loop · .*)$") == first) << file;
  }
}

TEST_F(ExportMany, AFrameIsTheSlideOfItsStep) {
  const Words slide{sumEven, "--view", "step", "--pass", "dominators"};
  Words range = slide;
  range.insert(range.end(), {"--from", "number:2", "--to", "4"});
  exportTo("frames/a.png", range);
  EXPECT_THAT(filesIn("frames"), ElementsAre("a-001.png", "a-002.png", "a-003.png"));
  Words single = slide;
  single.insert(single.end(), {"--step", "3"});
  EXPECT_TRUE(contentsOf(exportTo("b.png", single)) ==
              contentsOf(scratch.path("frames/a-002.png")));
  EXPECT_EQ(QImage(scratch.path("b.png").c_str()).size(), QSize(2560, 1440));
}

TEST_F(ExportMany, ASlideOfALargeFunctionFramesItsStep) {
  for (const int blocks : {60, 400}) {
    const std::string file = scratch.write("chain.ll", chainOf(blocks));
    const QDomElement svg =
        parsed(exported(".svg", {file, "--view", "step", "--pass", "dominators", "--step", "41"}));
    const auto badges = textsOf(svg, "^#[0-9]+$");
    ASSERT_TRUE(badges.contains("#41"));
    EXPECT_TRUE(QRectF(0, 0, 720, 720).contains(badges.at("#41")));
    EXPECT_GE(badges.at("#41").height(), 11);
    EXPECT_LT(badges.size(), 14U);
  }
}

TEST_F(ExportMany, TheSameInputGivesTheSameBytes) {
  for (const Words& words : std::vector<Words>{{"svg", "--view", "step"},
                                               {"dot"},
                                               {"tex", "--view", "step"},
                                               {"tex", "--all-steps"},
                                               {"html"}}) {
    Words all{sumEven, "--pass", "loops", "--notation", "textbook"};
    all.insert(all.end(), words.begin() + 1, words.end());
    const QByteArray first = exported("." + words[0], all);
    EXPECT_GT(first.size(), 500);
    EXPECT_TRUE(first == exported("." + words[0], all)) << words[0];
  }
}

TEST_F(ExportMany, EachFunctionGetsASafeFileOfItsOwn) {
  const std::string longName(300, 'x');
  std::string program;
  for (const std::string& name : Words{"f", "F", "../up", "a/b", "a_b", ".hidden", "-o", "nul",
                                       longName + "1", longName + "2"})
    program += "define void @\"" + name + "\"() {\n  ret void\n}\n";
  const std::string file = scratch.write("many.ll", program);
  exportTo("out", {file, "--all-functions", "--format", "svg"});

  std::set<QString> folded;
  for (const std::string& name : filesIn("out")) {
    EXPECT_THAT(name, testing::MatchesRegex("[A-Za-z_][A-Za-z0-9_.-]{0,70}\\.svg"));
    folded.insert(QString::fromStdString(name).toLower());
  }
  EXPECT_EQ(folded.size(), 10U);
  EXPECT_THAT(filesIn("out"), testing::AllOf(testing::IsSupersetOf({"f.svg", "a_b.svg"}),
                                             testing::Not(testing::Contains("nul.svg"))));
  EXPECT_THAT(filesIn(""), ElementsAre("many.ll", "out"));

  const Words pages = pagesOf(exportTo("all.pdf", {file, "--all-functions"}));
  ASSERT_EQ(pages.size(), 10U);
  EXPECT_THAT(pages[3], testing::StartsWith("a/b"));
}

TEST_F(ExportMany, AFunctionWithoutTheStepIsLeftOutAloud) {
  const std::string file =
      scratch.write("two.c", "int flat(void) { return 1; }\nvoid spin(int n) { while (n) n--; }\n");
  const Finished run =
      passlab({"export", file, "-o", scratch.path("out"), "--all-functions", "--format", "dot",
               "--pass", "local-refs", "--step", "place-phi:1"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.errors, HasSubstr("left out: in flat"));
  EXPECT_THAT(run.output, HasSubstr("Wrote 1 page"));
  EXPECT_THAT(filesIn("out"), ElementsAre("spin.dot"));
}

TEST_F(ExportMany, BeforeAndAfterHasAPageForEachFunctionAndPass) {
  const std::string file = scratch.write("two.ll", R"(
target datalayout = "e"
define i32 @one() {
  %cell = alloca i32
  store i32 7, ptr %cell
  %seven = load i32, ptr %cell
  call void @two()
  ret i32 %seven
}
define void @two() {
  ret void
})");
  const Words pages = pagesOf(exportTo(
      "a.pdf", {file, "--all-functions", "--before-after", "--passes", "local-refs,dominators"}));
  ASSERT_EQ(pages.size(), 4U);
  // A marked line has a sign before it.
  const QString changed = QString::fromStdString(pages[0]);
  EXPECT_THAT(changed.section("After", 0, 0).toStdString(),
              AllOf(HasSubstr("one Local refs"), HasSubstr("› %cell = alloca"),
                    HasSubstr("%cell call void @two() › ret i32 %seven")));
  EXPECT_THAT(changed.section("After", 1).toStdString(),
              AllOf(HasSubstr("call void @two() › ret i32 7"), Not(HasSubstr("alloca")),
                    Not(HasSubstr("› call"))));
  EXPECT_THAT(pages[1], AllOf(HasSubstr("no line edited"), HasSubstr("Dominator tree")));
  EXPECT_THAT(pages[2], testing::StartsWith("two"));
}

TEST_F(ExportMany, BeforeAndAfterHasRoomForTheBadges) {
  const std::string file = scratch.write("a.ll", R"(
define i32 @f(i8 %quite.a.long.name) {
  %wide = zext i8 %quite.a.long.name to i32
  ret i32 %wide
})");
  const auto texts =
      textsOf(parsed(exported(".svg", {file, "--before-after", "--pass", "ranges"})));
  EXPECT_LT(texts.at("%wide = zext i8 %quite.a.long.name to i32").right(),
            texts.at("0..255").left());
}

TEST_F(ExportMany, OptionsThatDoNotGoTogetherAreRefused) {
  for (const auto& [words, message] : std::vector<std::pair<Words, std::string>>{
           {{"a.svg", "--all-functions"}, "a folder and a --format"},
           {{"a.dot", "--view", "step"}, "cannot hold --view step"},
           {{"a.html", "--before-after"}, "needs the format pdf"},
           {{"a.svg", "--scale", "3"}, "PNG only"},
           {{"a.png", "--scale", "16", "--view", "step"}, "largest scale for this picture is 8.33"},
           {{"a.pdf", "--format", "gif"}, "svg, png, pdf"},
           {{"a.pdf", "--all-steps", "--step", "1"}, "excludes"},
           {{"a.pdf", "--pass", "loops", "--chapter", "9"}, "but has 1 ("},
           {{"a.pdf", "--pass", "loops", "--from", "3", "--to", "2"}, "comes after"},
           {{"a.pdf", "--to", "9999"}, "a number from 0 to"},
           {{"no/where/a.svg", "--all-steps"}, "cannot write"}}) {
    Words all{"export", sumEven, "-o", scratch.path(words[0])};
    all.insert(all.end(), words.begin() + 1, words.end());
    const Finished run = passlab(all);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
  EXPECT_THAT(filesIn(""), testing::IsEmpty());
}

TEST_F(ExportMany, APictureTooLargeForTexIsRefusedUnlessFolded) {
  const std::string file = scratch.write("chain.ll", chainOf(1000));
  EXPECT_THAT(passlab({"export", file, "-o", scratch.path("a.tex")}).errors,
              HasSubstr("too large for TeX"));
  EXPECT_THAT(filesIn(""), ElementsAre("chain.ll"));
  EXPECT_THAT(contentsOf(exportTo("a.tex", {file, "--fold"})), HasSubstr("tikzpicture"));
}

TEST_F(ExportMany, AFailureHalfwayHarmsNoFile) {
  scratch.write("a-001.svg", "mine");
  QDir(scratch.path("").c_str()).mkdir("a-003.svg");
  const Finished run =
      passlab({"export", sumEven, "-o", scratch.path("a.svg"), "--pass", "loops", "--all-steps"});
  EXPECT_THAT(run.errors, HasSubstr("a-003.svg: error: cannot write it: Is a directory"));
  EXPECT_THAT(filesIn(""), ElementsAre("a-001.svg", "a-003.svg"));
  EXPECT_EQ(contentsOf(scratch.path("a-001.svg")), "mine");
}

TEST_F(ExportMany, AKilledExportHarmsNoFile) {
  const std::string file = scratch.write("chain.ll", chainOf(1000));
  for (const char* name : {"a.pdf", "a-0001.svg"})
    scratch.write(name, "mine");
  for (const char* name : {"a.pdf", "a.svg"}) {
    QProcess process;
    process.setReadChannel(QProcess::StandardError);
    process.start(buildFile("passlab").c_str(),
                  {"export", file.c_str(), "--all-steps", "-o", scratch.path(name).c_str()});
    ASSERT_TRUE(process.waitForReadyRead(120000));
    EXPECT_THAT(process.readLine().toStdString(), testing::MatchesRegex("Page [0-9]+ of [0-9]+\n"));
    process.kill();
    process.waitForFinished();
  }
  EXPECT_THAT(filesIn(""), ElementsAre("a-0001.svg", "a.pdf", "chain.ll"));
  EXPECT_EQ(contentsOf(scratch.path("a.pdf")) + contentsOf(scratch.path("a-0001.svg")), "minemine");
}

TEST_F(ExportMany, APictureAloneIsCroppedToWhatItShows) {
  // The tree has a few of its nodes yet.
  const QImage image = QImage::fromData(
      exported(".png", {sumEven, "--view", "domtree", "--step", "10", "--scale", "1"}));
  QRect drawn;
  for (int y = 0; y < image.height(); ++y)
    for (int x = 0; x < image.width(); ++x)
      if (image.pixelColor(x, y) != Qt::white)
        drawn |= QRect(x, y, 1, 1);
  EXPECT_TRUE(image.rect().adjusted(4, 4, -4, -4).contains(drawn));
  EXPECT_TRUE(drawn.adjusted(-14, -14, 14, 14).contains(image.rect()));
}

TEST_F(ExportMany, AListPicksStepsFromSeveralPassesInItsOwnOrder) {
  const Words pages =
      pagesOf(exportTo("talk.pdf", {sumEven, "--view", "step", "--steps",
                                    "0,local-refs/place-phi:2,1..2,dominators/last"}));
  EXPECT_THAT(pages, ElementsAre(HasSubstr("before any pass"), HasSubstr("φ in %for.cond"),
                                 HasSubstr("Find the cells 1 of"), HasSubstr("Find the cells 2 of"),
                                 HasSubstr("tree is complete")));
  for (const char* list : {"1,,2", "loops/999", "nothing/1", "3..2"})
    EXPECT_EQ(passlab({"export", sumEven, "--steps", list, "-o", scratch.path("no.pdf")}).status, 2)
        << list;
}

} // namespace
} // namespace passlab::test
