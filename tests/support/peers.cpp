#include "tests/support/peers.h"

#include "engine/comparison/analyses.h"
#include "engine/comparison/compare.h"
#include "engine/passes/dominators/dominators.h"
#include "engine/passes/loops/loops.h"
#include "engine/program/names.h"
#include "tests/support/programs.h"

#include <gtest/gtest.h>
#include <llvm/Analysis/DominanceFrontier.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

namespace passlab::test {
namespace {

using comparison::Verdict;

/// Blocks by their numbers, sorted. Repeats stay, so that parallel edges count.
template <class Blocks>
std::vector<unsigned> sortedBlocks(const Blocks& blocks) {
  std::vector<unsigned> numbers;
  numbers.reserve(llvm::range_size(blocks));
  for (const llvm::BasicBlock* block : blocks)
    numbers.push_back(block->getNumber());
  llvm::sort(numbers);
  return numbers;
}

/// How irreducible cycles nest depends on the order of LLVM's search, so that is not compared.
void expectSameCycles(const FlowGraph& cfg, const loops::LoopTree& tree) {
  const auto regions = loops::findIrreducibleRegions(cfg, tree);
  BlockMap<char> inRegion(cfg.function());
  for (const loops::IrreducibleRegion& region : regions)
    for (Block block : region.blocks)
      inRegion[block] = true;

  llvm::CycleInfo cycles;
  cycles.compute(cfg.function());
  bool anyIrreducible = false;
  for (Block block : cfg.blocks()) {
    const llvm::Cycle* cycle = cycles.getCycle(block);
    EXPECT_EQ(tree.depth(block) > 0 || inRegion[block], cycle != nullptr);
    anyIrreducible |= cycle && !cycle->isReducible();
  }
  EXPECT_EQ(!regions.empty(), anyIrreducible);
}

} // namespace

Input afterLlvm(const Input& compiled, const std::string& pipeline) {
  const Finished opt =
      execute({llvmTool("opt"), "-passes=" + pipeline, "-f"}, compiled.files.at(0).contents);
  if (opt.status != 0)
    throw std::runtime_error("opt failed: " + opt.errors);
  return irInput(opt.output);
}

void expectDominatorsEqualLlvms(llvm::Function& function) {
  SCOPED_TRACE(symbolOf(function));
  const FlowGraph cfg(function);
  const dominators::DominatorTree ours = dominators::findDominators(cfg);
  const dominators::Frontiers frontiers = dominators::findFrontiers(cfg, ours);
  llvm::DominatorTree theirs(function);
  llvm::DominanceFrontier theirFrontiers;
  theirFrontiers.analyze(theirs);

  for (Block block : cfg.blocks()) {
    const llvm::DomTreeNode* node = theirs.getNode(block);
    ASSERT_EQ(ours.isReachable(block), node != nullptr);
    EXPECT_EQ(ours.immediateDominator(block),
              node && node->getIDom() ? node->getIDom()->getBlock() : nullptr);
    EXPECT_EQ(sortedBlocks(frontiers[block]),
              node ? sortedBlocks(theirFrontiers.find(block)->second) : std::vector<unsigned>());
  }
}

void expectLoopsEqualLlvms(llvm::Function& function) {
  SCOPED_TRACE(symbolOf(function));
  const FlowGraph cfg(function);
  const loops::LoopTree ours = loops::findLoops(cfg);
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo theirs(dominators);

  for (Block block : cfg.blocks()) {
    const llvm::Loop* loop = theirs.getLoopFor(block);
    ASSERT_EQ(ours.depth(block), theirs.getLoopDepth(block));
    if (!loop)
      continue;
    ASSERT_EQ(ours.innermostHeader(block), loop->getHeader());
    if (loop->getHeader() == block) {
      EXPECT_EQ(ours.innermostLoop(block)->children.size(), loop->getSubLoops().size());
    }
  }
  for (const comparison::Row& row : comparison::compareLoops(function, Names(function)).rows)
    EXPECT_NE(row.verdict, Verdict::Different) << row.subject.words;
  EXPECT_EQ(ours.outerFirst().size(), theirs.getLoopsInPreorder().size());
  expectSameCycles(cfg, ours);
}

AffinePhis expectStepsEqualScalarEvolutions(const Input& input) {
  Program program(input);
  AffinePhis tally;
  for (const comparison::Comparison& each : comparison::compareWithLlvm(program, {{"indvars"}})) {
    const comparison::Section& phis = each.sections.back();
    EXPECT_EQ(phis.skipped, "") << each.function;
    tally.all += phis.tally.foundByLlvm;
    for (const comparison::Row& row : phis.rows) {
      const std::string place = each.function + ": " + row.subject.words;
      EXPECT_NE(row.verdict, Verdict::Different)
          << place << " goes " << row.ours.words << ", not " << row.llvm.words;
      if (row.verdict == Verdict::Llvm)
        tally.unknown.push_back(place);
    }
  }
  return tally;
}

} // namespace passlab::test
