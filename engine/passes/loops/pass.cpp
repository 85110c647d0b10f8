#include "engine/passes/loops/pass.h"

#include "engine/passes/context.h"
#include "engine/passes/loops/loops.h"
#include "engine/passes/loops/result.h"
#include "engine/passes/loops/steps.h"
#include "engine/recording/graph.h"
#include "engine/recording/table.h"

namespace passlab::loops {
namespace {

void showResult(const Result& result, Tracer trace) {
  trace.beginResult(treeGraph.name);
  const Table backEdges(trace, "Back edges");
  const Table exits(trace, "Exits");
  unsigned deepest = 0;
  for (const Loop* loop : result.tree.outerFirst()) {
    deepest = std::max(deepest, loop->depth);
    trace.badge(loop->header, "header");
    backEdges.setList(loop->header, loop->backEdges);
    exits.setList(loop->header, loop->exitEdges);
    for (const Edge& edge : loop->exitEdges)
      trace.badge(edge, "exit");
  }
  for (const IrreducibleRegion& region : result.irreducible)
    for (const Block entry : region.entries)
      trace.badge(entry, "irreducible");

  const std::size_t count = result.tree.root().size - 1;
  const Count regions{result.irreducible.size(), "irreducible region"};
  if (count > 0) {
    trace.step(steps::result, Count{count, "natural loop"}, deepest, regions);
    trace.summary(Count{count, "loop"});
  } else if (regions.number > 0) {
    trace.step(steps::onlyIrreducible, regions);
    trace.summary("irreducible");
  } else {
    trace.step(steps::noCycle);
    trace.idle("no loops");
  }
}

void run(PassContext& context) {
  for (llvm::Function* function : context.functions) {
    const Tracer trace = context.tracer(*function);
    const FlowGraph cfg(*function);
    const LoopTree tree = findLoops(cfg, trace);
    const std::vector<IrreducibleRegion> irreducible = findIrreducibleRegions(cfg, tree, trace);
    const Result result{tree, irreducible};
    if (trace)
      showResult(result, trace);
    context.report.add(*function, result);
  }
}

} // namespace

void showLoops(llvm::Function& function, Tracer trace) {
  if (!trace)
    return;
  const LoopTree tree = findLoops(FlowGraph(function));
  const Graph picture(trace, treeGraph);
  picture.clear();
  picture.node(tree.root().header, "whole function", "depth 0");
  for (const Loop* loop : tree.outerFirst()) {
    picture.node(loop->header, trace.text("loop ", loop->header),
                 trace.text("depth ", loop->depth));
    picture.link(loop->parent->header, loop->header, LinkStyle::Branch);
  }
  for (const Block block : tree.dominators().reversePostOrder())
    picture.member(tree.innermostHeader(block), block);
}

const GraphKind treeGraph{.name = "loop-tree",
                          .title = "Loop tree",
                          .whenEmpty = "Loops appear here as the loops pass finds them.",
                          .validity = trace::Validity::UntilEdgesChange};

const PassDescription pass{.name = "loops",
                           .title = "Loops",
                           .question = "Where are the loops, once only jumps are left?",
                           .about =
#include "engine/passes/loops/about.md.inc"
                               , .diagram = &treeGraph, .run = run, .whyNot = whyNot, .mark = mark};

} // namespace passlab::loops
