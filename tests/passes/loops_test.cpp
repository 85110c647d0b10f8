#include "engine/passes/loops/loops.h"
#include "tests/support/graphs.h"
#include "tests/support/peers.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"
#include "tests/support/shown.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;

llvm::json::Value loopsOf(const std::string& pitfall, const std::string& function = "main") {
  return resultOf(fileInput("tests/pitfalls/loops/" + pitfall), {"loops"}, function);
}

TEST(Loops, AnExitFromANestedLoopLeavesBoth) {
  EXPECT_EQ(loopsOf("break_two_levels.ll"), parseJson(R"({"irreducible": [], "loops": [
    {"header": "%outer", "depth": 1, "parent": null,
     "blocks": ["%outer", "%latch", "%inner", "%step"],
     "entry_edges": [["%entry", "%outer"]], "back_edges": [["%latch", "%outer"]],
     "exit_edges": [["%inner", "%done"], ["%latch", "%done"]]},
    {"header": "%inner", "depth": 2, "parent": "%outer", "blocks": ["%inner", "%step"],
     "entry_edges": [["%outer", "%inner"]], "back_edges": [["%step", "%inner"]],
     "exit_edges": [["%inner", "%done"], ["%step", "%latch"]]}]})"));
}

TEST(Loops, AnExitMayEnterASibling) {
  EXPECT_EQ(loopsOf("exit_into_sibling.ll"), parseJson(R"({"irreducible": [], "loops": [
    {"header": "%first", "depth": 1, "parent": null, "blocks": ["%first"],
     "entry_edges": [["%entry", "%first"]], "back_edges": [["%first", "%first"]],
     "exit_edges": [["%first", "%second"]]},
    {"header": "%second", "depth": 1, "parent": null, "blocks": ["%second"],
     "entry_edges": [["%first", "%second"]], "back_edges": [["%second", "%second"]],
     "exit_edges": [["%second", "%exit"]]}]})"));
}

TEST(Loops, AnInnerExitMayBeAnOuterBackEdge) {
  EXPECT_EQ(loopsOf("inner_is_outer_latch.ll"), parseJson(R"({"irreducible": [], "loops": [
    {"header": "%outer", "depth": 1, "parent": null, "blocks": ["%outer", "%inner"],
     "entry_edges": [["%entry", "%outer"]], "back_edges": [["%inner", "%outer"]],
     "exit_edges": [["%outer", "%done"]]},
    {"header": "%inner", "depth": 2, "parent": "%outer", "blocks": ["%inner"],
     "entry_edges": [["%outer", "%inner"]], "back_edges": [["%inner", "%inner"]],
     "exit_edges": [["%inner", "%outer"]]}]})"));
}

TEST(Loops, ParallelEdgesCountAndDeadOnesDoNot) {
  EXPECT_EQ(loopsOf("parallel_and_dead_edges.ll"), parseJson(R"({"irreducible": [], "loops": [
    {"header": "%head", "depth": 1, "parent": null, "blocks": ["%head", "%other"],
     "entry_edges": [["%entry", "%head"]],
     "back_edges": [["%head", "%head"], ["%head", "%head"], ["%other", "%head"]],
     "exit_edges": [["%other", "%done"]]}]})"));
}

TEST(Loops, ACycleWithTwoEntriesIsNoNaturalLoop) {
  EXPECT_EQ(loopsOf("irreducible.ll", "walk"), parseJson(R"({"loops": [],
    "irreducible": [{"blocks": ["%a", "%b"], "entries": ["%a", "%b"]}]})"));
}

