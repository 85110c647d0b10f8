// Each instruction is looked at once, and again whenever one of its operands or users changes.
#include "engine/passes/local_refs/shrink.h"

#include "engine/passes/local_refs/dead_blocks.h"
#include "engine/passes/local_refs/debug_values.h"
#include "engine/passes/local_refs/ssa_steps.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>

namespace passlab::local_refs {
namespace {

using llvm::Instruction;

bool isUnused(Instruction& instruction) {
  return instruction.use_empty() && !instruction.getType()->isVoidTy() &&
         !llvm::isa<llvm::AllocaInst>(instruction) &&
         llvm::wouldInstructionBeTriviallyDead(&instruction);
}

/// The one value, other than itself, that enters a φ; or null.
llvm::Value* soleInput(llvm::PHINode& phi) {
  llvm::Value* sole = nullptr;
  for (llvm::Value* input : phi.incoming_values())
    if (input != &phi && input != sole && std::exchange(sole, input))
      return nullptr;
  return sole;
}

/// Only a plain, defined result counts. Folding `1 / 0` or a read of an uninitialised variable
/// would be allowed, but would hide the mistake from whoever made it.
llvm::Constant* folded(Instruction& instruction) {
  if (!instruction.isBinaryOp() && !instruction.isUnaryOp() && !instruction.isCast() &&
      !llvm::isa<llvm::CmpInst, llvm::ExtractValueInst, llvm::FreezeInst>(instruction))
    return nullptr;
  llvm::SmallVector<llvm::Constant*, 2> operands;
  for (llvm::Value* operand : instruction.operands()) {
    if (!llvm::isa<llvm::Constant>(operand) || llvm::isa<llvm::UndefValue>(operand))
      return nullptr;
    operands.push_back(llvm::cast<llvm::Constant>(operand));
  }
  llvm::Constant* result = llvm::ConstantFoldInstOperands(
      &instruction, operands, instruction.getDataLayout(), nullptr, false);
  return llvm::isa_and_present<llvm::ConstantExpr, llvm::UndefValue>(result) ? nullptr : result;
}

llvm::Value* chosenArm(llvm::SelectInst& select) {
  const auto* condition = llvm::dyn_cast<llvm::ConstantInt>(select.getCondition());
  if (!condition)
    return nullptr;
  return condition->isZero() ? select.getFalseValue() : select.getTrueValue();
}

/// Where a branch or a switch on a constant goes; null for any other instruction.
Block constantTarget(Instruction& instruction) {
  if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
      branch && branch->isConditional())
    if (const auto* condition = llvm::dyn_cast<llvm::ConstantInt>(branch->getCondition()))
      return branch->getSuccessor(condition->isZero() ? 1 : 0);
  if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction))
    if (const auto* condition = llvm::dyn_cast<llvm::ConstantInt>(choice->getCondition()))
      return choice->findCaseValue(condition)->getCaseSuccessor();
  return nullptr;
}

/// The block that always and only runs after this one, or null.
Block continuation(llvm::BasicBlock& block) {
  const auto* jump = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  const Block next = jump && jump->isUnconditional() ? jump->getSuccessor(0) : nullptr;
  return next && next->getSinglePredecessor() && !next->hasAddressTaken() ? next : nullptr;
}

/// The blocks that have a continuation and are none.
BlockList headsOfChains(llvm::Function& function) {
  BlockList heads;
  BlockList continuations;
  for (llvm::BasicBlock& block : function)
    if (const Block next = continuation(block)) {
      heads.push_back(&block);
      continuations.push_back(next);
    }
  BlockMap<bool> continues(function);
  for (const Block block : continuations) {
    continues[block] = true;
    // Erasing a block would spend half its time waiting for its name to come from memory.
    LLVM_PREFETCH(block->getValueName(), 0, 3);
  }
  llvm::erase_if(heads, [&](Block block) { return continues[block]; });
  return heads;
}

class Shrinker {
public:
  Shrinker(llvm::Function& function, Tracer trace)
      : function_(function), trace_(trace), lastInput_(function) {}

  void shrink() {
    // Folding a branch can erase whole blocks, so it has to wait until this walk is over.
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function_))) {
      if (!instruction.isTerminator())
        simplify(instruction);
      else if (constantTarget(instruction))
        revisit(&instruction);
    }
    do
      drainWorklist();
    while (dropDeadCycles() || dropPhiCycles());
    mergeBlocks();
  }

