// Large functions: folds, neighbourhoods and the overview map.
#include "tests/support/programs.h"
#include "tests/window/scenes.h"
#include "tests/window/user.h"
#include "views/diagram/folding.h"
#include "views/layout/layout.h"

namespace passlab::test {
namespace {

using namespace views;

/// A loop around a switch, each of whose arms has a branch of its own.
std::string interpreter(int arms) {
  std::string text = "int run(const int* code, int x) {\n  for (;;) switch (*code++) {\n";
  for (int arm = 0; arm < arms; ++arm)
    text += QString("  case %1: if (x > %1) x -= code[%1]; else x *= 3; break;\n")
                .arg(arm)
                .toStdString();
  return text + "  default: return x;\n  }\n}\n";
}

std::vector<std::string> foldsOf(const Scene& scene) {
  std::vector<std::string> folds;
  for (const Box& box : scene.boxes)
    if (box.shape == Shape::Fold)
      folds.push_back((joined(box.title) + " " + box.badge).toStdString());
  return folds;
}

TEST(Folding, AnyFoldsLeaveADrawingThatKeepsTheRulesAndLosesNoBlock) {
  std::mt19937 random(4); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  layout::Dot dot;
  for (unsigned round = 0; round < 60; ++round) {
    const std::string text = randomFlowGraph(random, round % 10 == 0 ? 150 : 4 + round % 20);
    const auto replay = std::make_shared<trace::Replay>(traceOf(irInput(text), {}, "f"));
    const auto moment = std::make_shared<Moment>(replay, 0);
    const std::vector<EntityId>& blocks = moment->after().listing.order;
    const auto whole = std::make_shared<const Sheet>(sheetAt(*moment, {}, Notation::Llvm));
    Folding folding;
    auto sheet = folding.apply(whole);
    for (int move = 0; move < 5; ++move) {
      folding.toggle(blocks[random() % blocks.size()], random() % 2 == 0, *sheet);
      sheet = folding.apply(whole);
      const Drawing drawing{sheet, std::make_shared<layout::Geometry>(layOut(sheet->request, dot))};
      ASSERT_THAT(faultsOf(drawing), testing::IsEmpty()) << text;
      const Scene scene = sceneOf(drawing, moment);
      for (const EntityId block : blocks)
        ASSERT_TRUE(scene.boxOf(block)) << text;
    }
  }
}

TEST_F(Window, LoopsAndSubtreesFoldAndUnfold) {
  openSample("local-refs/sum_even.c");
  press(Qt::Key_F);
  const auto onScreen = [&](QPointF point) {
    return cfg().camera().transform().map(point).toPoint();
  };
  click(cfg(), onScreen(cfg().scene()->loops.front().rect.topLeft() + QPointF(20, 12)));
  EXPECT_THAT(foldsOf(*cfg().scene()), testing::ElementsAre("for.cond ▸ loop of 5 blocks"));
  EXPECT_EQ(cfg().scene()->arrows.size(), 2U);
  QTest::mouseDClick(&cfg(), Qt::LeftButton, {}, onScreen(cfg().scene()->boxes[1].rect.center()));
  settle();
  EXPECT_THAT(foldsOf(*cfg().scene()), testing::IsEmpty());

  clickInCfg("%for.body");
  press(Qt::Key_Z);
  EXPECT_THAT(foldsOf(*cfg().scene()), testing::ElementsAre("for.body ▸ 4 blocks"));
  press(Qt::Key_Right, {}, 2);
  EXPECT_EQ(foldsOf(*cfg().scene()).size(), 1U);
  press(Qt::Key_Right);
  EXPECT_THAT(sentence(), testing::HasSubstr("for.body is number 3"));
  EXPECT_THAT(foldsOf(*cfg().scene()), testing::IsEmpty());
}

TEST_F(Window, AWideSwitchsArmsFoldTogetherAndPartOnADoubleClick) {
  open(scratch.write("a.c", interpreter(60)));
  const auto boxNamed = [&](const QString& title) {
    const std::vector<Box>& boxes = cfg().scene()->boxes;
    const auto found =
        std::ranges::find(boxes, title, [](const Box& box) { return joined(box.title); });
    return found == boxes.end() ? nullptr : &*found;
  };
  ASSERT_TRUE(boxNamed("0..7") && boxNamed("56..59") && !boxNamed("5"));
  press(Qt::Key_F);
  QTest::mouseDClick(&cfg(), Qt::LeftButton, {},
                     cfg().camera().transform().map(boxNamed("sw.bb")->rect.center()).toPoint());
  settle();
  EXPECT_TRUE(!boxNamed("0..7") && boxNamed("56..59") && boxNamed("5"));
}

TEST_F(Window, TheManyExitsOfALoopFoldTogetherToo) {
  std::string text = "int f(int* p) {\n  int rc = 0;\n  for (;;) {\n";
  for (int exit = 0; exit < 100; ++exit)
    text += QString("    if (*p++ == %1) { rc = %1; goto fail; }\n").arg(exit).toStdString();
  open(scratch.write("a.c", text + "  }\nfail:\n  return rc;\n}\n"));
  const Scene& scene = *cfg().scene();
  EXPECT_LE(std::ranges::count_if(
                scene.boxes,
                [&](const Box& box) { return box.rect.top() > scene.loops.at(0).rect.bottom(); }),
            12);
  EXPECT_THAT(faultsOf(scene.drawing), testing::IsEmpty());
}

TEST_F(Window, ALargeFunctionOpensFoldedAndUnfoldsWhereTheStepIs) {
  open(scratch.write("a.c", interpreter(60)));
  EXPECT_THAT(foldsOf(*cfg().scene()),
              testing::AllOf(testing::SizeIs(8), testing::Contains("sw.bb ▸ 32 blocks")));
  DiagramView& tree = window.workbench().graphs().view();
  const trace::StepRange steps = playhead().trace().findPass("dominators")->steps;
  for (StepIndex step = steps.first; step < steps.last; step += 61) {
    playhead().seek(step);
    settle();
    const std::vector<EntityId>& subjects = playhead().moment()->subjects();
    if (subjects.empty())
      continue;
    const Box* box = cfg().scene()->boxOf(subjects.front());
    ASSERT_TRUE(box && box->shape == Shape::Card) << sentence();
    EXPECT_TRUE(cfg().camera().visible(cfg().size()).intersects(box->rect)) << sentence();
    EXPECT_LE(cfg().scene()->boxes.size(), 70U);
    EXPECT_THAT(overflowsOf(*cfg().scene()), testing::IsEmpty());
    EXPECT_THAT(faultsOf(cfg().scene()->drawing), testing::IsEmpty());
    EXPECT_LE(tree.scene()->boxes.size(), 32U);
    const trace::Graph* graph = lookUp(playhead().moment()->after().graphs, trace::GraphId{0});
    EXPECT_EQ(graph && graph->nodes.contains(subjects.front()),
              tree.scene()->boxOf(subjects.front()) != nullptr)
        << sentence();
  }

  press(Qt::Key_Z, Qt::ShiftModifier);
  EXPECT_THAT(foldsOf(*cfg().scene()), testing::IsEmpty());
  const QRectF bounds = cfg().scene()->bounds();
  const QRectF map =
      OverviewMap::placeFor(bounds, cfg().camera().visible(cfg().size()), cfg().size());
  click(cfg(), map.center());
  EXPECT_NEAR(cfg().camera().visible(cfg().size()).center().x(), bounds.center().x(),
              bounds.width() / 50);
}

TEST_F(Window, TheMapNeverHidesTheSelectedBlock) {
  open(scratch.write("a.c", interpreter(8)));
  cfg().zoomBy(1.5);
  const std::vector<EntityId> blocks = playhead().moment()->after().listing.order;
  for (const EntityId block : blocks) {
    playhead().select(block);
    const Camera& camera = cfg().camera();
    const QRectF map =
        OverviewMap::placeFor(cfg().scene()->bounds(), camera.visible(cfg().size()), cfg().size());
    ASSERT_FALSE(map.isNull());
    EXPECT_FALSE(map.intersects(camera.transform().mapRect(cfg().scene()->placeOf(block))))
        << selected();
  }
}

} // namespace
} // namespace passlab::test
