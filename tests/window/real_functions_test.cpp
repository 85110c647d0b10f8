// The geometry of every function of real programs.
#include "engine/passes/loops/loops.h"
#include "tests/oracle/real_programs.h"
#include "tests/support/programs.h"
#include "tests/window/scenes.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using namespace views;

void expectFlowsDownwards(const Scene& scene) {
  std::unordered_map<EntityId, QRectF> rects;
  for (const Box& box : scene.boxes)
    rects[box.entity] = box.rect;
  for (const Arrow& arrow : scene.arrows) {
    if (arrow.isDashed)
      continue;
    const QRectF from = rects.at(arrow.from);
    const QRectF to = rects.at(arrow.to);
    ASSERT_GT(to.top(), from.bottom());
    for (const LoopArea& loop : scene.loops)
      ASSERT_TRUE(!loop.rect.contains(from) || loop.rect.contains(to) ||
                  to.top() >= loop.rect.bottom());
  }
}

void expectTrueOnTheLeft(const Scene& scene) {
  std::map<EntityId, std::map<QString, double>> starts;
  for (const Arrow& arrow : scene.arrows) {
    const layout::Index edge = scene.drawing.sheet->connections[arrow.connection].edge;
    starts[arrow.from][arrow.caption] = scene.drawing.geometry->wires[edge].points.front().x;
  }
  for (const auto& [block, sides] : starts)
    ASSERT_TRUE(!sides.contains("T") || !sides.contains("F") || sides.at("T") < sides.at("F"));
}

class RealFunctions : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(RealFunctions, AreDrawnByTheRules) {
  const auto& [name, level] = GetParam();
  Program program(
      compileC(name == "duktape" ? duktapeFile("duktape.c") : stbFile(name + ".h"),
               {level, "-g0", "-DSTB_IMAGE_IMPLEMENTATION", "-DSTB_TRUETYPE_IMPLEMENTATION"}));
  layout::Dot dot;
  for (trace::Trace& trace : runPasses(program, {.recording = Recording{}}).traces) {
    SCOPED_TRACE(trace.function);
    const FlowGraph cfg(*program.module().getFunction(trace.function));
    const auto replay = std::make_shared<trace::Replay>(std::move(trace));
    const Drawing drawing = drawingAt(replay, 0, {}, Notation::Llvm, dot);
    ASSERT_THAT(faultsOf(drawing), testing::IsEmpty());
    const Scene scene = sceneOf(drawing, std::make_shared<Moment>(replay, 0));
    expectTrueOnTheLeft(scene);
    // A cycle without a header must go up somewhere.
    if (loops::findIrreducibleRegions(cfg, loops::findLoops(cfg)).empty())
      expectFlowsDownwards(scene);
  }
}

INSTANTIATE_TEST_SUITE_P(Debian, RealFunctions,
                         testing::Combine(testing::Values("stb_image", "stb_truetype", "duktape"),
                                          testing::Values("-O0", "-O2")));

} // namespace
} // namespace passlab::test
