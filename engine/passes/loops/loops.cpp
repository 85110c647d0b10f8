// The nesting tree of single-entry loops, by Tarjan's interval method ("Testing Flow Graph
// Reducibility", 1974), after MLRISC's LoopStructure.
//
//   1. Visit the dominator tree in post-order, so that inner loops finish first.
//   2. An edge into a block from one that it dominates is a back edge. They all form one loop.
//   3. Walk backwards from their sources to the header. A finished loop counts as one node.
//   4. Collapse the loop into its header.
//   5. The root adopts what remains. Assign depths.
//   6. An edge is an exit of every loop that holds its source but not its target.
//
//      a → b → c → d → e        root: a e
//          ↑   ↺   │            └ loop b: b d
//          └───────┘              └ loop c: c
#include "engine/passes/loops/loops.h"

#include "engine/passes/dominators/dominators.h"
#include "engine/passes/loops/steps.h"
#include "engine/recording/graph.h"
#include "engine/recording/traced.h"

namespace passlab::loops {
namespace {

class Finder {
public:
  Finder(const FlowGraph& cfg, Tracer trace)
      : cfg_(cfg),
        trace_(trace),
        dominators_(dominators::findDominators(cfg)),
        picture_(trace, treeGraph),
        innermost_(cfg.function()) {}

  LoopTree find() && {
    trace_.chapter(steps::finding);
    trace_.concealLoops(true);
    dominators::showDominators(cfg_.function(), trace_);
    picture_.clear();
    visitAll();
    trace_.concealLoops(false);
    adoptTheRest();
    assignDepths();
    if (loops_.size() > 1)
      findExits();
    return {std::move(dominators_), std::move(loops_), std::move(innermost_)};
  }

private:
  struct Collection {
    /// Blocks known to reach a back edge.
    Worklist<Block> pending;
    /// Null for a block that is part of no finished loop but perhaps its own.
    TracedBlockMap<Block> collapsedInto;

    /// The header of the outermost finished loop that holds the block, or else the block.
    Block representative(Block block) {
      Block top = block;
      while (collapsedInto[top])
        top = collapsedInto[top];
      while (block != top) {
        const Block next = collapsedInto[block];
        collapsedInto.set(block, top);
        block = next;
      }
      return top;
    }
  };

  /// Step 1.
  void visitAll() {
    BlockMap<bool> hasBackEdge(cfg_.function());
    bool hasLoop = false;
    for (const Edge& edge : cfg_.edges())
      if (isBackEdge(edge))
        hasLoop = hasBackEdge[edge.to] = true;
    if (!hasLoop && !trace_)
      return;

    Collection collection{{trace_, "Worklist"},
                          {trace_, cfg_.function(), "Union-find", {"Block", "Points to"}}};
    for (const Block block : llvm::reverse(dominators_.preOrder())) {
      if (hasBackEdge[block])
        visit(block, collection);
      else if (trace_)
        trace_.step(block == cfg_.entry() ? steps::visitEntry : steps::visitPlain, block);
    }
  }

  bool isBackEdge(const Edge& edge) const { return dominators_.dominates(edge.to, edge.from); }

  /// Step 2, for a block that has a back edge.
  void visit(Block block, Collection& collection) {
    trace_.step(steps::visitCandidate, block);
    Loop& loop = addLoop(block);
    for (const Edge& edge : cfg_.incoming(block)) {
      if (isBackEdge(edge)) {
        loop.backEdges.push_back(edge);
        trace_.revealBackEdge(edge);
        trace_.badge(block, "header");
        if (edge.from != block)
          collection.pending.push(edge.from);
        trace_.step(edge.from == block ? steps::selfEdge : steps::backEdge, edge, block, edge.from);
      } else if (dominators_.isReachable(edge.from)) {
        loop.entryEdges.push_back(edge);
        trace_.step(steps::entryEdge, edge, block, edge.from);
      } else {
        trace_.step(steps::deadEdge, edge, edge.from);
      }
    }
    collect(loop, collection);
  }

