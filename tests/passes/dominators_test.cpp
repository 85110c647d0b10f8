#include "engine/passes/dominators/dominators.h"
#include "tests/support/graphs.h"
#include "tests/support/peers.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"
#include "tests/support/shown.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The frontier of `block` holds what it does not strictly dominate, but for one predecessor.
std::vector<Block> frontierByDefinition(Block block, const FlowGraph& cfg, const Paths& paths) {
  std::vector<Block> frontier;
  for (Block join : cfg.blocks())
    if ((join == block || !paths.dominates(block, join)) &&
        llvm::any_of(llvm::predecessors(join),
                     [&](Block predecessor) { return paths.dominates(block, predecessor); }))
      frontier.push_back(join);
  return frontier;
}

void expectDefinitionsHold(llvm::Function& function) {
  const FlowGraph cfg(function);
  const Paths paths(function);
  const dominators::DominatorTree tree = dominators::findDominators(cfg);
  const dominators::Frontiers frontiers = dominators::findFrontiers(cfg, tree);
  for (Block block : cfg.blocks()) {
    Block idom = tree.immediateDominator(block);
    EXPECT_EQ(tree.isReachable(block), paths.isReachable(block));
    EXPECT_EQ(idom != nullptr, paths.isReachable(block) && block != cfg.entry());
    EXPECT_THAT(frontiers[block],
                testing::ElementsAreArray(frontierByDefinition(block, cfg, paths)));
    for (Block other : cfg.blocks()) {
      EXPECT_EQ(tree.dominates(other, block), paths.dominates(other, block));
      // The strict dominators of a block are just the dominators of its immediate one.
      EXPECT_EQ(other != block && paths.dominates(other, block),
                idom && paths.dominates(other, idom));
    }
  }
}

TEST(Dominators, FindsTheTreeAndFrontiersOfANest) {
  EXPECT_EQ(resultOf(fileInput("tests/pitfalls/loops/break_two_levels.ll"), {"dominators"}, "main"),
            parseJson(R"({
    "idom": {"%outer": "%entry", "%inner": "%outer", "%step": "%inner", "%latch": "%step",
             "%done": "%inner"},
    "frontiers": {"%entry": [], "%outer": ["%outer"], "%inner": ["%outer", "%inner"],
                  "%step": ["%outer", "%inner", "%done"], "%latch": ["%outer", "%done"],
                  "%done": []},
    "unreachable": []})"));
}

TEST(Dominators, NeitherEntryOfAnIrreducibleCycleDominatesTheOther) {
  EXPECT_EQ(resultOf(fileInput("tests/pitfalls/loops/irreducible.ll"), {"dominators"}, "walk"),
            parseJson(R"({
    "idom": {"%a": "%entry", "%b": "%entry", "%done": "%b"},
    "frontiers": {"%entry": [], "%a": ["%b"], "%b": ["%a"], "%done": []},
    "unreachable": []})"));
}

TEST(Dominators, UnreachableBlocksBelongToNoTree) {
  const Input input = fileInput("tests/pitfalls/loops/parallel_and_dead_edges.ll");
  EXPECT_EQ(resultOf(input, {"dominators"}, "main"), parseJson(R"({
    "idom": {"%head": "%entry", "%other": "%head", "%done": "%other"},
    "frontiers": {"%entry": [], "%head": ["%head"], "%other": ["%head"], "%done": []},
    "unreachable": ["%dead"]})"));
  EXPECT_THAT(sentences(traceOf(input, {"dominators"}, "main")),
              testing::Contains(HasSubstr("%dead")).Times(1));
}

TEST(Dominators, RandomGraphsMeetTheDefinitionsAndEqualLlvms) {
  forEachSeed(600, 0, [&](unsigned seed) {
    const Input input = seededFlowGraph(seed, 2 + seed % 24);
    SCOPED_TRACE(input.files[0].contents);
    const Program program(input);
    expectDefinitionsHold(program.function("f"));
    expectDominatorsEqualLlvms(program.function("f"));
  });
}

// Large graphs take more rounds, and give the shortcut in `intersect` more ways to be wrong.
TEST(Dominators, LargeRandomGraphsEqualLlvms) {
  forEachSeed(200, 0, [&](unsigned seed) {
    expectDominatorsEqualLlvms(Program(seededFlowGraph(seed, 100 + seed % 200)).function("f"));
  });
}

void expectShowsResult(const trace::Trace& trace, const llvm::json::Object& result) {
  std::map<std::string, std::string> idoms;
  for (const auto& [block, idom] : *result.getObject("idom"))
    idoms[block.str()] = *idom.getAsString();
  Lists frontiers;
  for (const auto& [block, frontier] : *result.getObject("frontiers"))
    frontiers[block.str()] = stringsOf(frontier);

  const Shown last(trace);
  EXPECT_EQ(last.parents("domtree"), idoms);
  EXPECT_EQ(last.members("domtree").size(), frontiers.size());
  EXPECT_EQ(last.rows("Frontiers"), frontiers);
  EXPECT_EQ(last.rows("Frontier"), frontiers);

  // The result chapter draws afresh, so look also at what the steps themselves built.
  trace::StepIndex built = trace.lastStep() - 1;
  if (trace.chapterOf(built).kind.title == "Find dominance frontiers") {
    std::erase_if(frontiers, [](const auto& row) { return row.second.empty(); });
    EXPECT_EQ(Shown(trace, built).rows("Frontiers"), frontiers);
    built = trace.chapterOf(built).steps.first - 1;
  }
  EXPECT_EQ(Shown(trace, built).parents("domtree"), idoms);
  const Lists table = Shown(trace, built).rows("Immediate dominators");
  EXPECT_EQ(table.size(), idoms.size());
  for (const auto& [block, idom] : idoms)
    EXPECT_THAT(table.at(block), ElementsAre(idom));
}

TEST(Dominators, LastStateIsTheResult) {
  forEachSeed(100, 0, [&](unsigned seed) {
    const Input input = seededFlowGraph(seed, 2 + seed % 16);
    SCOPED_TRACE(input.files[0].contents);
    expectShowsResult(traceOf(input, {"dominators"}, "f"),
                      *resultOf(input, {"dominators"}, "f").getAsObject());
  });
}

TEST(Dominators, ChainOfEarlyExitsFinishes) {
  constexpr unsigned length = 100000;
  const Program program(earlyExits(length, "ret void"));
  const FlowGraph cfg(program.function("f"));
  const dominators::DominatorTree tree = dominators::findDominators(cfg);
  const dominators::Frontiers frontiers = dominators::findFrontiers(cfg, tree);
  Block exit = cfg.blocks().back();
  EXPECT_EQ(tree.immediateDominator(exit), cfg.blocks()[1]);
  for (unsigned place = 2; place <= length; ++place) {
    Block block = cfg.blocks()[place];
    ASSERT_EQ(tree.immediateDominator(block), cfg.blocks()[place - 1]);
    ASSERT_THAT(frontiers[block], ElementsAre(exit));
  }
}

} // namespace
} // namespace passlab::test