TEST(Loops, AGotoIntoACycleIsExplained) {
  const Input input = fileInput("tests/inputs/irreducible.c");
  EXPECT_EQ(resultOf(input, {"loops"}, "two_doors"), parseJson(R"({"loops": [], "irreducible": [
    {"blocks": ["%shrink", "%tally", "%if.then1"], "entries": ["%shrink", "%tally"]}]})"));
  const trace::Trace trace = traceOf(input, {"loops"}, "two_doors");
  EXPECT_THAT(sentences(trace, "irreducible"),
              ElementsAre(AllOf(HasSubstr("no natural loop"), HasSubstr("→ %shrink"),
                                HasSubstr("→ %tally"), HasSubstr("no header"))));
  EXPECT_EQ(trace.passes.back().summary, "irreducible");
}

/// The header, and every block that reaches one of its back edges without passing it. Empty if the
/// block heads no loop.
Blocks loopByDefinition(Block header, const FlowGraph& cfg, const Paths& paths) {
  Blocks blocks;
  for (Block source : llvm::predecessors(header)) {
    if (!paths.dominates(header, source))
      continue;
    blocks.insert(header);
    for (Block block : cfg.blocks())
      if (paths.isReachable(block) && reachedFrom(block, header).contains(source))
        blocks.insert(block);
  }
  return blocks;
}

void expectEdgesByDefinition(const loops::Loop& loop, const Blocks& blocks, const FlowGraph& cfg,
                             const Paths& paths) {
  std::vector<Edge> back;
  std::vector<Edge> entries;
  std::vector<Edge> exits;
  for (Block block : cfg.blocks())
    for (const auto& [index, target] : llvm::enumerate(llvm::successors(block))) {
      const Edge edge{block, target, static_cast<unsigned>(index)};
      if (target == loop.header && paths.isReachable(block))
        (paths.dominates(target, block) ? back : entries).push_back(edge);
      else if (blocks.contains(block) && !blocks.contains(target))
        exits.push_back(edge);
    }
  EXPECT_THAT(loop.backEdges, UnorderedElementsAreArray(back));
  EXPECT_THAT(loop.entryEdges, UnorderedElementsAreArray(entries));
  EXPECT_THAT(loop.exitEdges, UnorderedElementsAreArray(exits));
}

/// Each region is entered at just the blocks that it names, and has no block that dominates it.
void expectRegionsByDefinition(const FlowGraph& cfg, const loops::LoopTree& tree,
                               const Paths& paths) {
  for (const loops::IrreducibleRegion& region : loops::findIrreducibleRegions(cfg, tree)) {
    const auto isOutside = [&](Block block) {
      return paths.isReachable(block) && !llvm::is_contained(region.blocks, block);
    };
    EXPECT_GE(region.entries.size(), 2U);
    for (Block block : region.blocks) {
      const Blocks reached = reachedFrom(block);
      EXPECT_TRUE(llvm::all_of(region.blocks, [&](Block to) { return reached.contains(to); }));
      EXPECT_FALSE(
          llvm::all_of(region.blocks, [&](Block to) { return paths.dominates(block, to); }));
      EXPECT_EQ(llvm::is_contained(region.entries, block),
                llvm::any_of(llvm::predecessors(block), isOutside));
    }
  }
}

void expectDefinitionsHold(llvm::Function& function) {
  const FlowGraph cfg(function);
  const Paths paths(function);
  const loops::LoopTree tree = loops::findLoops(cfg);
  BlockMap<unsigned> depths(function);
  for (Block header : cfg.blocks()) {
    const Blocks blocks = loopByDefinition(header, cfg, paths);
    ASSERT_EQ(header != cfg.entry() && tree.innermostHeader(header) == header, !blocks.empty());
    if (blocks.empty()) {
      EXPECT_TRUE(tree.entryEdges(header).empty());
      continue;
    }
    const loops::Loop& loop = *tree.innermostLoop(header);
    EXPECT_THAT(allBlocks(loop), UnorderedElementsAreArray(blocks.begin(), blocks.end()));
    expectEdgesByDefinition(loop, blocks, cfg, paths);
    for (Block block : cfg.blocks()) {
      EXPECT_EQ(tree.contains(loop, block), blocks.contains(block));
      depths[block] += blocks.count(block);
    }
  }
  for (Block block : cfg.blocks()) {
    EXPECT_EQ(tree.depth(block), depths[block]);
    EXPECT_EQ(tree.contains(tree.root(), block), paths.isReachable(block));
    for (const Edge& edge : cfg.outgoing(block))
      EXPECT_EQ(tree.isBackEdge(edge), paths.dominates(edge.to, block));
  }
  expectRegionsByDefinition(cfg, tree, paths);
}

