// Dominance frontiers, as in Cooper, Harvey and Kennedy's paper.
//
// A block's frontier holds the joins that it reaches but does not strictly dominate. So, for each
// join, walk up the tree from each predecessor as far as the join's immediate dominator: the join
// is in the frontier of every block on the way.
#include "engine/passes/dominators/dominators.h"
#include "engine/passes/dominators/steps.h"
#include "engine/recording/graph.h"
#include "engine/recording/table.h"

namespace passlab::dominators {
namespace {

const StepKind& reasonFor(Block runner, const Edge& edge) {
  if (runner == edge.to)
    return steps::ownFrontier;
  return runner == edge.from ? steps::frontierOfPredecessor : steps::frontierOfDominator;
}

} // namespace

Frontiers findFrontiers(const FlowGraph& cfg, const DominatorTree& tree, Tracer trace) {
  trace.chapter(steps::frontiers);
  Frontiers frontiers(cfg.function());
  const Table table(trace, "Frontiers");
  const Graph picture(trace, treeGraph);

  for (const Block join : cfg.blocks()) {
    if (cfg.incoming(join).size() < 2)
      continue;
    const Block top = tree.immediateDominator(join);
    for (const Edge& edge : cfg.incoming(join)) {
      if (!tree.isReachable(edge.from))
        continue;
      if (edge.from == top)
        trace.step(steps::noWalk, edge, top, join);
      for (Block runner = edge.from; runner != top; runner = tree.immediateDominator(runner)) {
        if (!frontiers[runner].empty() && frontiers[runner].back() == join) {
          trace.step(steps::walkedBefore, runner, join, edge);
          break;
        }
        frontiers[runner].push_back(join);
        table.add(runner, join);
        picture.link(runner, join, LinkStyle::Remark, "frontier");
        trace.step(reasonFor(runner, edge), runner, join, edge, edge.from);
        picture.unlink(runner, join, LinkStyle::Remark);
      }
    }
  }
  return frontiers;
}

} // namespace passlab::dominators
