#include "engine/passes/indvars/rewrite.h"

#include "engine/passes/indvars/steps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace passlab::indvars {

bool Rewriter::rewrite(const Variable& variable, llvm::Value* step) {
  llvm::PHINode& phi = *variable.phi;
  llvm::Value* value = express(variable, step);
  const bool existed = value == variable.start || value == &counter_;
  explain(variable, step, value);

  const Text name = trace_.text(&phi);
  if (!existed) {
    heirs_.insert(llvm::cast<llvm::Instruction>(value));
    if (phi.hasName())
      value->takeName(&phi);
    trace_.changed(value);
  }
  phi.replaceAllUsesWith(value);
  table_.replace(phi, existed ? nullptr : value);
  const std::vector<Text> increments = erase(phi);
  if (increments.empty())
    trace_.step(existed ? steps::eraseEqual : steps::erase, value, name, increments);
  else
    trace_.step(existed ? steps::eraseEqualWithIncrements : steps::eraseWithIncrements, value, name,
                increments);
  return existed;
}

/// The arithmetic has no flags: the product can overflow although none of the phi's sums did.
llvm::Value* Rewriter::express(const Variable& variable, llvm::Value* step) {
  using namespace llvm::PatternMatch;
  if (variable.step->isZero())
    return variable.start;

  llvm::BasicBlock::iterator place = heirs_.empty() ? loop_.header()->getFirstInsertionPt()
                                                    : std::next(heirs_.back()->getIterator());
  // Ahead of the debug records there, which are about to mention the new value.
  place.setHeadBit(true);
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> builder(
      counter_.getContext(), llvm::ConstantFolder(),
      llvm::IRBuilderCallbackInserter([&](llvm::Instruction* made) { trace_.changed(made); }));
  builder.SetInsertPoint(loop_.header(), place);
  if (variable.phi->getDebugLoc())
    builder.SetCurrentDebugLocation(variable.phi->getDebugLoc());

  const llvm::StringRef stem = variable.phi->hasName() ? variable.phi->getName() : "linear";
  llvm::Value* value = builder.CreateTrunc(&counter_, step->getType(), stem + ".count");
  if (!variable.step->isOne())
    value = builder.CreateMul(value, step, stem + ".offset");
  // Going through an integer would lose track of the object that a pointer belongs to.
  if (variable.phi->getType()->isPointerTy())
    return builder.CreatePtrAdd(variable.start, value, stem + ".new");
  if (match(variable.start, m_ZeroInt()))
    return value;
  return builder.CreateAdd(variable.start, value, stem + ".new");
}

void Rewriter::explain(const Variable& variable, llvm::Value* step,
                       const llvm::Value* value) const {
  if (!trace_)
    return;
  const auto report = [&](const StepKind& kind) {
    trace_.step(kind, variable.phi, value, &counter_, variable.start, step);
  };
  if (value == variable.start)
    report(steps::rewriteAsStart);
  else if (value == &counter_)
    report(steps::rewriteAsCounter);
  else if (variable.phi->getType()->isPointerTy())
    report(steps::rewritePointer);
  else if (step->getType() != counter_.getType())
    report(steps::rewriteNarrow);
  else
    report(steps::rewriteInteger);
}

std::vector<Text> Rewriter::erase(llvm::PHINode& phi) {
  std::vector<Text> names;
  llvm::SmallSetVector<llvm::Instruction*, 8> dead;
  dead.insert(&phi);
  while (!dead.empty()) {
    llvm::Instruction* instruction = dead.pop_back_val();
    if (trace_ && instruction != &phi) {
      names.push_back(trace_.text(instruction));
      trace_.badge(instruction);
    }
    const llvm::SmallVector<llvm::Value*, 4> operands(instruction->operand_values());
    llvm::salvageDebugInfo(*instruction);
    instruction->eraseFromParent();
    for (llvm::Value* operand : operands)
      if (llvm::Instruction* inside = loop_.definitionOf(operand);
          inside && isDeadIncrement(*inside))
        dead.insert(inside);
  }
  return names;
}

/// An heir stays even if nothing uses it, since it is what a debugger shows for the variable.
bool Rewriter::isDeadIncrement(llvm::Instruction& instruction) const {
  if (!instruction.use_empty() || heirs_.contains(&instruction))
    return false;
  if (llvm::isa<llvm::PHINode>(instruction))
    return !loop_.isHeaderPhi(instruction);
  return !instruction.mayReadOrWriteMemory() && llvm::isSafeToSpeculativelyExecute(&instruction);
}

} // namespace passlab::indvars
