#include "engine/program/flow_graph.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace passlab {

void prefetchTerminators(const llvm::Function& function) {
  for (const llvm::BasicBlock& block : function) {
    // A branch's targets lie just before it.
    const auto* terminator = reinterpret_cast<const llvm::Use*>(&block.back());
    for (const int place : {-2, 0, 1})
      LLVM_PREFETCH(terminator + place, 0, 3);
  }
}

FlowGraph::FlowGraph(llvm::Function& function) : function_(&function), slices_(function) {
  blocks_.reserve(function.getMaxBlockNumber());
  outgoing_.reserve(2 * function.getMaxBlockNumber());
  prefetchTerminators(function);
  for (const Block block : llvm::make_pointer_range(function)) {
    blocks_.push_back(block);
    Slices& slices = slices_[block];
    slices.firstOut = outgoing_.size();
    const auto add = [&](Block successor) {
      outgoing_.emplace_back(block, successor, slices.outCount++);
      ++slices_[successor].inCount;
    };
    // Most blocks end in a branch, whose successors take no call into LLVM's library.
    if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&block->back())) {
      add(branch->getSuccessor(0));
      if (branch->isConditional())
        add(branch->getSuccessor(1));
    } else {
      llvm::for_each(llvm::successors(block), add);
    }
  }

  // A counting sort by target, which keeps the sources in order.
  unsigned next = 0;
  for (const Block block : blocks_) {
    slices_[block].firstIn = next;
    next += std::exchange(slices_[block].inCount, 0);
  }
  incoming_.resize(outgoing_.size());
  for (const Edge& edge : outgoing_) {
    Slices& slices = slices_[edge.to];
    incoming_[slices.firstIn + slices.inCount++] = edge;
  }
}

} // namespace passlab
