// Beside each scalar runs its *shadow*: the origin of its flaw, or 0 while it is a proper value. A
// range says nothing of poison, so a flawed value is recorded as flawed and held against no claim.
//
//     %sum = add nsw i32 %a, %b         %sum = add i32 %a, %b
//                                  →    shadow(%sum) = shadow(%a), or else shadow(%b), or else
//                                                      this site if the addition overflowed
//                                       observe(%sum, shadow(%sum))
#include "engine/execution/probes.h"

#include "engine/execution/memory_probes.h"
#include "engine/execution/poison.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace passlab::execution {
namespace {

using llvm::Instruction;
using llvm::Value;
using Sites = llvm::DenseMap<const Instruction*, Site>;

bool isScalar(const llvm::Type* type) {
  return type->isIntOrPtrTy() || type->isFloatingPointTy();
}

bool isZero(const Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant && constant->isNullValue();
}

/// Gives each invoke a block of its own to return to, where its result can be looked at.
void separateInvokes(llvm::Function& function) {
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator())) {
      llvm::BasicBlock* next = invoke->getNormalDest();
      auto* landing = llvm::BasicBlock::Create(function.getContext(), "", &function);
      llvm::IRBuilder<>(landing).CreateBr(next);
      next->replacePhiUsesWith(&block, landing);
      invoke->setNormalDest(landing);
    }
}

class FunctionProbes {
public:
  FunctionProbes(Jit& jit, const llvm::TargetLibraryInfo& library, const Sites& sites,
                 const FunctionClaims& claims, FunctionRecord& record)
      : jit_(jit),
        sites_(sites),
        function_(*claims.function),
        builder_(&function_.getEntryBlock().front()),
        frame_(jit.call(builder_, monitor::enter,
                        {jit.pointerTo(&record), jit.pointerTo(new std::uint64_t{0})})),
        memory_(jit, library, claims, frame_) {
    for (auto [claim, integer] : llvm::zip(claims.ranges, record.integers))
      records_[claim.value] = &integer;
  }

  void add() {
    for (llvm::Argument& argument : function_.args())
      observe(argument);
    separateInvokes(function_);
    // In this order a shadow exists before its uses, those in phis apart.
    std::vector<Instruction*> reachable;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function_))
      for (Instruction& instruction : *block)
        if (sites_.contains(&instruction))
          reachable.push_back(&instruction);
    for (Instruction* instruction : reachable)
      visit(*instruction);
    for (Instruction* instruction : reachable)
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction); phi && shadows_.contains(phi))
        for (const llvm::Use& input : phi->incoming_values())
          llvm::cast<llvm::PHINode>(shadows_[phi])
              ->addIncoming(shadowOf(input), phi->getIncomingBlock(input));

    std::vector<Instruction*> all;
    for (Instruction& instruction : llvm::instructions(function_))
      all.push_back(&instruction);
    memory_.replaceStack(all);
  }

