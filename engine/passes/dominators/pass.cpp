#include "engine/passes/dominators/pass.h"

#include "engine/passes/context.h"
#include "engine/passes/dominators/result.h"
#include "engine/passes/dominators/steps.h"
#include "engine/recording/graph.h"
#include "engine/recording/table.h"

namespace passlab::dominators {
namespace {

void showFrontiers(const DominatorTree& tree, const Frontiers& frontiers, const Rows& rows) {
  for (const Block block : tree.reversePostOrder())
    rows.setList(block, frontiers[block]);
}

void showResult(const Result& result, Tracer trace) {
  trace.beginResult(treeGraph.name);
  const Table table(trace, "Frontiers");
  showFrontiers(result.tree, result.frontiers, table);
  showDominators(result.cfg.function(), trace);
  for (const Block block : result.cfg.blocks())
    if (!result.tree.isReachable(block))
      trace.badge(block, "unreachable");
  const Count blocks{result.tree.preOrder().size(), "block"};
  trace.step(steps::result, blocks);
  trace.summary(blocks);
}

void run(PassContext& context) {
  for (llvm::Function* function : context.functions) {
    const Tracer trace = context.tracer(*function);
    const FlowGraph cfg(*function);
    const DominatorTree tree = findDominators(cfg, trace);
    const Frontiers frontiers = findFrontiers(cfg, tree, trace);
    const Result result{cfg, tree, frontiers};
    if (trace)
      showResult(result, trace);
    context.report.add(*function, result);
  }
}

} // namespace

void showDominators(llvm::Function& function, Tracer trace) {
  if (!trace)
    return;
  const FlowGraph cfg(function);
  const DominatorTree tree = findDominators(cfg);
  const Graph picture(trace, treeGraph);
  picture.clear();
  for (const Block block : tree.preOrder()) {
    picture.node(block, block);
    if (const Block idom = tree.immediateDominator(block))
      picture.link(idom, block, LinkStyle::Branch);
  }
  showFrontiers(tree, findFrontiers(cfg, tree),
                Facts(trace, "Frontier", trace::Validity::UntilEdgesChange));
}

const GraphKind treeGraph{.name = "domtree",
                          .title = "Dominator tree",
                          .whenEmpty =
                              "The tree grows here once the blocks have their numbers. In a large "
                              "function it is away while a pass changes the edges.",
                          .descendants = "Dominates",
                          .validity = trace::Validity::UntilEdgesChange};

const PassDescription pass{.name = "dominators",
                           .title = "Dominators",
                           .question = "Which blocks must run before this one?",
                           .about =
#include "engine/passes/dominators/about.md.inc"
                               , .diagram = &treeGraph, .run = run, .whyNot = whyNot, .mark = mark};

} // namespace passlab::dominators
