// The iterative algorithm of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm"
// (2001).
//
//   1. Number the reachable blocks in reverse post-order.
//   2. In that order, make each block's immediate dominator the place where its predecessors'
//      paths up the tree meet. Leave out predecessors that are not in the tree yet.
//   3. Repeat until a round changes nothing.
//
//         CFG:   a         tree:    a
//               / \               / | \        d's predecessors b and c meet at a.
//              b   c             b  c  d
//               \ /
//                d
#include "engine/passes/dominators/dominators.h"

#include "engine/passes/dominators/steps.h"
#include "engine/recording/graph.h"
#include "engine/recording/traced.h"

namespace passlab::dominators {
namespace {

struct Node {
  /// The block from which the search first came here.
  Block reachedFrom = nullptr;
  /// From 1; 0 for an unreachable block.
  unsigned number = 0;
  /// The last meeting for whose sake a finger has passed it.
  unsigned lastWalk = 0;
};

/// Step 1. The search takes a block's successors last to first, so that the order takes them
/// first to last, as the source does.
BlockList reversePostOrder(const FlowGraph& cfg, BlockMap<Node>& nodes) {
  struct Visit {
    Block block;
    /// How many of its edges have not been tried.
    std::size_t untried;
  };
  BlockList order;
  order.reserve(cfg.blocks().size());
  llvm::SmallVector<Visit, fewBlocks> path;
  // Go down until a block has no new successor, list it, and go on with the one before.
  for (Visit now{cfg.entry(), cfg.outgoing(cfg.entry()).size()};; now = path.pop_back_val()) {
    for (auto edges = cfg.outgoing(now.block); now.untried > 0;)
      if (const Block next = edges[--now.untried].to; !nodes[next].reachedFrom) {
        nodes[next].reachedFrom = now.block;
        path.push_back(now);
        edges = cfg.outgoing(next);
        now = {next, edges.size()};
      }
    order.push_back(now.block);
    if (path.empty())
      break;
  }
  std::ranges::reverse(order);
  return order;
}

class Solver {
public:
  Solver(const FlowGraph& cfg, Tracer trace)
      : cfg_(cfg),
        trace_(trace),
        tree_(trace, treeGraph),
        orderTable_(trace, "Order"),
        nodes_(cfg.function()),
        order_(reversePostOrder(cfg, nodes_)) {}

  DominatorTree solve() && {
    tree_.clear();
    numberBlocks();

    trace_.chapter(steps::iterating);
    if (trace_)
      for (const Block block : order_)
        trace_.badge(block, "#", nodes_[block].number);
    idom_.emplace(trace_, cfg_.function(), "Immediate dominators",
                  std::initializer_list<std::string_view>{"Block", "idom"});
    trace_.step(steps::startAtEntry, cfg_.entry());
    for (unsigned round = 1;; ++round) {
      std::size_t changes = 0;
      for (const Block block : llvm::drop_begin(order_))
        changes += update(block) ? 1 : 0;
      if (changes == 0) {
        trace_.step(steps::lastRound, round);
        break;
      }
      trace_.step(steps::endRound, round, Count{changes, "immediate dominator"});
      // A change can start only where a predecessor was left out. A recording shows the whole
      // round all the same.
      if (!trace_ && round == 1 &&
          llvm::none_of(std::exchange(unsure_, {}), [&](Block block) { return update(block); }))
        break;
    }
    return {cfg_.function(), std::move(order_), idom_->values()};
  }

private:
  void numberBlocks() {
    trace_.chapter(steps::numbering);
    for (const auto& [index, block] : llvm::enumerate(order_))
      nodes_[block].number = index + 1;
    if (trace_)
      explainNumbers();
  }

  bool isInTree(Block block) const { return block == cfg_.entry() || (*idom_)[block]; }

  /// Step 2, for one block. Says whether its immediate dominator changed.
  bool update(Block block) {
    const std::span<const Edge> incoming = cfg_.incoming(block);
    const Block before = (*idom_)[block];
    const Block now = incoming.size() == 1 ? incoming.front().from : meetPredecessors(block);
    if (now != before)
      idom_->set(block, now);
    if (trace_) [[unlikely]]
      explain(block, before);
    return now != before;
  }

