// What every diagram must be like, at every step.
#include "engine/pipeline/pass_table.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"
#include "tests/window/scenes.h"
#include "views/diagram/step_address.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using namespace views;
using testing::IsEmpty;

std::shared_ptr<const trace::Replay> replayOf(const Input& input,
                                              const std::vector<std::string>& passes) {
  Program program(input);
  return std::make_shared<trace::Replay>(
      runPasses(program, {passes, {}, program.functions().front().symbol, Recording{}}).traces[0]);
}

Scene sceneAt(const std::shared_ptr<const trace::Replay>& replay, StepIndex step) {
  layout::Dot dot;
  return sceneOf(drawingAt(replay, step, {}, Notation::Textbook, dot),
                 std::make_shared<Moment>(replay, step));
}

void expectGoodAtEveryStep(const std::shared_ptr<const trace::Replay>& replay, Subject subject,
                           Notation notation, layout::Dot& dot) {
  const trace::Trace& trace = replay->trace();
  Drawing drawing;
  for (StepIndex step = 0; step <= trace.lastStep(); ++step) {
    SCOPED_TRACE("step " + std::to_string(step) + ", " + trace.kindOf(step).name);
    const auto moment = std::make_shared<Moment>(replay, step);
    if (!drawing.sheet || !drawing.sheet->serves(*moment, subject, notation)) {
      // Nothing moves within a chapter.
      ASSERT_TRUE(subject || trace.chapterOf(step).steps.first == step);
      drawing = drawingAt(replay, step, subject, notation, dot);
      ASSERT_THAT(faultsOf(drawing), IsEmpty());
    }
    const Scene scene = sceneOf(drawing, moment);
    ASSERT_THAT(overflowsOf(scene), IsEmpty());
    for (const EntityId block : subject ? std::vector<EntityId>() : moment->after().listing.order)
      ASSERT_TRUE(scene.boxOf(block));
  }
}

class EveryDiagram : public testing::TestWithParam<const char*> {};

