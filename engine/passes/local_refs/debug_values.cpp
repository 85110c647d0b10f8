#include "engine/passes/local_refs/debug_values.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>

namespace passlab::local_refs {
namespace {

/// Whether a value of that type, stored in the declared cell, tells all about the variable.
bool tellsAll(llvm::Type* type, const llvm::DbgVariableRecord& declare) {
  if (declare.getExpression()->isDeref())
    return true;
  if (!type || declare.getExpression()->isComplex())
    return false;
  const llvm::TypeSize stored = declare.getParent()->getDataLayout().getTypeAllocSizeInBits(type);
  return stored.getKnownMinValue() >= declare.getFragmentSizeInBits().value_or(0);
}

} // namespace

DebugValues::DebugValues(const Copies& copies) {
  for (const auto& [number, variable] : llvm::enumerate(copies.variables()))
    for (llvm::DbgVariableRecord* declare : llvm::findDVRDeclares(variable.cell->address)) {
      declarations_.resize(copies.variables().size());
      declarations_[number].push_back({declare->getVariable(), declare->getExpression(),
                                       declare->getDebugLoc().get(),
                                       tellsAll(variable.cell->type, *declare)});
      declare->eraseFromParent();
    }
}

void DebugValues::define(unsigned variable, llvm::Value* value,
                         llvm::BasicBlock::iterator place) const {
  if (declarations_.empty())
    return;
  for (const Declaration& declared : declarations_[variable])
    place->getParent()->insertDbgRecordBefore(
        llvm::DbgVariableRecord::createDbgVariableRecord(
            declared.isWhole ? value : llvm::PoisonValue::get(value->getType()), declared.variable,
            declared.expression, declared.location),
        place);
}

void eraseInstruction(llvm::Instruction& instruction) {
  llvm::Instruction* next = instruction.getNextNode();
  if (instruction.DebugMarker && next && next->DebugMarker) {
    const auto own = instruction.getDbgRecordRange();
    const auto others = next->getDbgRecordRange();
    auto other = others.begin();
    for (auto record = own.begin(); record != own.end() && other != others.end(); ++record)
      ++other;
    // An instruction without a marker takes over the whole list at once.
    if (other == others.end()) {
      instruction.DebugMarker->absorbDebugValues(*next->DebugMarker, false);
      next->DebugMarker->eraseFromParent();
    }
  }
  instruction.eraseFromParent();
}

} // namespace passlab::local_refs