private:
  Value* origin(const Instruction& instruction, Flaw flaw) {
    return builder_.getInt32(originOf(sites_.at(&instruction), flaw));
  }

  Value* shadowOf(const llvm::Use& operand) {
    if (llvm::isa<llvm::UndefValue>(operand) && isScalar(operand->getType()))
      return origin(*llvm::cast<Instruction>(operand.getUser()),
                    llvm::isa<llvm::PoisonValue>(operand) ? Flaw::PoisonOperand
                                                          : Flaw::UndefOperand);
    return shadows_.lookup_or(operand, builder_.getInt32(0));
  }

  Value* either(Value* first, Value* second) {
    if (isZero(first) || isZero(second) || first == second)
      return isZero(first) ? second : first;
    return builder_.CreateSelect(builder_.CreateIsNotNull(first), first, second);
  }

  void visit(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    Value* shadow = builder_.getInt32(0);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      if (isScalar(phi->getType()))
        shadow = builder_.CreatePHI(builder_.getInt32Ty(), phi->getNumIncomingValues());
    } else if (instruction.isEHPad() || followsTailCall(instruction)) {
      return;
    } else if (Value* read = addBefore(instruction)) {
      shadow = read;
    }
    if (!moveAfter(instruction))
      return;

    const bool isStore = llvm::isa<llvm::StoreInst>(instruction);
    memory_.after(builder_, instruction,
                  isStore ? shadowOf(instruction.getOperandUse(0)) : builder_.getInt32(0));
    if (!isScalar(instruction.getType()))
      return;
    shadow = either(shadow, inheritedFlaw(instruction));
    if (Value* broken = breaksPromise(builder_, instruction); broken && !isZero(broken))
      shadow =
          either(shadow, builder_.CreateSelect(broken, origin(instruction, Flaw::BrokenPromise),
                                               builder_.getInt32(0)));
    shadows_[&instruction] = shadow;
    if (instruction.hasMetadata(llvm::LLVMContext::MD_noundef) || returnsProperValue(instruction))
      demand(instruction, shadow);
    dropPromises(instruction);
    observe(instruction);
  }

  /// Returns the shadow of what a load reads.
  Value* addBefore(Instruction& instruction) {
    for (const llvm::Use& operand : instruction.operands())
      if (Value* shadow = shadowOf(operand); !isZero(shadow) && mustBeProper(operand))
        demand(instruction, shadow);
    const Site site = sites_.at(&instruction);
    for (const auto& [kind, happens] : faultsOf(builder_, instruction))
      if (!isZero(happens))
        jit_.call(builder_, monitor::faultIf,
                  {builder_.getInt32(site), builder_.getInt32(static_cast<std::uint32_t>(kind)),
                   builder_.CreateZExt(happens, builder_.getInt32Ty())});
    Value* read = memory_.before(builder_, instruction, site);

    const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction);
    if (exit && exit->getReturnValue())
      jit_.call(builder_, monitor::leave, {frame_, shadowOf(exit->getOperandUse(0))});
    else if (exit || llvm::isa<llvm::ResumeInst>(instruction) || isTailCall(instruction))
      jit_.call(builder_, monitor::leave, {frame_, builder_.getInt32(0)});
    return read;
  }

  static bool isTailCall(const Instruction& instruction) {
    return instruction.getParent()->getTerminatingMustTailCall() == &instruction;
  }
  static bool followsTailCall(const Instruction& instruction) {
    const Instruction* call = instruction.getParent()->getTerminatingMustTailCall();
    return call && call->comesBefore(&instruction);
  }
  static bool returnsProperValue(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && call->hasRetAttr(llvm::Attribute::NoUndef);
  }

  /// Says whether there is such a place.
  bool moveAfter(Instruction& instruction) {
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&instruction))
      builder_.SetInsertPoint(invoke->getNormalDest()->getTerminator());
    else if (instruction.isTerminator() || isTailCall(instruction))
      return false;
    else if (llvm::isa<llvm::PHINode>(instruction))
      builder_.SetInsertPoint(instruction.getParent()->getFirstInsertionPt());
    else
      builder_.SetInsertPoint(instruction.getNextNode());
    return true;
  }

  Value* inheritedFlaw(Instruction& instruction) {
    Value* shadow = builder_.getInt32(0);
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      if (call->getCalledFunction() && !call->getCalledFunction()->isDeclarationForLinker())
        return jit_.call(builder_, monitor::takeResult, {});
    for (const llvm::Use& operand : instruction.operands()) {
      Value* flaw = shadowOf(operand);
      const Spread spread = isZero(flaw) ? Spread::Nothing : spreadOf(operand);
      if (spread == Spread::PoisonOnly)
        flaw = builder_.CreateSelect(builder_.CreateIsNull(builder_.CreateAnd(flaw, undefBit)),
                                     flaw, builder_.getInt32(0));
      if (spread != Spread::Nothing)
        shadow = either(shadow, flaw);
    }
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
      Value* whenTrue = shadowOf(select->getOperandUse(1));
      Value* whenFalse = shadowOf(select->getOperandUse(2));
      shadow = either(shadow, whenTrue == whenFalse ? whenTrue
                                                    : builder_.CreateSelect(select->getCondition(),
                                                                            whenTrue, whenFalse));
    }
    return shadow;
  }

  void demand(const Instruction& instruction, Value* shadow) {
    if (!isZero(shadow))
      jit_.call(builder_, monitor::demand, {builder_.getInt32(sites_.at(&instruction)), shadow});
  }

  void observe(Value& value) {
    const IntegerRecord* record = records_.lookup(&value);
    if (!record)
      return;
    Value* shadow = shadows_.lookup_or(&value, builder_.getInt32(0));
    Value* low = builder_.CreateZExtOrTrunc(&value, builder_.getInt64Ty());
    if (value.getType()->getIntegerBitWidth() <= 64)
      jit_.call(builder_, monitor::observe, {jit_.pointerTo(record), low, shadow});
    else
      jit_.call(builder_, monitor::observeWide,
                {jit_.pointerTo(record), low,
                 builder_.CreateTrunc(builder_.CreateLShr(&value, 64), builder_.getInt64Ty()),
                 shadow});
  }

  Jit& jit_;
  const Sites& sites_;
  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  Value* frame_;
  MemoryProbes memory_;
  llvm::DenseMap<const Value*, Value*> shadows_;
  llvm::DenseMap<const Value*, const IntegerRecord*> records_;
};

/// The result of the run is looked at, so a flaw in it counts like a flawed argument.
void demandResult(Jit& jit, llvm::Function& start) {
  llvm::IRBuilder<> builder(start.getEntryBlock().getTerminator());
  jit.call(builder, monitor::demand,
           {builder.getInt32(resultOfRun), jit.call(builder, monitor::takeResult, {})});
}

[[noreturn]] void stopAtOverflow(Origin* firstOverflow, Origin origin) {
  *firstOverflow = origin;
  std::_Exit(0);
}

} // namespace

void addOverflowProbes(Jit& jit, const Records& records, Origin& firstOverflow) {
  for (const auto [index, instruction] : llvm::enumerate(records.instructions())) {
    if (!llvm::isa<llvm::OverflowingBinaryOperator>(instruction))
      continue;
    llvm::IRBuilder<> builder(instruction->getNextNode());
    Value* overflows = breaksPromise(builder, *instruction);
    if (!overflows)
      continue;
    dropPromises(*instruction);
    builder.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(overflows, builder.GetInsertPoint(), true));
    jit.call(builder, stopAtOverflow,
             {jit.pointerTo(&firstOverflow),
              builder.getInt32(originOf(index + 1, Flaw::BrokenPromise))});
  }
}

void addProbes(Jit& jit, llvm::Function& start, const Claims& claims, const Records& records) {
  Sites sites;
  for (const auto [index, instruction] : llvm::enumerate(records.instructions()))
    sites[instruction] = index + 1;
  const llvm::TargetLibraryInfoImpl known(jit.module().getTargetTriple());
  const llvm::TargetLibraryInfo library(known);
  for (auto [own, record] : llvm::zip(claims.functions, records.functions()))
    if (!own.function->hasFnAttribute(llvm::Attribute::Naked))
      FunctionProbes(jit, library, sites, own, record).add();
  beginMonitor(jit, start, records.faults());
  demandResult(jit, start);
}

} // namespace passlab::execution
