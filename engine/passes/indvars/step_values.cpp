#include "engine/passes/indvars/step_values.h"

#include "engine/passes/indvars/steps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

namespace passlab::indvars {
namespace {

class Preheader {
public:
  Preheader(const PreparedLoop& loop, Invariants& invariants, Tracer trace)
      : loop_(loop),
        invariants_(invariants),
        trace_(trace),
        builder_(loop.preheader()->getTerminator()) {}

  llvm::Value* stepOf(const Variable& variable) {
    const llvm::Instruction* lastBefore = loop_.preheader()->getTerminator()->getPrevNode();
    llvm::Value* step = compute(*variable.step);
    if (lastBefore != loop_.preheader()->getTerminator()->getPrevNode()) {
      trace_.changed(loop_.preheader());
      trace_.step(steps::computeStep, step, variable.phi, *variable.step, loop_.preheader());
    }
    if (llvm::isGuaranteedNotToBeUndefOrPoison(step))
      return step;

    // On the first iteration the phi does not depend on its step, but 0 × poison is poison.
    llvm::Value*& frozen = frozen_[step];
    if (!frozen) {
      frozen = builder_.CreateFreeze(step, "frozen");
      trace_.changed(frozen);
      trace_.step(steps::freeze, frozen, variable.phi, step);
    }
    return frozen;
  }

private:
  llvm::Value* compute(const Offset& offset) {
    llvm::Value* total = nullptr;
    const auto add = [&](llvm::Value* part) {
      total = total ? builder_.CreateAdd(total, part, "step") : part;
    };
    for (const auto& [value, factor] : offset.terms()) {
      llvm::Value* part =
          builder_.CreateSExtOrTrunc(copyOut(value), builder_.getIntNTy(offset.bits()), "step");
      add(factor.isOne() ? part : builder_.CreateMul(part, builder_.getInt(factor), "step"));
    }
    if (!total || !offset.constant().isZero())
      add(builder_.getInt(offset.constant()));
    return total;
  }

  /// What the preheader has for an invariant, or null if that is yet to be copied.
  llvm::Value* available(llvm::Value* invariant) {
    llvm::Value* representative = invariants_.representative(invariant);
    return loop_.definitionOf(representative) ? copies_.lookup(representative) : representative;
  }

  /// Copies an invariant out of the loop, its operands first.
  llvm::Value* copyOut(llvm::Value* invariant) {
    for (llvm::SmallVector<llvm::Value*> pending{invariant}; !pending.empty();) {
      if (available(pending.back())) {
        pending.pop_back();
        continue;
      }
      auto& original = *llvm::cast<llvm::Instruction>(invariants_.representative(pending.back()));
      const auto missing = llvm::find_if(original.operands(),
                                         [&](llvm::Value* operand) { return !available(operand); });
      if (missing == original.op_end())
        copy(original);
      else
        pending.push_back(*missing);
    }
    return available(invariant);
  }

  /// The copy runs even if the original would not, so what the original promises need not hold.
  void copy(const llvm::Instruction& original) {
    llvm::Instruction* copy = original.clone();
    for (llvm::Use& operand : copy->operands())
      operand = available(operand);
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    copies_[&original] = builder_.Insert(copy, "step");
  }

  const PreparedLoop& loop_;
  Invariants& invariants_;
  Tracer trace_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> copies_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> frozen_;
};

} // namespace

llvm::SmallVector<llvm::Value*, 4> computeSteps(llvm::ArrayRef<Variable> variables,
                                                const PreparedLoop& loop, Invariants& invariants,
                                                Tracer trace) {
  Preheader preheader(loop, invariants, trace);
  llvm::SmallVector<llvm::Value*, 4> values;
  for (const Variable& variable : variables)
    values.push_back(preheader.stepOf(variable));
  return values;
}

} // namespace passlab::indvars