TEST(Loops, RandomGraphsMeetTheDefinitionsAndEqualLlvms) {
  forEachSeed(1000, 0, [&](unsigned seed) {
    const Input input = seededFlowGraph(seed, 2 + seed % 24);
    SCOPED_TRACE(input.files[0].contents);
    const Program program(input);
    expectDefinitionsHold(program.function("f"));
    expectLoopsEqualLlvms(program.function("f"));
  });
}

/// "%a → %b" for each edge.
std::vector<std::string> edgesOf(const llvm::json::Array& edges) {
  std::vector<std::string> spelled;
  for (const llvm::json::Value& edge : edges)
    spelled.push_back(llvm::join(stringsOf(edge), " → "));
  return spelled;
}

/// The tree's nodes list their own blocks, so a loop's are those of its node and all below it.
void expectShowsTree(const Shown& shown, const llvm::json::Array& loops) {
  const auto parents = shown.parents("loop-tree");
  Lists blocks;
  for (const auto& [header, own] : shown.members("loop-tree"))
    for (std::string node = header; parents.contains(node); node = parents.at(node))
      llvm::append_range(blocks[node], own);

  EXPECT_EQ(parents.size(), loops.size());
  for (const llvm::json::Value& each : loops) {
    const llvm::json::Object& loop = *each.getAsObject();
    const std::string header = loop.getString("header")->str();
    EXPECT_EQ(parents.at(header), loop.getString("parent").value_or("%b0").str());
    EXPECT_EQ(shown.notes("loop-tree").at(header),
              "depth " + std::to_string(*loop.getInteger("depth")));
    EXPECT_THAT(blocks[header], UnorderedElementsAreArray(stringsOf(*loop.get("blocks"))));
  }
}

TEST(Loops, LastStateIsTheResult) {
  forEachSeed(100, 0, [&](unsigned seed) {
    const Input input = seededFlowGraph(seed, 2 + seed % 16);
    SCOPED_TRACE(input.files[0].contents);
    const llvm::json::Value result = resultOf(input, {"loops"}, "f");
    const llvm::json::Array& loops = *result.getAsObject()->getArray("loops");
    const trace::Trace trace = traceOf(input, {"loops"}, "f");
    const Shown last(trace);
    expectShowsTree(last, loops);

    Lists backEdges;
    Lists exits;
    for (const llvm::json::Value& each : loops) {
      const llvm::json::Object& loop = *each.getAsObject();
      backEdges[loop.getString("header")->str()] = edgesOf(*loop.getArray("back_edges"));
      exits[loop.getString("header")->str()] = edgesOf(*loop.getArray("exit_edges"));
    }
    EXPECT_EQ(last.rows("Back edges"), backEdges);
    EXPECT_EQ(last.rows("Exits"), exits);
  });
}

TEST(Loops, ChainOfEarlyExitsFinishes) {
  constexpr unsigned length = 100000;
  const Program program(earlyExits(length, "br label %b1"));
  const FlowGraph cfg(program.function("f"));
  const loops::LoopTree tree = loops::findLoops(cfg);
  ASSERT_EQ(tree.outerFirst().size(), 1U);
  EXPECT_EQ(tree.outerFirst().front()->ownBlocks.size(), length + 1);
  EXPECT_TRUE(loops::findIrreducibleRegions(cfg, tree).empty());
}

} // namespace
} // namespace passlab::test
