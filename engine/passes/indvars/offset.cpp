#include "engine/passes/indvars/offset.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>

namespace passlab::indvars {

void Offset::add(llvm::Value* value, const llvm::APInt& factor) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value)) {
    constant_ += number->getValue().sextOrTrunc(bits()) * factor;
    return;
  }
  auto* term = std::ranges::find(terms_, value, &Term::value);
  if (term == terms_.end())
    term = &terms_.emplace_back(Term{value, llvm::APInt::getZero(bits())});
  term->factor += factor;
  if (term->factor.isZero())
    terms_.erase(term);
}

void Offset::add(const Offset& other) {
  constant_ += other.constant_;
  for (const Term& term : other.terms_)
    add(term.value, term.factor);
}

bool Offset::operator==(const Offset& other) const {
  return constant_ == other.constant_ && std::ranges::is_permutation(terms_, other.terms_);
}

Text Offset::spell(llvm::function_ref<Text(const llvm::Value*)> name,
                   std::string_view times) const {
  Text text;
  // Writes the sign, and returns the digits that are to follow it.
  const auto withSign = [&](const llvm::APInt& number) {
    const bool isNegative = bits() > 1 && number.isNegative();
    if (text.empty())
      text << (isNegative ? "-" : "");
    else
      text << (isNegative ? " - " : " + ");
    return llvm::toString(isNegative ? -number : number, 10, false);
  };
  for (const Term& term : terms_) {
    if (const std::string digits = withSign(term.factor); digits != "1")
      text << digits << " " << times << " ";
    text << name(term.value);
  }
  if (isConstant() || !constant_.isZero()) {
    const std::string digits = withSign(constant_);
    text << digits;
  }
  return text;
}

Text describe(Tracer trace, const Offset& offset) {
  return offset.spell([&](const llvm::Value* value) { return trace.text(value); }, "×");
}

Offset sum(llvm::Value* base, const Offset& offset) {
  Offset total = Offset::zero(offset.bits());
  total.add(base, llvm::APInt(offset.bits(), 1));
  total.add(offset);
  return total;
}

} // namespace passlab::indvars
