// Cycles that are no natural loop, because they can be entered at more than one block.
//
// Within each loop and the root, collapse the children and remove the back edges. Any cycle that
// is left has no header. One graph serves all the loops at once, since no edge of it joins two.
#include "engine/passes/loops/loops.h"
#include "engine/passes/loops/steps.h"
#include "engine/program/components.h"

#include <llvm/ADT/DenseSet.h>

namespace passlab::loops {
namespace {

/// In a reducible graph, only back edges run against the reverse post-order.
bool isReducible(const FlowGraph& cfg, const LoopTree& loops) {
  BlockMap<char> passed(cfg.function());
  for (const Block block : loops.dominators().reversePostOrder()) {
    passed[block] = true;
    for (const Edge& edge : cfg.outgoing(block))
      if (passed[edge.to] && !loops.isBackEdge(edge))
        return false;
  }
  return true;
}

/// Its nodes are the blocks' places in the text. A header stands for its whole loop.
Adjacency collapsedGraph(const FlowGraph& cfg, const LoopTree& loops) {
  BlockMap<unsigned> places(cfg.function());
  for (const auto& [place, block] : llvm::enumerate(cfg.blocks()))
    places[block] = place;

  Adjacency successors(cfg.blocks().size());
  for (const Block block : loops.dominators().reversePostOrder())
    for (const Edge& edge : cfg.outgoing(block)) {
      Block source = block;
      const Loop* common = loops.innermostLoop(block);
      for (; !loops.contains(*common, edge.to); common = common->parent)
        source = common->header;
      // Without its back edges, a header lies on no cycle within its own loop.
      if (!loops.isBackEdge(edge) && source != common->header)
        successors[places[source]].push_back(places[edge.to]);
    }
  return successors;
}

IrreducibleRegion expand(const Component& component, const FlowGraph& cfg, const LoopTree& loops) {
  IrreducibleRegion region;
  for (const unsigned place : component.nodes) {
    const Block block = cfg.blocks()[place];
    if (loops.innermostHeader(block) == block)
      llvm::append_range(region.blocks, allBlocks(*loops.innermostLoop(block)));
    else
      region.blocks.push_back(block);
  }
  return region;
}

} // namespace

std::vector<IrreducibleRegion> findIrreducibleRegions(const FlowGraph& cfg, const LoopTree& loops,
                                                      Tracer trace) {
  if (isReducible(cfg, loops))
    return {};
  trace.chapter(steps::irreducible);
  std::vector<Component> components = stronglyConnectedComponents(collapsedGraph(cfg, loops));
  std::erase_if(components, [](const Component& component) { return !component.hasCycle; });
  std::ranges::sort(components, {}, &Component::nodes);

  std::vector<IrreducibleRegion> regions;
  for (const Component& component : components) {
    IrreducibleRegion& region = regions.emplace_back(expand(component, cfg, loops));
    const llvm::DenseSet<Block> inside(region.blocks.begin(), region.blocks.end());
    llvm::SmallVector<Edge, 2> waysIn;
    for (const Block block : region.blocks) {
      const auto incoming = cfg.incoming(block);
      const auto wayIn = llvm::find_if(incoming, [&](const Edge& edge) {
        return !inside.contains(edge.from) && loops.dominators().isReachable(edge.from);
      });
      trace.badge(block, wayIn == incoming.end() ? "on the cycle" : "way in");
      if (wayIn != incoming.end()) {
        region.entries.push_back(block);
        waysIn.push_back(*wayIn);
      }
    }
    trace.step(steps::irreducibleRegion, region.blocks, waysIn[0], waysIn[1],
               Quoted{waysIn[1].from->getTerminator()});
  }
  return regions;
}

} // namespace passlab::loops
