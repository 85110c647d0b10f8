#include "engine/passes/local_refs/dead_blocks.h"

#include "engine/passes/dominators/dominators.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace passlab::local_refs {

std::vector<Block> unreachableBlocks(llvm::Function& function) {
  prefetchTerminators(function);
  BlockMap<bool> reached(function);
  reached[&function.getEntryBlock()] = true;
  llvm::SmallVector<Block, 32> pending{&function.getEntryBlock()};
  unsigned count = 0;
  for (; !pending.empty(); ++count)
    for (const Block successor : llvm::successors(pending.pop_back_val()))
      if (!std::exchange(reached[successor], true))
        pending.push_back(successor);

  std::vector<Block> unreachable;
  if (count == function.getMaxBlockNumber())
    return unreachable;
  for (llvm::BasicBlock& block : function)
    if (!reached[&block])
      unreachable.push_back(&block);
  return unreachable;
}

void removeInputs(Block from, Block to, Tracer trace) {
  for (llvm::PHINode& phi : to->phis()) {
    phi.removeIncomingValue(from, false);
    trace.changed(&phi);
  }
}

void eraseBlocks(std::span<const Block> blocks, Tracer trace) {
  for (const Block block : blocks)
    for (const Block successor : llvm::successors(block))
      removeInputs(block, successor, trace);
  for (const Block block : blocks)
    block->dropAllReferences();
  bool addressTaken = false;
  for (const Block block : blocks) {
    // Any use that remains is in other code that cannot run.
    for (llvm::Instruction& instruction : *block)
      if (!instruction.use_empty())
        instruction.replaceAllUsesWith(
            instruction.getType()->isTokenTy()
                ? static_cast<llvm::Value*>(llvm::ConstantTokenNone::get(block->getContext()))
                : llvm::PoisonValue::get(instruction.getType()));
    addressTaken |= block->hasAddressTaken();
    block->eraseFromParent();
  }
  // LLVM rewrites the constants that held such an address, and tells nobody.
  if (addressTaken)
    trace.changedAll();
}

bool dropUnreachableBlocks(llvm::Function& function, const StepKind& step, Tracer trace) {
  const std::vector<Block> dead = unreachableBlocks(function);
  if (dead.empty())
    return false;
  const Text names = trace.text(dead);
  eraseBlocks(dead, trace);
  refreshDominators(function, trace);
  trace.step(step, names);
  return true;
}

void refreshDominators(llvm::Function& function, Tracer trace) {
  constexpr std::size_t mostBlocks = 40;
  if (trace && llvm::hasNItemsOrLess(function, mostBlocks))
    dominators::showDominators(function, trace);
}

} // namespace passlab::local_refs
