// Backward dataflow with a worklist: in(B) = firstReads(B) ∪ (out(B) − definitions(B)).
//
// Any order gives the same sets. This one lets many variables travel together: the latest block in
// reverse post-order goes first, and back edges wait until nothing else is left, the outermost
// loop's first. Otherwise each counter of a deep nest would go through the inner loops on its own.
#include "engine/passes/local_refs/liveness.h"

#include "engine/passes/local_refs/ssa_steps.h"
#include "engine/recording/table.h"

#include <queue>

namespace passlab::local_refs {
namespace {

class Solver {
public:
  Solver(const FlowGraph& cfg, const dominators::DominatorTree& tree, const Copies& copies,
         Tracer trace)
      : cfg_(cfg),
        order_(tree.reversePostOrder()),
        variables_(copies.variables()),
        trace_(trace),
        worklist_(trace, "Worklist"),
        table_(trace, "Live into"),
        nodes_(cfg.function()),
        in_(cfg.function()) {}

  Liveness solve(VariableTest matters) && {
    startFromReads(matters);
    const bool anyLive = !forward_.empty();
    while (!forward_.empty() || !backward_.empty())
      takeNext();
    trace_.step(anyLive ? steps::livenessDone : steps::nothingLive);
    return std::move(in_);
  }

private:
  struct Node {
    /// Its place in reverse post-order.
    unsigned rank = 0;
    /// It is on the worklist for the sake of its forward edges, or of its back edges.
    bool waitsForward = false;
    bool waitsBackward = false;
    VariableSet defined;
    VariableSet out;
  };
  using Ranks = llvm::SmallVector<unsigned, 32>;

  void startFromReads(VariableTest matters) {
    worklist_.set("");
    for (unsigned rank = 0; rank < order_.size(); ++rank)
      nodes_[order_[rank]].rank = rank;
    for (unsigned number = 0; number < variables_.size(); ++number) {
      if (!matters(variables_[number]))
        continue;
      for (const Block block : variables_[number].definitions)
        nodes_[block].defined.append(number);
      for (const Block block : variables_[number].firstReads)
        in_[block].append(number);
    }
    for (const Block block : cfg_.blocks())
      if (!in_[block].empty()) {
        noteGrowth(block, in_[block]);
        trace_.step(steps::readFirst, block, [&] { return named(in_[block]); });
      }
  }

  void takeNext() {
    const bool backEdges = forward_.empty();
    const Block block = order_[backEdges ? backward_.top() : forward_.top()];
    backEdges ? backward_.pop() : forward_.pop();
    Node& node = nodes_[block];
    (backEdges ? node.waitsBackward : node.waitsForward) = false;

    const auto isBackEdge = [&](const Edge& edge) { return nodes_[edge.from].rank >= node.rank; };
    if (!backEdges && !node.waitsBackward && llvm::any_of(cfg_.incoming(block), isBackEdge)) {
      node.waitsBackward = true;
      backward_.push(node.rank);
    }
    if (!node.waitsBackward)
      worklist_.remove("", block);
    for (const Edge& edge : cfg_.incoming(block))
      if (isBackEdge(edge) == backEdges)
        carryBack(edge);
  }

  void carryBack(const Edge& edge) {
    Node& predecessor = nodes_[edge.from];
    const VariableSet arriving = in_[edge.to] - predecessor.out;
    if (arriving.empty())
      return;
    predecessor.out = predecessor.out | arriving;
    const VariableSet passing = arriving - predecessor.defined - in_[edge.from];
    if (!passing.empty()) {
      in_[edge.from] = in_[edge.from] | passing;
      noteGrowth(edge.from, passing);
      trace_.step(steps::liveThrough, edge.from, edge.to, edge, [&] { return named(passing); });
    }
    if (trace_)
      if (const VariableSet supplied = arriving & predecessor.defined; !supplied.empty())
        trace_.step(steps::liveUntil, edge.from, edge.to, edge, named(supplied));
  }

  /// The block's predecessors must hear of what it has gained.
  void noteGrowth(Block block, const VariableSet& gained) {
    Node& node = nodes_[block];
    if (!node.waitsForward && !node.waitsBackward)
      worklist_.add("", block);
    if (!std::exchange(node.waitsForward, true))
      forward_.push(node.rank);
    if (trace_) [[unlikely]]
      show(block, gained);
  }

  void show(Block block, const VariableSet& gained) const {
    constexpr std::size_t mostNames = 3;
    for (const unsigned variable : gained.members())
      table_.add(block, variables_[variable]);
    if (const std::size_t live = in_[block].members().size(); live > mostNames)
      trace_.badge(block, live, " live");
    else
      trace_.badge(block, "live: ", named(in_[block]));
  }

  Text named(const VariableSet& set) const {
    const llvm::SmallVector<unsigned> members = set.members();
    return trace_.text(llvm::map_range(
        members, [&](unsigned variable) -> const Variable& { return variables_[variable]; }));
  }

  const FlowGraph& cfg_;
  std::span<const Block> order_;
  std::span<const Variable> variables_;
  Tracer trace_;
  Table worklist_;
  Table table_;
  BlockMap<Node> nodes_;
  Liveness in_;
  std::priority_queue<unsigned, Ranks> forward_;
  std::priority_queue<unsigned, Ranks, std::greater<>> backward_;
};

} // namespace

Liveness findLiveness(const FlowGraph& cfg, const dominators::DominatorTree& tree,
                      const Copies& copies, VariableTest matters, Tracer trace) {
  trace.chapter(steps::liveness);
  return Solver(cfg, tree, copies, trace).solve(matters);
}

} // namespace passlab::local_refs
