#include "engine/passes/indvars/counter.h"

#include "engine/passes/indvars/steps.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace passlab::indvars {
namespace {

unsigned widthOf(const Variable& variable) {
  return variable.step->bits();
}

/// Adds `counter + 1` to the end of the latch, leaving a comparison next to its branch.
llvm::Value* addIncrement(llvm::PHINode& counter, const PreparedLoop& loop, Tracer trace) {
  llvm::Instruction* end = loop.latch()->getTerminator();
  if (llvm::isa_and_nonnull<llvm::CmpInst>(end->getPrevNode()))
    end = end->getPrevNode();
  llvm::Value* increment = llvm::IRBuilder<>(end).CreateAdd(
      &counter, llvm::ConstantInt::get(counter.getType(), 1), "counter.next");
  counter.setIncomingValueForBlock(loop.latch(), increment);
  trace.changed(increment);
  trace.changed(&counter);
  return increment;
}

llvm::PHINode* insertCounter(const Variable& widest, const PreparedLoop& loop, PhiTable& table,
                             Tracer trace) {
  llvm::IRBuilder<> builder(loop.header(), loop.header()->begin());
  builder.SetCurrentDebugLocation(widest.phi->getDebugLoc());
  llvm::ConstantInt* zero = builder.getIntN(widthOf(widest), 0);
  llvm::PHINode* counter = builder.CreatePHI(zero->getType(), 2, "counter");
  for (Block predecessor : widest.phi->blocks())
    counter->addIncoming(zero, predecessor);
  addIncrement(*counter, loop, trace);
  table.add({counter, zero, Offset(llvm::APInt(widthOf(widest), 1))});
  return counter;
}

/// A counter that turned to poison did no harm while nothing looked at it.
void makeDependable(llvm::PHINode& counter, const PreparedLoop& loop, Tracer trace) {
  using namespace llvm::PatternMatch;
  auto* update = llvm::cast<llvm::Instruction>(counter.getIncomingValueForBlock(loop.latch()));
  if (!match(update, m_c_Add(m_Specific(&counter), m_One()))) {
    // Dropping flags would not do: a select's condition can be poison, and an `or` that is not
    // disjoint does not add.
    const llvm::Value* increment = addIncrement(counter, loop, trace);
    trace.step(steps::newIncrement, increment, &counter, Quoted{update});
  } else if (update->hasPoisonGeneratingFlags()) {
    const char* flags = !update->hasNoUnsignedWrap() ? "nsw"
                        : update->hasNoSignedWrap()  ? "nuw and nsw"
                                                     : "nuw";
    update->dropPoisonGeneratingFlags();
    trace.changed(update);
    trace.step(steps::dropFlags, update, &counter, flags);
  }
}

} // namespace

Counter chooseCounter(llvm::ArrayRef<Variable> linear, const PreparedLoop& loop, PhiTable& table,
                      Tracer trace) {
  const Variable& widest = *std::ranges::max_element(linear, {}, widthOf);
  const auto isCanonical = [](const Variable& each) { return each.kind() == Class::Canonical; };
  const auto* reused = llvm::find_if(linear, [&](const Variable& each) {
    return isCanonical(each) && widthOf(each) == widthOf(widest);
  });

  if (reused == linear.end()) {
    llvm::PHINode* counter = insertCounter(widest, loop, table, trace);
    trace.badge(counter, "counter");
    if (const auto* narrow = llvm::find_if(linear, isCanonical); narrow != linear.end())
      trace.step(steps::widerCounter, counter, widest.phi, widthOf(widest), narrow->phi,
                 Count{widthOf(*narrow), "bit"});
    else
      trace.step(steps::newCounter, counter, widest.phi, Count{widthOf(widest), "bit"});
    return {.phi = counter, .inserted = true};
  }

  llvm::PHINode* counter = reused->phi;
  const bool moves = counter != &loop.header()->front();
  if (moves) {
    counter->moveBefore(loop.header()->begin());
    trace.changed(counter);
  }
  trace.badge(counter, "counter");
  trace.step(moves ? steps::moveCounter : steps::reuseCounter, counter);
  if (llvm::any_of(linear,
                   [&](const Variable& each) { return &each != reused && !each.step->isZero(); }))
    makeDependable(*counter, loop, trace);
  return {.phi = counter, .moved = moves};
}

} // namespace passlab::indvars