TEST_P(EveryDiagram, KeepsTheRulesAtEveryStep) {
  layout::Dot dot;
  for (const std::string& path : programsIn(GetParam())) {
    SCOPED_TRACE(path);
    const Input input = fileInput(path);
    for (const auto& passes : {defaultPasses(), {"alias-sets", "ranges"}}) {
      const auto replay = replayOf(input, passes);
      expectGoodAtEveryStep(replay, {}, Notation::Llvm, dot);
      expectGoodAtEveryStep(replay, {}, Notation::Textbook, dot);
      for (std::uint32_t graph = 0; graph < replay->trace().graphs.size(); ++graph)
        expectGoodAtEveryStep(replay, trace::GraphId{graph}, Notation::Textbook, dot);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Folder, EveryDiagram, testing::Values("samples", "tests/pitfalls"));

TEST(Diagram, RandomGraphsKeepTheRules) {
  layout::Dot dot;
  forEachSeed(200, 0, [&](unsigned seed) {
    std::mt19937 random(seed);
    const std::string text = randomFlowGraph(random, 2 + seed % (seed % 10 == 9 ? 150 : 25));
    const auto replay = replayOf(irInput(text), {});
    ASSERT_THAT(faultsOf(drawingAt(replay, 0, {}, Notation::Llvm, dot)), IsEmpty()) << text;
  });
}

TEST(Diagram, ACompleteGraphKeepsTheRules) {
  constexpr int blockCount = 28;
  std::string targets = "label %b0";
  for (int block = 1; block < blockCount; ++block)
    targets += ", label %b" + std::to_string(block);
  std::string text = "define void @f(ptr %p) {\nbr label %b0\n";
  for (int block = 0; block < blockCount; ++block)
    text += "b" + std::to_string(block) + ": indirectbr ptr %p, [" + targets + "]\n";
  layout::Dot dot;
  const auto replay = replayOf(irInput(text + "}"), {});
  EXPECT_THAT(faultsOf(drawingAt(replay, 0, {}, Notation::Llvm, dot)), IsEmpty());
}

TEST(Diagram, ForwardEdgesPointDownExitsLieBelowAndTrueIsOnTheLeft) {
  const Scene scene = sceneAt(replayOf(fileInput("samples/loops/nested.c"), {}), 0);
  ASSERT_EQ(scene.loops.size(), 2U);
  std::map<EntityId, std::map<QString, double>> starts;
  for (const Arrow& arrow : scene.arrows) {
    const QRectF from = scene.boxOf(arrow.from)->rect;
    const QRectF to = scene.boxOf(arrow.to)->rect;
    EXPECT_EQ(to.top() < from.bottom(), arrow.isDashed);
    for (const LoopArea& loop : scene.loops)
      EXPECT_TRUE(!loop.rect.contains(from) || loop.rect.contains(to) ||
                  to.top() > loop.rect.bottom());
    starts[arrow.from][arrow.caption] = scene.routeOf(arrow).front().x;
  }
  EXPECT_EQ(std::ranges::count_if(starts,
                                  [](const auto& block) {
                                    return block.second.contains("T") &&
                                           block.second.at("T") < block.second.at("F");
                                  }),
            3);
}

TEST(Diagram, TheLoopsPassShowsALoopOnlyOnceItIsFound) {
  const auto replay = replayOf(fileInput("samples/local-refs/sum_even.c"), {"loops"});
  const auto dashesAndLoops = [&](StepIndex step) {
    const Scene scene = sceneAt(replay, step);
    return std::pair(std::ranges::count(scene.arrows, true, &Arrow::isDashed), scene.loops.size());
  };
  const StepIndex found = findStep(replay->trace(), "loops", "test-edge:2");
  const StepIndex complete = findStep(replay->trace(), "loops", "collapse:1");
  EXPECT_THAT(dashesAndLoops(0), testing::Pair(1, 1));
  EXPECT_THAT(dashesAndLoops(found - 1), testing::Pair(0, 0));
  EXPECT_THAT(dashesAndLoops(found), testing::Pair(1, 0));
  EXPECT_THAT(dashesAndLoops(complete), testing::Pair(1, 1));
}

TEST(Diagram, EachCaseOfAWideSwitchHasItsOwnTag) {
  const Scene scene = sceneAt(replayOf(fileInput("tests/inputs/wide-switch.c"), {}), 0);
  std::set<QString> tags;
  for (const Box& box : scene.boxes)
    if (box.shape == Shape::Tag)
      tags.insert(joined(box.title));
  EXPECT_EQ(tags.size(), 81U);
  EXPECT_THAT(faultsOf(scene.drawing), IsEmpty());
}

TEST(Diagram, AWideSwitchThatMovesInAMergeHasOneFanBeforeAndOneAfter) {
  constexpr int cases = 20;
  std::string text = "int f(int n) { int x = 0; do x = 1; while (0); switch (n) {";
  for (int value = 0; value < cases; ++value)
    text += "case " + std::to_string(value) + ": x = n * " + std::to_string(value) + "; break;";
  const auto replay = replayOf(cInput(text + "} return x; }"), {"local-refs"});
  std::vector<std::size_t> stepsWithTwoFans;
  for (StepIndex step = 0; step <= replay->trace().lastStep();) {
    const Sheet sheet = sheetAt({replay, step}, {}, Notation::Llvm);
    ASSERT_EQ(sheet.steps.first, step);
    if (std::ranges::count(sheet.request.nodes, true, &layout::Node::fansOut) > 1)
      stepsWithTwoFans.push_back(sheet.steps.size());
    step = sheet.steps.last + 1;
  }
  EXPECT_THAT(stepsWithTwoFans, testing::ElementsAre(1));
}

TEST(Diagram, ASwitchFoldedToAJumpLeavesNoBlankTag) {
  const auto replay = replayOf(
      cInput("int f(void) { int n = 2;"
             "switch (n) { case 1: return 5; case 2: return 6; case 3: return 7; } return 0; }"),
      {"local-refs"});
  std::set<QString> tags;
  for (StepIndex step = 0; step <= replay->trace().lastStep(); ++step) {
    const Scene scene = sceneAt(replay, step);
    EXPECT_THAT(overflowsOf(scene), IsEmpty());
    for (const Box& box : scene.boxes)
      if (box.shape == Shape::Tag)
        tags.insert(joined(box.title));
  }
  EXPECT_THAT(tags, testing::UnorderedElementsAre("1", "2", "3", "default", "↓"));
}

TEST(Diagram, ArmsThatStayInTheLoopComeFirstAndKeepTheirOrder) {
  const Input input = irInput(R"(
    define void @f(i32 %op) {
    entry:
      br label %next
    next:
      switch i32 %op, label %a [ i32 1, label %quit  i32 2, label %b
                                 i32 3, label %fail  i32 4, label %c ]
    a: br label %next
    b: br label %next
    c: br label %next
    quit: ret void
    fail: unreachable
    })");
  const Scene scene = sceneAt(replayOf(input, {}), 0);
  std::map<double, QString> tags;
  for (const Box& box : scene.boxes)
    if (box.shape == Shape::Tag)
      tags[box.rect.x()] = joined(box.title);
  using testing::_;
  using testing::Pair;
  EXPECT_THAT(tags, testing::ElementsAre(Pair(_, "default"), Pair(_, "2"), Pair(_, "4"),
                                         Pair(_, "1"), Pair(_, "3")));
}

} // namespace
} // namespace passlab::test