  Block meetPredecessors(Block block) {
    ++walk_;
    Block meeting = nullptr;
    forEachPredecessor(block, [&](Block predecessor) {
      if (isInTree(predecessor))
        meeting = meeting ? meet(block, meeting, predecessor) : predecessor;
      else if (unsure_.empty() || unsure_.back() != block)
        unsure_.push_back(block);
    });
    return meeting;
  }

  /// Each reachable one, once.
  void forEachPredecessor(Block block, auto visit) const {
    Block previous = nullptr;
    for (const Edge& edge : cfg_.incoming(block))
      if (nodes_[edge.from].number != 0 && edge.from != std::exchange(previous, edge.from))
        visit(edge.from);
  }

  Block meet(Block block, Block soFar, Block predecessor) {
    const Block meeting = intersect(soFar, predecessor);
    if (meeting == soFar)
      trace_.step(steps::intersectBelow, block, soFar, predecessor);
    else
      trace_.step(steps::intersect, block, soFar, predecessor, meeting);
    return meeting;
  }

  /// Two fingers walk up the tree, always the one with the higher number, until they meet.
  ///
  /// Whatever a finger has passed on behalf of this block lies below `soFar`, so a later finger
  /// stops there. Without that, n early exits to one block would cost n² moves.
  Block intersect(Block soFar, Block predecessor) {
    while (soFar != predecessor && nodes_[predecessor].lastWalk != walk_) {
      Block& lower = nodes_[soFar].number > nodes_[predecessor].number ? soFar : predecessor;
      nodes_[lower].lastWalk = walk_;
      lower = (*idom_)[lower];
    }
    return soFar;
  }

  void explainNumbers() const {
    for (const Block block : order_) {
      orderTable_.add("", block);
      trace_.badge(block, "#", nodes_[block].number);
      if (block == cfg_.entry())
        trace_.step(steps::numberEntry, block);
      else
        trace_.step(steps::numberBlock, block, nodes_[block].number, nodes_[block].reachedFrom);
    }
    for (const Block block : cfg_.blocks())
      if (nodes_[block].number == 0) {
        trace_.badge(block, "unreachable");
        trace_.step(steps::unreachable, block, cfg_.entry());
      }
    tree_.node(cfg_.entry(), cfg_.entry());
  }

  LLVM_ATTRIBUTE_NOINLINE void explain(Block block, Block before) const {
    // The predecessors that were in the tree, and those that were not.
    BlockList ready;
    BlockList waiting;
    forEachPredecessor(block, [&](Block predecessor) {
      const bool wasInTree = predecessor == block ? before != nullptr : isInTree(predecessor);
      (wasInTree ? ready : waiting).push_back(predecessor);
    });
    const Block now = (*idom_)[block];
    if (now != before) {
      tree_.node(block, block);
      if (before)
        tree_.unlink(before, block, LinkStyle::Branch);
      tree_.link(now, block, LinkStyle::Branch);
    }
    if (now == before && ready.size() == 1)
      trace_.step(steps::keepOnly, block, now);
    else if (now == before)
      trace_.step(steps::keepMeeting, block, now, ready);
    else if (before)
      trace_.step(steps::raise, block, now, before, ready);
    else if (waiting.empty() && ready.size() == 1)
      trace_.step(steps::setOnly, block, now);
    else if (waiting.empty())
      trace_.step(steps::setMeeting, block, now, ready);
    else
      trace_.step(steps::setForNow, block, now, ready, waiting);
  }

  const FlowGraph& cfg_;
  Tracer trace_;
  Graph tree_;
  Table orderTable_;
  BlockMap<Node> nodes_;
  BlockList order_;
  std::optional<TracedBlockMap<Block>> idom_;
  unsigned walk_ = 0;
  /// The blocks that had a predecessor outside the tree, each listed once.
  llvm::SmallVector<Block, 8> unsure_;
};

} // namespace

DominatorTree findDominators(const FlowGraph& cfg, Tracer trace) {
  return Solver(cfg, trace).solve();
}

} // namespace passlab::dominators
