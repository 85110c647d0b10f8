#include "engine/passes/local_refs/second_return.h"

#include "engine/passes/local_refs/liveness.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Intrinsics.h>

namespace passlab::local_refs {

// Freestanding code and hand-written IR declare these without the attribute.
bool canReturnTwice(const llvm::CallBase& call) {
  static constexpr std::array<llvm::StringLiteral, 9> names{
      "setjmp",  "sigsetjmp", "setjmp3",    "setjmpex",   "qsetjmp",
      "savectx", "vfork",     "getcontext", "swapcontext"};
  if (call.hasFnAttr(llvm::Attribute::ReturnsTwice))
    return true;
  const auto* callee = llvm::dyn_cast<llvm::GlobalValue>(call.getCalledOperand());
  if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(callee);
      function && (function->isIntrinsic() || !function->isDeclaration()))
    return function->getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp;
  return callee && llvm::is_contained(names, callee->getName().ltrim('_'));
}

SecondReturns::SecondReturns(const llvm::Function& function)
    : firstIn_(function), reaching_(function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      if (canReturnTwice(*call))
        calls_.push_back(call);

  for (const llvm::CallBase* call : calls_) {
    if (firstIn_[call->getParent()])
      continue;
    firstIn_[call->getParent()] = call;
    llvm::SmallVector<const llvm::BasicBlock*, 16> pending{call->getParent()};
    while (!pending.empty())
      for (const llvm::BasicBlock* successor : llvm::successors(pending.pop_back_val()))
        if (!reaching_[successor]) {
          reaching_[successor] = call;
          pending.push_back(successor);
        }
  }
}

const llvm::CallBase* SecondReturns::before(const llvm::Instruction& instruction) const {
  const llvm::CallBase* first = firstIn_[instruction.getParent()];
  if (first && first != &instruction && first->comesBefore(&instruction))
    return first;
  return reaching_[instruction.getParent()];
}

std::vector<SecondReturn> SecondReturns::effectOn(llvm::Function& function,
                                                  std::span<Cell* const> cells) const {
  const FlowGraph cfg(function);
  const Copies copies(cfg, cells);
  const Liveness liveness = findLiveness(cfg, dominators::findDominators(cfg), copies,
                                         [](const Variable&) { return true; });
  std::vector<SecondReturn> effects(cells.size());
  for (const Block block : cfg.blocks())
    for (const Copy& copy : copies.in(block))
      if (copy.effect == Effect::Assign && !effects[copy.variable].store &&
          before(*copy.instruction))
        effects[copy.variable].store = copy.instruction;

  for (const llvm::CallBase* call : calls_) {
    // From the end of the call's block, back to the call.
    llvm::BitVector live(cells.size());
    for (const Edge& edge : cfg.outgoing(call->getParent()))
      for (const unsigned variable : liveness[edge.to].members())
        live.set(variable);
    for (const Copy& copy : llvm::reverse(copies.in(call->getParent())))
      if (call->comesBefore(copy.instruction))
        live[copy.variable] = copy.effect == Effect::Use;
    for (const unsigned variable : live.set_bits())
      if (!effects[variable].liveAfter)
        effects[variable].liveAfter = call;
  }
  return effects;
}

} // namespace passlab::local_refs
