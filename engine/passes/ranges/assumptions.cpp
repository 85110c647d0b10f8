#include "engine/passes/ranges/assumptions.h"

#include "engine/program/input.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace passlab::ranges {
namespace {

using Values = llvm::SmallSetVector<llvm::Value*, 4>;

[[noreturn]] void refuse(const Assumption& assumption, const std::string& why) {
  throw InputError("cannot assume " + assumption.toString() + ": " + why);
}

llvm::APSInt parseBound(const Assumption& assumption, llvm::StringRef text) {
  text = text.trim();
  const llvm::StringRef digits = text.drop_front(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !llvm::all_of(digits, llvm::isDigit))
    refuse(assumption, "'" + text.str() + "' is not a whole number in decimal");
  return llvm::APSInt(text);
}

std::pair<llvm::APSInt, llvm::APSInt> parseBounds(const Assumption& assumption) {
  std::pair bounds{parseBound(assumption, assumption.low), parseBound(assumption, assumption.high)};
  if (llvm::APSInt::compareValues(bounds.first, bounds.second) > 0)
    refuse(assumption, "the lower bound comes first, and this one is above the upper");
  return bounds;
}

Range rangeFor(const Assumption& assumption, unsigned bits) {
  const auto [low, high] = parseBounds(assumption);
  std::string readings;
  for (const bool isUnsigned : {false, true}) {
    const llvm::APSInt least = llvm::APSInt::getMinValue(bits, isUnsigned);
    const llvm::APSInt most = llvm::APSInt::getMaxValue(bits, isUnsigned);
    if (llvm::APSInt::compareValues(least, low) <= 0 &&
        llvm::APSInt::compareValues(high, most) <= 0)
      return between(low.extOrTrunc(bits), high.extOrTrunc(bits));
    readings += (isUnsigned ? " or " : "") + toString(least, 10) + ".." + toString(most, 10);
  }
  refuse(assumption, assumption.value + " has " + std::to_string(bits) +
                         (bits == 1 ? " bit" : " bits") + ", so both bounds must lie in " +
                         readings);
}

/// Whether a load reads the whole of a variable of that name which is still in memory.
bool readsVariable(const llvm::LoadInst& load, llvm::StringRef name) {
  const llvm::Value* cell = load.getPointerOperand();
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(cell);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(cell);
  if (!local && !global)
    return false;
  const llvm::DIVariable* variable = sourceVariable(*cell);
  return (variable ? variable->getName() : cell->getName()) == name &&
         load.getType() == (local ? local->getAllocatedType() : global->getValueType());
}

/// The value that a debug record gives to the variable of that name, or null. One that is
/// defined in another block is left out, since it also exists where the variable never gets it.
llvm::Value* assignedValue(const llvm::DbgVariableRecord& record, llvm::StringRef name) {
  if (!record.isDbgValue() || record.getVariable()->getName() != name || record.hasArgList() ||
      record.getExpression()->getNumElements() != 0)
    return nullptr;
  llvm::Value* value = record.getVariableLocationOp(0);
  if (const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(value))
    return instruction->getParent() == record.getParent() ? value : nullptr;
  return llvm::isa_and_nonnull<llvm::Argument>(value) && record.getParent()->isEntryBlock()
             ? value
             : nullptr;
}

/// A parameter, and the loads from its cell if nothing else is ever put there.
Values valuesOfParameter(llvm::Argument& parameter) {
  Values values;
  values.insert(&parameter);
  auto* store =
      parameter.hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(parameter.user_back()) : nullptr;
  if (!store || !llvm::isa<llvm::AllocaInst>(store->getPointerOperand()))
    return values;
  const llvm::Value* cell = store->getPointerOperand();
  if (!llvm::all_of(cell->users(), [&](const llvm::User* user) {
        return user == store || llvm::isa<llvm::LoadInst>(user);
      }))
    return values;
  for (llvm::Instruction& instruction : llvm::instructions(*parameter.getParent()))
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      if (load->getPointerOperand() == cell && readsVariable(*load, parameter.getName()))
        values.insert(&instruction);
  return values;
}

Values valuesOfVariable(llvm::Function& function, llvm::StringRef name) {
  for (llvm::Argument& parameter : function.args())
    if (parameter.getName() == name)
      return valuesOfParameter(parameter);
  Values values;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
      if (llvm::Value* value = assignedValue(record, name))
        values.insert(value);
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      if (readsVariable(*load, name))
        values.insert(&instruction);
  }
  return values;
}

Values valuesMeant(const PassContext& context, llvm::Function& function, const std::string& name) {
  const bool isBare = !name.starts_with('%') && !name.starts_with('@');
  Values values = isBare && !name.empty() ? valuesOfVariable(function, name) : Values();
  if (values.empty())
    if (llvm::Value* value = context.findValue(function, isBare ? "%" + name : name))
      values.insert(value);
  return values;
}

void resolve(const PassContext& context, const Assumption& assumption, Narrowings& narrowings) {
  parseBounds(assumption);
  const auto isMeant = [&](const llvm::Function& function) {
    return !function.isDeclaration() &&
           (assumption.function.empty() || symbolOf(function) == assumption.function);
  };
  if (!assumption.function.empty() && llvm::none_of(context.module, isMeant))
    refuse(assumption, "the program defines no function " + assumption.function);

  std::vector<const llvm::Function*> searched;
  bool exists = false;
  bool isInteger = false;
  for (llvm::Function* function : context.functions) {
    if (!isMeant(*function))
      continue;
    searched.push_back(function);
    for (llvm::Value* value : valuesMeant(context, *function, assumption.value)) {
      exists = true;
      if (!value->getType()->isIntegerTy())
        continue;
      isInteger = true;
      narrowings[function].push_back(
          {value, rangeFor(assumption, value->getType()->getIntegerBitWidth())});
    }
  }
  if (isInteger || searched.empty())
    return;
  if (exists)
    refuse(assumption, assumption.value + " is not an integer, and only integers have ranges");
  refuse(assumption,
         (searched.size() == 1 ? symbolOf(*searched[0]) + " has no" : "no function has a") +
             " value or variable " + assumption.value + " when the ranges pass runs");
}

} // namespace

Narrowings resolveAssumptions(const PassContext& context) {
  Narrowings narrowings;
  for (const Assumption& assumption : context.options.assumptions)
    resolve(context, assumption, narrowings);
  return narrowings;
}

} // namespace passlab::ranges
