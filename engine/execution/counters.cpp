#include "engine/execution/counters.h"

#include "engine/program/names.h"

namespace passlab::execution {

Counters::Counters(llvm::Module& module) {
  std::size_t next = 0;
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    functions_.push_back(&function);
    first_[&function] = next++;
    for (const llvm::BasicBlock& block : function)
      first_[&block] = std::exchange(next, next + llvm::succ_size(&block));
  }
  counts_ = os::SharedArray<std::uint64_t>(next);
}

void Counters::instrument(Jit& jit) const {
  for (llvm::Function* function : functions_)
    if (!function->hasFnAttribute(llvm::Attribute::Naked))
      for (llvm::BasicBlock& block : *function)
        countArrivals(jit, block);
}

/// A phi picks the counter of the edge by which control came.
void Counters::countArrivals(Jit& jit, llvm::BasicBlock& block) const {
  if (block.getFirstInsertionPt() == block.end() ||
      (llvm::pred_empty(&block) && !block.isEntryBlock()))
    return;
  llvm::IRBuilder<> builder(&block, block.begin());
  llvm::Value* counter = nullptr;
  if (block.isEntryBlock()) {
    counter = jit.pointerTo(&counts_[first_.at(block.getParent())]);
  } else if (llvm::BasicBlock* from = block.getUniquePredecessor()) {
    // LLVM's code generator crashes on a phi in a block that only an `asm goto` jumps to.
    counter = counterOfEdge(jit, *from, block);
  } else {
    llvm::PHINode* phi = builder.CreatePHI(builder.getPtrTy(), 2);
    llvm::SmallDenseMap<const llvm::BasicBlock*, llvm::Value*> known;
    for (llvm::BasicBlock* from : llvm::predecessors(&block)) {
      llvm::Value*& incoming = known[from];
      incoming = incoming ? incoming : counterOfEdge(jit, *from, block);
      phi->addIncoming(incoming, from);
    }
    counter = phi;
  }
  builder.SetInsertPoint(block.getFirstInsertionPt());
  builder.CreateStore(
      builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), counter), builder.getInt64(1)),
      counter);
}

/// A phi cannot tell parallel edges apart, so their source works out which it takes.
llvm::Value* Counters::counterOfEdge(Jit& jit, llvm::BasicBlock& from,
                                     const llvm::BasicBlock& to) const {
  llvm::Instruction* jump = from.getTerminator();
  llvm::IRBuilder<> builder(jump);
  llvm::Value* counter = nullptr;
  for (unsigned index = 0; index < jump->getNumSuccessors(); ++index) {
    if (jump->getSuccessor(index) != &to)
      continue;
    llvm::Value* own = jit.pointerTo(&counts_[first_.at(&from) + index]);
    if (!counter) {
      counter = own;
    } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(jump)) {
      llvm::Value* label = (choice->case_begin() + (index - 1))->getCaseValue();
      counter =
          builder.CreateSelect(builder.CreateICmpEQ(choice->getCondition(), label), own, counter);
    } else if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(jump)) {
      counter = builder.CreateSelect(branch->getCondition(), counter, own);
    }
  }
  return counter;
}

std::vector<FunctionCounts> Counters::read() const {
  std::vector<FunctionCounts> all;
  for (const llvm::Function* function : functions_) {
    const Names names(*function);
    llvm::DenseMap<const llvm::BasicBlock*, std::uint64_t> arrivals{
        {&function->getEntryBlock(), counts_[first_.at(function)]}};
    FunctionCounts& counted = all.emplace_back(symbolOf(*function));
    for (const llvm::BasicBlock& block : *function) {
      BlockCount& own = counted.blocks.emplace_back(names(&block));
      for (const auto [index, to] : llvm::enumerate(llvm::successors(&block))) {
        own.edges.push_back({names(to), counts_[first_.at(&block) + index]});
        arrivals[to] += own.edges.back().count;
      }
    }
    for (auto [block, own] : llvm::zip(*function, counted.blocks))
      own.count = arrivals.lookup(&block);
  }
  return all;
}

} // namespace passlab::execution
