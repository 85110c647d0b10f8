#include "engine/recording/notation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>

namespace passlab {

trace::Text Speller::plain(const llvm::Value& value) {
  trace::Text text;
  if (isEntity(value)) {
    text << entities_.of(value);
  } else if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&value);
             number && number->getType()->isIntegerTy() && number->getBitWidth() > 1) {
    text << llvm::toString(number->getValue(), 10, true);
  } else {
    llvm::raw_string_ostream out(text.words);
    value.printAsOperand(out, false, &module_);
  }
  return text;
}

trace::Text Speller::operand(const llvm::Value* value, trace::Notation notation) {
  if (overlay_)
    if (std::optional<trace::Text> text = overlay_->operand(*value, notation))
      return *std::move(text);
  return plain(*value);
}

// LLVM writes a structure that has only a number with its address, so we write its body instead.
std::string Speller::type(llvm::Type* type) {
  if (const auto known = types_.find(type); known != types_.end())
    return known->second;
  std::string text;
  llvm::raw_string_ostream out(text);
  const auto* structure = llvm::dyn_cast<llvm::StructType>(type);
  if (type->isArrayTy()) {
    out << '[' << type->getArrayNumElements() << " x " << this->type(type->getArrayElementType())
        << ']';
  } else if (structure && !structure->hasName() && structure->getNumElements() > 0) {
    out << (structure->isPacked() ? "<{ " : "{ ");
    llvm::interleaveComma(structure->elements(), out, [&](auto* part) { out << this->type(part); });
    out << (structure->isPacked() ? " }>" : " }");
  } else if (structure && !structure->hasName()) {
    out << "{}";
  } else {
    type->print(out, false, true);
  }
  return types_[type] = text;
}

std::string edgeLabel(const llvm::Instruction& terminator, unsigned successor) {
  if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    if (successor == 0)
      return "default";
    const llvm::APInt& value = (choice->case_begin() + (successor - 1))->getCaseValue()->getValue();
    return llvm::toString(value, 10, value.getBitWidth() > 1);
  }
  if (llvm::isa<llvm::InvokeInst>(terminator))
    return successor == 0 ? "" : "unwind";
  if (llvm::isa<llvm::BranchInst>(terminator) && terminator.getNumSuccessors() == 2)
    return successor == 0 ? "T" : "F";
  return "";
}

} // namespace passlab
