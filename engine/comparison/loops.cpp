#include "engine/passes/loops/loops.h"

#include "engine/comparison/analyses.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab::comparison {
namespace {

using BlockPair = std::pair<unsigned, unsigned>;

/// A loop in a form that both sides can give. Blocks go by their numbers, and all lists are sorted.
/// Repeats stay, so that parallel edges count.
struct Shape {
  unsigned depth = 0;
  const llvm::BasicBlock* parent = nullptr;
  std::vector<unsigned> blocks;
  std::vector<BlockPair> backEdges;
  std::vector<BlockPair> entryEdges;
  std::vector<BlockPair> exitEdges;

  bool operator==(const Shape&) const = default;
};

template <class Blocks>
std::vector<unsigned> sortedBlocks(const Blocks& blocks) {
  std::vector<unsigned> numbers;
  numbers.reserve(blocks.size());
  for (const llvm::BasicBlock* block : blocks)
    numbers.push_back(block->getNumber());
  llvm::sort(numbers);
  return numbers;
}

template <class Edges>
std::vector<BlockPair> sortedEdges(const Edges& edges) {
  std::vector<BlockPair> numbers;
  for (const auto& edge : edges)
    if constexpr (requires { edge.from; })
      numbers.emplace_back(edge.from->getNumber(), edge.to->getNumber());
    else
      numbers.emplace_back(edge.first->getNumber(), edge.second->getNumber());
  llvm::sort(numbers);
  return numbers;
}

Shape shapeOf(const loops::Loop& loop) {
  return {loop.depth,
          loop.depth > 1 ? loop.parent->header : nullptr,
          sortedBlocks(allBlocks(loop)),
          sortedEdges(loop.backEdges),
          sortedEdges(loop.entryEdges),
          sortedEdges(loop.exitEdges)};
}

Shape shapeOf(const llvm::Loop& loop, const llvm::DominatorTree& dominators) {
  llvm::SmallVector<llvm::Loop::Edge> back;
  llvm::SmallVector<llvm::Loop::Edge> entries;
  for (Block source : llvm::predecessors(loop.getHeader()))
    if (dominators.isReachableFromEntry(source))
      (loop.contains(source) ? back : entries).emplace_back(source, loop.getHeader());
  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  return {loop.getLoopDepth(),
          loop.isOutermost() ? nullptr : loop.getParentLoop()->getHeader(),
          sortedBlocks(loop.getBlocks()),
          sortedEdges(back),
          sortedEdges(entries),
          sortedEdges(exits)};
}

trace::Text inWords(const std::optional<Shape>& shape) {
  if (!shape)
    return {"no loop"};
  return {"depth " + std::to_string(shape->depth) + ", " + counted(shape->blocks.size(), "block") +
          ", " + counted(shape->exitEdges.size(), "exit")};
}

} // namespace

Section compareLoops(llvm::Function& function, const Names& names) {
  Section section{.name = "loops", .title = "Loops", .peer = "LoopInfo", .finding = "found"};
  const FlowGraph cfg(function);
  const loops::LoopTree tree = loops::findLoops(cfg);
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo info(dominators);
  for (Block block : cfg.blocks()) {
    std::optional<Shape> ours;
    std::optional<Shape> theirs;
    if (tree.depth(block) > 0 && tree.innermostHeader(block) == block)
      ours = shapeOf(*tree.innermostLoop(block));
    if (info.isLoopHeader(block))
      theirs = shapeOf(*info.getLoopFor(block), dominators);
    if (!ours && !theirs)
      continue;
    Row row{Verdict::Same, {names(block)}, inWords(ours), inWords(theirs)};
    if (ours != theirs) {
      row.verdict = Verdict::Different;
      row.note = {"Their nesting, blocks or edges differ, though both follow one definition."};
    }
    section.add(std::move(row), ours.has_value(), theirs.has_value());
  }

  for (const loops::IrreducibleRegion& region : loops::findIrreducibleRegions(cfg, tree))
    section.add({Verdict::Ours,
                 {llvm::join(llvm::map_range(region.entries, std::cref(names)), ", ")},
                 {"irreducible, " + counted(region.blocks.size(), "block")},
                 {"no loop"},
                 {"LoopInfo knows only cycles with one entry."}},
                true, false);
  return section;
}

} // namespace passlab::comparison
