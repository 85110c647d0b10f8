// Moving through the steps, and looking around.
#include "engine/pipeline/pass_table.h"
#include "tests/window/user.h"
#include "views/widgets/explanation_view.h"
#include "views/widgets/timeline.h"

namespace passlab::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr const char* sumEven = "local-refs/sum_even.c";

int rowNamed(const auto& view, const QString& text) {
  for (int row = 0; row < view.rowCount(); ++row)
    if (view.textOf(row).startsWith(text))
      return row;
  throw std::logic_error("no row " + text.toStdString());
}

TEST_F(Window, OneClickOnACardReachesTheFirstStepOfItsPass) {
  for (const PassDescription* description : passTable()) {
    const std::string name(description->name);
    EXPECT_GE(programsIn("samples/" + name).size(), 2U);
    clickButton(views::displayed(description->title));
    ASSERT_EQ(pass(), name);
    EXPECT_EQ(playhead().step(), playhead().trace().findPass(name)->steps.first);
    EXPECT_FALSE(playhead().trace().findPass(name)->idle);
    EXPECT_FALSE(cfg().scene()->boxes.empty());
    clickMenuItem("Start page");
  }
  clickButton("two_ways_in.c");
  EXPECT_EQ(playhead().trace().function, "countdown");
}

TEST_F(Window, KeysMoveByStepChapterAndPass) {
  openSample(sumEven);
  EXPECT_THAT(sentence(), HasSubstr("sum_even, before any pass"));
  press(Qt::Key_Right, {}, 2);
  EXPECT_THAT(sentence(), HasSubstr("for.cond is number 2"));
  EXPECT_EQ(editor().stepLine(), 4U);
  press(Qt::Key_Left);
  EXPECT_THAT(sentence(), HasSubstr("entry is number 1"));
  press(Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_EQ(chapter(), "Find immediate dominators");
  press(Qt::Key_Left, Qt::ShiftModifier);
  EXPECT_EQ(playhead().step(), 1U);
  press(Qt::Key_PageDown, {}, 2);
  EXPECT_EQ(pass(), "loops");
  press(Qt::Key_PageUp);
  EXPECT_EQ(pass(), "local-refs");
  press(Qt::Key_End);
  press(Qt::Key_Right);
  EXPECT_EQ(playhead().step(), playhead().trace().lastStep());
  press(Qt::Key_Home);
  press(Qt::Key_Left);
  EXPECT_EQ(playhead().step(), 0U);
}

TEST_F(Window, EveryStepShowsItsSubjectAndNothingMovesWithinAChapter) {
  openSample(sumEven);
  while (playhead().step() < playhead().trace().lastStep()) {
    const auto before = cfg().scene();
    press(Qt::Key_Right);
    const views::Scene& scene = *cfg().scene();
    ASSERT_EQ(scene.moment, playhead().moment());
    if (playhead().trace().chapterOf(playhead().step()).steps.contains(before->moment->step())) {
      ASSERT_EQ(scene.drawing.geometry, before->drawing.geometry);
    }
    const auto& subjects = scene.moment->subjects();
    if (const QRectF place = subjects.empty() ? QRectF() : scene.placeOf(subjects[0]);
        !place.isNull()) {
      EXPECT_TRUE(cfg().camera().visible(cfg().size()).intersects(place)) << sentence();
    }
  }
}

TEST_F(Window, TheTimelineScrubsAndPlayAdvances) {
  openSample(sumEven);
  auto& timeline = find<views::Timeline>();
  const trace::StepRange loops = playhead().trace().findPass("loops")->steps;
  QTest::mousePress(&timeline, Qt::LeftButton, {}, QPoint(qRound(timeline.xOf(3)), 12));
  EXPECT_EQ(playhead().step(), 3U);
  QTest::mouseMove(&timeline, QPoint(qRound(timeline.xOf(loops.first + 2)), 12));
  QTest::mouseRelease(&timeline, Qt::LeftButton);
  EXPECT_EQ(playhead().step(), loops.first + 2);

  clickMenuItem("Fast");
  press(Qt::Key_Space);
  EXPECT_TRUE(QTest::qWaitFor([&] { return playhead().step() >= loops.first + 5; }));
  clickButton("Play");
  const trace::StepIndex paused = playhead().step();
  QTest::qWait(700);
  EXPECT_EQ(playhead().step(), paused);
}

TEST_F(Window, TheOutlineSeeksAndSwitchesPassesOff) {
  openSample(sumEven);
  auto& outline = find<views::OutlineView>();
  const auto clickRow = [&](const QString& text, int x) {
    click(*outline.viewport(), QPointF(x, outline.rowRect(rowNamed(outline, text)).center().y()));
  };
  clickRow("Loops", 80);
  clickRow("if.then heads no loop", 80);
  EXPECT_THAT(sentence(), HasSubstr("if.then heads no loop"));
  clickRow("Local refs", 30);
  EXPECT_EQ(playhead().trace().findPass("local-refs"), nullptr);
  EXPECT_EQ(pass(), "loops");
  clickMenuItem("Local refs");
  EXPECT_NE(playhead().trace().findPass("local-refs"), nullptr);
}

TEST_F(Window, TheSecondDiagramFollowsTheStepUntilATabIsClicked) {
  openSample(sumEven);
  views::DiagramPane& graphs = window.workbench().graphs();
  const auto shown = [&] {
    return playhead().trace()[*graphs.view().scene()->drawing.sheet->subject].name;
  };
  playhead().seek(playhead().trace().findPass("loops")->steps.last);
  settle();
  EXPECT_EQ(shown(), "loop-tree");
  clickTab("Dominator tree");
  EXPECT_EQ(shown(), "domtree");
  EXPECT_FALSE(graphs.view().scene()->boxes.empty());
}

TEST_F(Window, OneSelectionServesEveryPane) {
  openSample(sumEven);
  press(Qt::Key_Right, Qt::ShiftModifier, 4);
  press(Qt::Key_F);
  clickInCfg("%for.body");
  EXPECT_THAT(facts(), testing::ElementsAre("Dominates: %for.body %if.then %if.end %for.inc",
                                            "Frontier: %for.cond"));
  views::DiagramView& tree = window.workbench().graphs().view();
  EXPECT_EQ(tree.scene()->selection.entity(), playhead().selection().entity());
  click(tree, tree.camera().transform().map(tree.scene()->boxes.front().rect.center()));
  EXPECT_EQ(selected(), "%entry");
  press(Qt::Key_BracketLeft);
  EXPECT_THAT(sentence(), HasSubstr("entry"));

  QTextCursor word = editor().document()->find("total +=");
  word.setPosition(word.selectionStart() + 2);
  click(*editor().viewport(), editor().cursorRect(word).center());
  EXPECT_EQ(selected(), "%total");
  EXPECT_THAT(facts(), Contains("Used in: %entry %if.then %for.end"));

  clickTab("Listing");
  views::ListingView& listing = window.workbench().source().listing();
  click(*listing.viewport(),
        QPointF(20, listing.rowRect(rowNamed(listing, "entry:")).center().y()));
  EXPECT_EQ(selected(), "%entry");
  press(Qt::Key_Escape);
  EXPECT_EQ(selected(), "");
}

TEST_F(Window, ANameInTheSentenceCanBeClicked) {
  openSample(sumEven);
  press(Qt::Key_Right, {}, 2);
  auto& explanation = find<views::ExplanationView>();
  QPointF point(30, 4);
  while (explanation.entityAt(point) == trace::EntityId::None && point.y() < explanation.height())
    point.ry() += 4;
  click(explanation, point);
  EXPECT_EQ(selected(), "%for.cond");
}

TEST_F(Window, PansZoomsFitsAndFinds) {
  openSample("loops/nested.c");
  const double opening = cfg().camera().zoom;
  press(Qt::Key_Plus, Qt::ControlModifier, 3);
  const views::Camera zoomed = cfg().camera();
  EXPECT_GT(zoomed.zoom, opening);
  QTest::mousePress(&cfg(), Qt::LeftButton, {}, {200, 300});
  QTest::mouseMove(&cfg(), {200, 200});
  QTest::mouseRelease(&cfg(), Qt::LeftButton, {}, {200, 200});
  EXPECT_NEAR(cfg().camera().origin.y(), zoomed.origin.y() + 100 / zoomed.zoom, 0.5);
  EXPECT_EQ(selected(), "");

  press(Qt::Key_F, Qt::ControlModifier);
  type("for.end9");
  EXPECT_EQ(selected(), "%for.end9");
  EXPECT_TRUE(cfg()
                  .camera()
                  .visible(cfg().size())
                  .contains(cfg().scene()->placeOf(playhead().selection().entity())));
  press(Qt::Key_Escape);
  press(Qt::Key_PageDown, {}, 3);
  EXPECT_EQ(cfg().camera().zoom, zoomed.zoom);
  press(Qt::Key_F);
  EXPECT_TRUE(cfg()
                  .camera()
                  .visible(cfg().size() + QSize(2, 2))
                  .translated(-1, -1)
                  .contains(cfg().scene()->bounds()));
}

TEST_F(Window, SwitchesNotationAndTheme) {
  openSample(sumEven);
  press(Qt::Key_Right);
  clickButton("LLVM IR");
  EXPECT_THAT(sentence(), HasSubstr("%entry is number 1"));
  const auto firstLine = [&] {
    return joined(cfg().scene()->rowsOf(cfg().scene()->boxes[0])[0].runs).toStdString();
  };
  EXPECT_EQ(firstLine(), "%n.addr = alloca i32");
  clickMenuItem("Attributes and metadata");
  EXPECT_EQ(firstLine(), "%n.addr = alloca i32, align 4");
  press(Qt::Key_T);
  EXPECT_EQ(firstLine(), "n.addr ← cell i32");

  const auto brightness = [&] {
    return window.grab()
        .toImage()
        .scaled(1, 1, {}, Qt::SmoothTransformation)
        .pixelColor(0, 0)
        .lightness();
  };
  EXPECT_GT(brightness(), 200);
  clickMenuItem("Dark");
  EXPECT_LT(brightness(), 60);
}

TEST_F(Window, FitsASmallScreen) {
  openSample(sumEven);
  EXPECT_EQ(window.size(), QSize(1366, 768));
  EXPECT_GT(cfg().width(), 500);
  EXPECT_GT(cfg().height(), 500);
}

} // namespace
} // namespace passlab::test