private:
  void revisit(llvm::Value* value) {
    if (auto* instruction = llvm::dyn_cast<Instruction>(value))
      if (waiting_.insert(instruction).second)
        worklist_.push_back(instruction);
  }

  /// For an instruction that is about to be erased.
  void retire(Instruction& instruction) {
    for (llvm::Value* operand : instruction.operands())
      revisit(operand);
    waiting_.erase(&instruction);
  }

  void drainWorklist() {
    // The list grows meanwhile, and may hold erased instructions, which are no longer waiting.
    for (std::size_t next = 0; next != worklist_.size();) {
      Instruction* instruction = worklist_[next++];
      if (!waiting_.erase(instruction))
        continue;
      if (const Block target = constantTarget(*instruction))
        foldBranch(*instruction, target);
      else
        simplify(*instruction);
    }
    worklist_.clear();
  }

  void simplify(Instruction& instruction) {
    if (isUnused(instruction)) {
      const Block block = instruction.getParent();
      const Text line = trace_.text(Quoted{&instruction});
      retire(instruction);
      eraseInstruction(instruction);
      trace_.step(steps::dropUnused, block, line);
    } else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      replace(instruction, soleInput(*phi), steps::trivialPhi);
    } else if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
      replace(instruction, chosenArm(*select), steps::foldSelect);
    } else {
      replace(instruction, folded(instruction), steps::foldConstant);
    }
  }

  void replace(Instruction& instruction, llvm::Value* replacement, const StepKind& why) {
    if (!replacement || replacement == &instruction)
      return;
    const Block block = instruction.getParent();
    const Text name = trace_.text(&instruction);
    const Text line = trace_.text(Quoted{&instruction});
    for (llvm::User* user : instruction.users())
      revisit(user);
    instruction.replaceAllUsesWith(replacement);
    retire(instruction);
    eraseInstruction(instruction);
    trace_.step(why, block, name, line, replacement);
  }

  void foldBranch(Instruction& branch, Block target) {
    const Block block = branch.getParent();
    const llvm::Value* condition = branch.getOperand(0);
    llvm::SmallSetVector<Block, 4> losers;
    bool kept = false;
    for (const Block successor : llvm::successors(block))
      if (successor != target || std::exchange(kept, true)) {
        revisitPhis(block, successor);
        removeInputs(block, successor, trace_);
        losers.insert(successor);
      }
    auto* jump = llvm::BranchInst::Create(target, branch.getIterator());
    jump->copyMetadata(branch, {llvm::LLVMContext::MD_dbg, llvm::LLVMContext::MD_loop});
    branch.eraseFromParent();
    edgesRemoved_ = true;
    trace_.changed(jump);
    refreshDominators(function_, trace_);
    trace_.step(steps::foldBranch, block, target, condition);
    dropOrphans(losers.getArrayRef());
  }

  /// For an edge that is about to go.
  void revisitPhis(Block from, Block to) {
    for (llvm::PHINode& phi : to->phis()) {
      revisit(&phi);
      revisit(phi.getIncomingValueForBlock(from));
    }
  }

  /// Drops those of the blocks that have lost their last predecessor, and so on from there. That
  /// needs no search of the whole function, but leaves dead cycles.
  void dropOrphans(llvm::ArrayRef<Block> blocks) {
    llvm::SmallVector<Block, 4> orphans;
    const auto collect = [&](llvm::ArrayRef<Block> candidates) {
      llvm::copy_if(candidates, std::back_inserter(orphans),
                    [](Block block) { return llvm::pred_empty(block); });
    };
    collect(blocks);
    std::vector<Text> names;
    for (std::size_t next = 0; next != orphans.size();) {
      const Block orphan = orphans[next++];
      const llvm::SmallSetVector<Block, 4> successors(llvm::from_range, llvm::successors(orphan));
      if (trace_)
        names.push_back(trace_.text(orphan));
      drop({&orphan, 1});
      collect(successors.getArrayRef());
    }
    if (!orphans.empty()) {
      refreshDominators(function_, trace_);
      trace_.step(steps::dropCutOff, names);
    }
  }

  bool dropDeadCycles() {
    if (!std::exchange(edgesRemoved_, false))
      return false;
    const std::vector<Block> dead = unreachableBlocks(function_);
    if (dead.empty())
      return false;
    const Text names = trace_.text(dead);
    drop(dead);
    refreshDominators(function_, trace_);
    trace_.step(steps::dropCutOff, names);
    return true;
  }

  void drop(std::span<const Block> blocks) {
    for (const Block block : blocks) {
      for (const Block successor : llvm::successors(block))
        revisitPhis(block, successor);
      for (Instruction& instruction : *block)
        retire(instruction);
    }
    for (const Block block : blocks)
      for (Instruction& instruction : *block)
        waiting_.erase(&instruction);
    eraseBlocks(blocks, trace_);
  }

  /// A φ is needed if anything but a φ uses it, or if a needed φ does.
  bool dropPhiCycles() {
    llvm::SmallVector<llvm::PHINode*, 16> doubted;
    for (llvm::BasicBlock& block : function_)
      for (llvm::PHINode& phi : block.phis())
        if (llvm::all_of(phi.users(), llvm::IsaPred<llvm::PHINode>))
          doubted.push_back(&phi);
    llvm::SmallPtrSet<const llvm::Value*, 16> unneeded(doubted.begin(), doubted.end());
    llvm::SmallVector<const llvm::User*, 16> needed;
    for (const llvm::PHINode* phi : doubted)
      if (llvm::any_of(phi->users(), [&](auto* user) { return !unneeded.contains(user); })) {
        unneeded.erase(phi);
        needed.push_back(phi);
      }
    while (!needed.empty())
      for (const llvm::Value* input : needed.pop_back_val()->operand_values())
        if (unneeded.erase(input))
          needed.push_back(llvm::cast<llvm::User>(input));
    llvm::erase_if(doubted, [&](const llvm::PHINode* phi) { return !unneeded.contains(phi); });
    if (doubted.empty())
      return false;

    const Text names = trace_.text(doubted);
    for (llvm::PHINode* phi : doubted) {
      retire(*phi);
      phi->dropAllReferences();
    }
    for (llvm::PHINode* phi : doubted) {
      waiting_.erase(phi);
      phi->eraseFromParent();
    }
    trace_.step(steps::dropPhiCycle, names);
    return true;
  }

  /// A chain is merged from its head, so that no instruction moves twice.
  void mergeBlocks() {
    constexpr std::size_t mostStepsPerChain = 8;
    for (const Block head : headsOfChains(function_)) {
      std::size_t merged = 0;
      while (const Block next = continuation(*head)) {
        const Text name = trace_.text(next);
        absorb(*head, *next);
        if (++merged <= mostStepsPerChain) {
          refreshDominators(function_, trace_);
          trace_.step(steps::mergeBlocks, head, name);
        }
      }
      if (merged > mostStepsPerChain) {
        refreshDominators(function_, trace_);
        trace_.step(steps::mergeChain, head, Count{merged - mostStepsPerChain, "block"});
      }
    }
  }

  /// `next` has no φ, since one with a single input is trivial.
  void absorb(llvm::BasicBlock& block, llvm::BasicBlock& next) {
    for (const Block successor : llvm::successors(&next))
      for (llvm::PHINode& phi : successor->phis())
        redirectInput(phi, next, block);
    Instruction* jump = block.getTerminator();
    block.splice(block.end(), &next);
    eraseInstruction(*jump);
    next.replaceAllUsesWith(&block);
    next.eraseFromParent();
    trace_.changed(&block.back());
  }

  /// The search goes on from where the last one at this join ended. From the start each time, it
  /// would make merging the arms of a wide switch quadratic.
  void redirectInput(llvm::PHINode& phi, llvm::BasicBlock& from, llvm::BasicBlock& to) {
    unsigned& input = lastInput_[phi.getParent()];
    while (phi.getIncomingBlock(input) != &from)
      input = (input + 1) % phi.getNumIncomingValues();
    phi.setIncomingBlock(input, &to);
    trace_.changed(&phi);
  }

  llvm::Function& function_;
  Tracer trace_;
  llvm::SmallVector<Instruction*, 32> worklist_;
  llvm::SmallPtrSet<Instruction*, 32> waiting_;
  bool edgesRemoved_ = false;
  BlockMap<unsigned> lastInput_;
};

} // namespace

void shrink(llvm::Function& function, Tracer trace) {
  trace.chapter(steps::shrinking);
  Shrinker(function, trace).shrink();
}

} // namespace passlab::local_refs
