// LLVM's `simplifyLoop` would also split one loop into two, add exit blocks and fold branches. Only
// its way of routing several edges through one new block is used here.
#include "engine/passes/indvars/prepare.h"

#include "engine/passes/indvars/steps.h"
#include "engine/passes/loops/loops.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace passlab::indvars {
namespace {

using loops::Loop;

bool hasPreheader(const Loop& loop) {
  const auto* jump =
      llvm::dyn_cast<llvm::BranchInst>(loop.entryEdges.front().from->getTerminator());
  return loop.entryEdges.size() == 1 && jump && jump->isUnconditional();
}

bool hasOneLatch(const Loop& loop) {
  return loop.backEdges.size() == 1;
}

/// An `indirectbr` goes to an address computed earlier, so its edges cannot be moved.
llvm::Instruction* findIndirectJump(std::span<const Edge> edges) {
  for (const Edge& edge : edges)
    if (llvm::isa<llvm::IndirectBrInst>(edge.from->getTerminator()))
      return edge.from->getTerminator();
  return nullptr;
}

/// Routes edges into a header through a new block, whose phis merge what the edges brought.
Block join(std::span<const Edge> edges, llvm::StringRef role, Tracer trace) {
  Block header = edges.front().to;
  llvm::SmallSetVector<Block, 4> sources;
  for (const Edge& edge : edges)
    sources.insert(edge.from);
  Block joint = llvm::SplitBlockPredecessors(header, sources.getArrayRef(), "");

  const auto nameAfter = [&](const llvm::Value& value) {
    return (value.getName() + (value.hasName() ? "." : "") + role).str();
  };
  joint->setName(nameAfter(*header));
  for (llvm::PHINode& phi : header->phis()) {
    auto* merged = llvm::dyn_cast<llvm::PHINode>(phi.getIncomingValueForBlock(joint));
    if (merged && merged->getParent() == joint)
      merged->setName(nameAfter(phi));
    trace.changed(&phi);
  }
  trace.changed(joint);
  for (Block source : sources)
    trace.changed(source->getTerminator());
  return joint;
}

Block joinLatches(const Loop& loop, Tracer trace) {
  Block latch = join(loop.backEdges, "latch", trace);
  latch->moveAfter(loop.backEdges.back().from);
  // Hints about a loop, such as `#pragma unroll`, live on its back edge.
  for (const Edge& edge : loop.backEdges) {
    llvm::Instruction* jump = edge.from->getTerminator();
    if (llvm::MDNode* hints = jump->getMetadata(llvm::LLVMContext::MD_loop)) {
      latch->getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, hints);
      jump->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    }
  }
  return latch;
}

/// A new block takes the loop tree off show. Drawing a large one again after every edit would take
/// quadratic time, so that waits for the next chapter.
void redrawIfSmall(const loops::LoopTree& tree, Tracer trace) {
  constexpr std::size_t mostBlocks = 200;
  if (tree.dominators().preOrder().size() <= mostBlocks)
    loops::showLoops(*tree.root().header->getParent(), trace);
}

/// Only edges into the loop's own header move, so the other loops' lists of them stay true.
bool prepare(const Loop& loop, const loops::LoopTree& tree, Tracer trace) {
  Block header = loop.header;
  const bool needsPreheader = !hasPreheader(loop);
  const bool needsLatch = !hasOneLatch(loop);
  if (!needsPreheader && !needsLatch) {
    trace.step(steps::ready, header, loop.entryEdges.front(), loop.backEdges.front());
    return false;
  }
  if (header->isEHPad()) {
    trace.step(steps::skipHandler, header, Quoted{&*header->getFirstNonPHIIt()});
    return false;
  }
  if (const llvm::Instruction* jump = findIndirectJump(loop.entryEdges)) {
    trace.step(steps::skipIndirect, header, Quoted{jump}, "a preheader");
    return false;
  }
  if (const llvm::Instruction* jump = needsLatch ? findIndirectJump(loop.backEdges) : nullptr) {
    trace.step(steps::skipIndirect, header, Quoted{jump}, "a single latch");
    return false;
  }

  if (needsPreheader) {
    Block preheader = join(loop.entryEdges, "preheader", trace);
    redrawIfSmall(tree, trace);
    if (loop.entryEdges.size() > 1)
      trace.step(steps::joinEntries, preheader, header, loop.entryEdges.size());
    else
      trace.step(steps::splitEntry, preheader, header, loop.entryEdges.front().from);
  }
  if (needsLatch) {
    Block latch = joinLatches(loop, trace);
    redrawIfSmall(tree, trace);
    trace.step(steps::joinLatches, latch, header, loop.backEdges.size());
  }
  return true;
}

} // namespace

bool prepareLoops(const loops::LoopTree& tree, Tracer trace) {
  bool changed = false;
  for (const Loop& loop : tree.innerFirst())
    changed |= prepare(loop, tree, trace);
  return changed;
}

std::optional<PreparedLoop> PreparedLoop::of(const Loop& loop, const loops::LoopTree& tree) {
  if (!hasPreheader(loop) || !hasOneLatch(loop))
    return std::nullopt;
  return PreparedLoop(loop, tree);
}

llvm::Instruction* PreparedLoop::definitionOf(llvm::Value* value) const {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  return instruction && tree_.contains(loop_, instruction->getParent()) ? instruction : nullptr;
}

bool PreparedLoop::isHeaderPhi(const llvm::Instruction& instruction) const {
  return llvm::isa<llvm::PHINode>(instruction) &&
         tree_.innermostHeader(instruction.getParent()) == instruction.getParent();
}

} // namespace passlab::indvars
