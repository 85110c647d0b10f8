#include "engine/program/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace passlab {
namespace {

std::string printedAsOperand(const llvm::Value& value) {
  std::string text;
  llvm::raw_string_ostream out(text);
  value.printAsOperand(out, false);
  return text;
}

} // namespace

std::string symbolOf(const llvm::GlobalValue& global) {
  return global.hasName() ? global.getName().str() : printedAsOperand(global).substr(1);
}

llvm::Function* functionWithSymbol(llvm::Module& module, llvm::StringRef symbol) {
  if (llvm::Function* named = module.getFunction(symbol))
    return named;
  for (llvm::Function& function : module)
    if (!function.hasName() && symbolOf(function) == symbol)
      return &function;
  return nullptr;
}

std::vector<llvm::Function*> definitionsIn(llvm::Module& module) {
  const auto defined = llvm::make_pointer_range(module.getFunctionDefs());
  return {defined.begin(), defined.end()};
}

const llvm::DIVariable* sourceVariable(const llvm::Value& cell) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&cell)) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> variables;
    global->getDebugInfo(variables);
    return variables.empty() ? nullptr : variables.front()->getVariable();
  }
  const auto declarations = llvm::findDVRDeclares(const_cast<llvm::Value*>(&cell));
  return declarations.empty() ? nullptr : declarations.front()->getVariable();
}

void Names::remember(const llvm::Function& function) {
  unsigned next = 0;
  const auto number = [&](const llvm::Value& value) {
    if (!value.hasName() && !value.getType()->isVoidTy())
      numbers_[&value] = next++;
  };
  llvm::for_each(function.args(), number);
  for (const llvm::BasicBlock& block : function) {
    number(block);
    llvm::for_each(block, number);
  }
}

void Names::rememberGlobals(const llvm::Module& module) {
  unsigned next = 0;
  for (const llvm::GlobalValue& global : llvm::concat<const llvm::GlobalValue>(
           module.globals(), module.aliases(), module.ifuncs(), module.functions()))
    if (!global.hasName())
      numbers_[&global] = next++;
}

std::string Names::operator()(const llvm::Value* value) const {
  if (value->hasName())
    return printedAsOperand(*value);
  const bool isConstant = llvm::isa<llvm::Constant, llvm::InlineAsm, llvm::MetadataAsValue>(value);
  if (const auto number = numbers_.find(value); number != numbers_.end())
    return (isConstant ? "@" : "%") + std::to_string(number->second);
  return isConstant ? printedAsOperand(*value) : "%?";
}

llvm::Value* Names::find(llvm::Function& function, llvm::StringRef spelling) const {
  for (llvm::Value& value : llvm::concat<llvm::Value>(function.args(), llvm::instructions(function),
                                                      function.getParent()->global_values()))
    if (!value.getType()->isVoidTy() && (*this)(&value) == spelling)
      return &value;
  return nullptr;
}

} // namespace passlab