  /// Steps 3 and 4.
  void collect(Loop& loop, Collection& collection) {
    const Block header = loop.header;
    picture_.node(header, [&] { return trace_.text("loop ", header); });
    own(loop, header);
    BlockList members;
    while (const std::optional<Block> block = collection.pending.pop()) {
      const Block node = collection.representative(*block);
      Loop* inner = innermost_[node];
      if (inner == &loop || (inner && inner->parent)) {
        trace_.step(steps::seenBefore, *block, header);
        continue;
      }
      members.push_back(node);
      for (const Edge& edge : inner ? inner->entryEdges : cfg_.incoming(node))
        if (dominators_.isReachable(edge.from) && innermost_[edge.from] != &loop)
          collection.pending.push(edge.from);
      if (inner) {
        nest(loop, *inner);
        trace_.step(steps::nest, *block, node, header);
      } else {
        own(loop, node);
        trace_.badge(node, "in loop");
        trace_.step(steps::addBlock, node, header);
      }
    }

    for (const Block member : members) {
      collection.collapsedInto.set(member, header);
      if (innermost_[member] == &loop)
        trace_.badge(member);
    }
    trace_.revealLoop(header);
    if (members.empty())
      trace_.step(steps::collapseAlone, header);
    else
      trace_.step(steps::collapse, header, members);
  }

  Loop& addLoop(Block header) {
    loops_.emplace_back().header = header;
    return loops_.back();
  }

  void own(Loop& loop, Block block) {
    innermost_[block] = &loop;
    loop.ownBlocks.push_back(block);
    picture_.member(loop.header, block);
  }

  void nest(Loop& outer, Loop& inner) {
    inner.parent = &outer;
    outer.children.push_back(&inner);
    outer.size += inner.size;
    picture_.link(outer.header, inner.header, LinkStyle::Branch);
  }

  /// Step 5.
  void adoptTheRest() {
    trace_.chapter(steps::finishing);
    Loop& root = addLoop(cfg_.entry());
    root.ownBlocks.reserve(dominators_.preOrder().size());
    picture_.node(root.header, "whole function", "depth 0");
    for (const Block block : cfg_.blocks()) {
      if (!innermost_[block] && dominators_.isReachable(block))
        own(root, block);
      else if (Loop* loop = innermost_[block]; loop && !loop->parent)
        nest(root, *loop);
    }
    trace_.step(steps::adopt, root.ownBlocks, Count{root.children.size(), "outermost loop"});
  }

  void assignDepths() {
    for (Loop& loop : llvm::reverse(loops_)) {
      unsigned place = loop.place + 1;
      for (Loop* child : loop.children) {
        child->place = std::exchange(place, place + child->size);
        child->depth = loop.depth + 1;
        if (!trace_)
          continue;
        picture_.node(child->header, trace_.text("loop ", child->header),
                      trace_.text("depth ", child->depth));
        if (loop.parent)
          trace_.step(steps::innerDepth, child->header, child->depth, loop.header);
        else
          trace_.step(steps::outermostDepth, child->header);
      }
    }
  }

  /// Step 6. Only final membership can tell: the target may lie in a sibling, and the source in a
  /// nested loop.
  void findExits() {
    const Table exits(trace_, "Exits");
    for (const Edge& edge : cfg_.edges()) {
      if (!innermost_[edge.from] || innermost_[edge.from] == innermost_[edge.to])
        continue;
      llvm::SmallVector<Block, 4> left;
      const unsigned target = innermost_[edge.to]->place;
      for (Loop* loop = innermost_[edge.from]; target - loop->place >= loop->size;
           loop = loop->parent) {
        loop->exitEdges.push_back(edge);
        exits.add(loop->header, edge);
        left.push_back(loop->header);
      }
      if (left.empty())
        continue;
      trace_.badge(edge, "exit");
      trace_.step(left.size() == 1 ? steps::exitOne : steps::exitSeveral, edge, edge.from, edge.to,
                  left, left.size());
    }
  }

  const FlowGraph& cfg_;
  Tracer trace_;
  dominators::DominatorTree dominators_;
  Graph picture_;
  std::list<Loop> loops_;
  BlockMap<Loop*> innermost_;
};

} // namespace

LoopTree findLoops(const FlowGraph& cfg, Tracer trace) {
  return Finder(cfg, trace).find();
}

} // namespace passlab::loops
