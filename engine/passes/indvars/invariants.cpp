#include "engine/passes/indvars/invariants.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

namespace passlab::indvars {
namespace {

/// A `freeze` of poison may give another value each time, and a copy of it yet another.
bool canRunAhead(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return !instruction.mayReadOrWriteMemory() && !llvm::isa<llvm::FreezeInst>(instruction) &&
         !(call && call->isConvergent()) && llvm::isSafeToSpeculativelyExecute(&instruction);
}

llvm::Constant* fold(llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> operands) {
  if (!llvm::all_of(operands, llvm::IsaPred<llvm::ConstantInt>))
    return nullptr;
  const auto numbers = llvm::to_vector(llvm::map_range(operands, llvm::CastTo<llvm::Constant>));
  return llvm::dyn_cast_or_null<llvm::ConstantInt>(
      llvm::ConstantFoldInstOperands(&instruction, numbers, instruction.getDataLayout()));
}

} // namespace

// Every cycle of uses passes through a phi with several inputs, and the search ends at those.
Invariants::Verdict Invariants::examine(llvm::Value* value) {
  if (const std::optional<Verdict> verdict = known(value))
    return *verdict;
  llvm::SmallVector<llvm::Instruction*> pending{llvm::cast<llvm::Instruction>(value)};
  while (!pending.empty()) {
    const auto outcome = judge(*pending.back());
    if (const auto* verdict = std::get_if<Verdict>(&outcome))
      verdicts_[pending.pop_back_val()] = *verdict;
    else
      pending.push_back(std::get<llvm::Instruction*>(outcome));
  }
  return verdicts_.at(value);
}

std::optional<Invariants::Verdict> Invariants::known(llvm::Value* value) const {
  if (!loop_.definitionOf(value))
    return Verdict{.representative = value};
  const auto found = verdicts_.find(value);
  return found == verdicts_.end() ? std::nullopt : std::optional(found->second);
}

std::variant<Invariants::Verdict, llvm::Instruction*>
Invariants::judge(llvm::Instruction& instruction) {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    llvm::Value* only = phi->hasConstantValue();
    if (!only)
      return Verdict{.culprit = &instruction};
    if (const std::optional<Verdict> verdict = known(only))
      return *verdict;
    return llvm::cast<llvm::Instruction>(only);
  }
  if (!canRunAhead(instruction))
    return Verdict{.culprit = &instruction};

  llvm::SmallVector<llvm::Value*, 4> operands;
  for (llvm::Value* operand : instruction.operands()) {
    const std::optional<Verdict> verdict = known(operand);
    if (!verdict)
      return llvm::cast<llvm::Instruction>(operand);
    if (verdict->culprit)
      return *verdict;
    operands.push_back(verdict->representative);
  }
  return Verdict{.representative = number(instruction, operands)};
}

/// Value numbering: a constant, an earlier instruction that computes the same, or else this one.
llvm::Value* Invariants::number(llvm::Instruction& instruction,
                                llvm::ArrayRef<llvm::Value*> operands) {
  if (llvm::Constant* constant = fold(instruction, operands))
    return constant;
  const auto standsFor = [&](llvm::Value* operand) { return known(operand)->representative; };
  const std::size_t hash = llvm::hash_combine(instruction.getOpcode(), operands);
  for (auto [entry, end] = computations_.equal_range(hash); entry != end; ++entry) {
    llvm::Instruction* earlier = entry->second;
    if (earlier->isSameOperationAs(&instruction) &&
        llvm::equal(llvm::map_range(earlier->operands(), standsFor), operands))
      return earlier;
  }
  computations_.emplace(hash, &instruction);
  return &instruction;
}

} // namespace passlab::indvars
