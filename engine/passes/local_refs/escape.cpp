#include "engine/passes/local_refs/escape.h"

#include "engine/passes/local_refs/globals.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace passlab::local_refs {
namespace {

using llvm::Instruction;

Refusal checkShape(const Cell& cell, const HeapLibrary& heap) {
  if (cell.kind == CellKind::Heap)
    return heap.checkRemovable(*llvm::cast<llvm::CallBase>(cell.address));
  if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(cell.address)) {
    if (slot->isArrayAllocation())
      return {&obstacles::array, slot, slot->getArraySize()};
    if (slot->isUsedWithInAlloca() || slot->isSwiftError())
      return {&obstacles::callingConvention, slot};
  }
  return {};
}

bool isNullTest(const llvm::Use& use) {
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(use.getUser());
  return test && test->isEquality() &&
         llvm::isa<llvm::ConstantPointerNull>(test->getOperand(1 - use.getOperandNo()));
}

/// Null if the use is one that a variable can stand in for.
const Obstacle* obstacleIn(const llvm::Use& use, const Cell& cell, const HeapLibrary& heap) {
  const auto& user = *llvm::cast<Instruction>(use.getUser());
  switch (user.getOpcode()) {
  case Instruction::Load:
    return llvm::cast<llvm::LoadInst>(user).isVolatile() ? &obstacles::isVolatile : nullptr;
  case Instruction::Store:
    if (use.getOperandNo() != llvm::StoreInst::getPointerOperandIndex())
      return &obstacles::stored;
    return llvm::cast<llvm::StoreInst>(user).isVolatile() ? &obstacles::isVolatile : nullptr;
  case Instruction::Call:
  case Instruction::Invoke:
    return user.isLifetimeStartOrEnd() || heap.releases(use) ? nullptr : &obstacles::passed;
  case Instruction::ICmp:
    return cell.kind == CellKind::Heap && isNullTest(use) ? nullptr : &obstacles::compared;
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return use.getOperandNo() == 0 ? &obstacles::updated : &obstacles::otherUse;
  case Instruction::GetElementPtr:
    return &obstacles::offset;
  case Instruction::PHI:
  case Instruction::Select:
    return &obstacles::merged;
  case Instruction::Ret:
    return &obstacles::returned;
  default:
    return &obstacles::otherUse;
  }
}

class Classifier {
public:
  Classifier(Cell& cell, const HeapLibrary& heap, const TextOrder& order)
      : cell_(cell), heap_(heap), order_(order) {}

  Refusal classify() && {
    for (const llvm::Use& use : cell_.address->uses())
      visit(use);
    if (accesses_.empty())
      return first_;

    // Which access comes first matters only if one of them is to be blamed.
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(cell_.address);
    const bool isPlain = cell_.kind == CellKind::Stack &&
                         llvm::all_equal(llvm::map_range(accesses_, [](Instruction* access) {
                           return llvm::getLoadStoreType(access);
                         }));
    Instruction* const model =
        isPlain ? accesses_.front() : *std::ranges::min_element(accesses_, std::cref(order_));
    cell_.type = global ? global->getValueType() : llvm::getLoadStoreType(model);
    for (Instruction* access : accesses_)
      if (llvm::getLoadStoreType(access) != cell_.type)
        raise({global ? &obstacles::partOfGlobal : &obstacles::twoTypes, access, model});
    if (cell_.kind == CellKind::Heap && !fits(*model))
      raise({&obstacles::overrun, model});
    return first_;
  }

private:
  void visit(const llvm::Use& use) {
    auto* user = llvm::dyn_cast<Instruction>(use.getUser());
    if (!user) {
      const bool isOffset = llvm::isa<llvm::GEPOperator>(use.getUser());
      for (llvm::User* holder : usersThroughConstants(*use.getUser()))
        raise({isOffset ? &obstacles::offset : &obstacles::otherUse,
               llvm::cast<Instruction>(holder)});
    } else if (const Obstacle* obstacle = obstacleIn(use, cell_, heap_)) {
      raise({obstacle, user});
    } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(user)) {
      accesses_.push_back(user);
    }
  }

  bool fits(const Instruction& access) const {
    const llvm::TypeSize size = access.getDataLayout().getTypeStoreSize(cell_.type);
    return size.isFixed() && size <= *heap_.sizeOf(*llvm::cast<llvm::CallBase>(cell_.address));
  }

  /// Uses come in no particular order, so a tie within one instruction goes by the wording.
  void raise(const Refusal& refusal) {
    if (!first_ || order_(refusal.blamed, first_.blamed) ||
        (refusal.blamed == first_.blamed && refusal.obstacle->gist < first_.obstacle->gist))
      first_ = refusal;
  }

  Cell& cell_;
  const HeapLibrary& heap_;
  const TextOrder& order_;
  llvm::SmallVector<Instruction*, 32> accesses_;
  Refusal first_;
};

} // namespace

Refusal classify(Cell& cell, const HeapLibrary& heap, const TextOrder& order) {
  if (const Refusal refusal = checkShape(cell, heap))
    return refusal;
  return Classifier(cell, heap, order).classify();
}

} // namespace passlab::local_refs
