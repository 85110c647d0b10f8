#include "engine/passes/ranges/spelling.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passlab::ranges {
namespace {

using llvm::APInt;
using llvm::Instruction;

constexpr std::size_t mostOperands = 4;

std::string superscript(unsigned number) {
  static constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string result;
  for (const char digit : std::to_string(number))
    result += raised[digit - '0'];
  return result;
}

std::string spellNumber(const APInt& number, bool isSigned) {
  const bool isNegative = isSigned && number.isNegative();
  const APInt size = (isNegative ? -number : number).zext(number.getBitWidth() + 2);
  if (size.getActiveBits() > 24) {
    const unsigned power = size.nearestLogBase2();
    const APInt rest = size - APInt::getOneBitSet(size.getBitWidth(), power);
    if (rest.abs().ult(1000)) {
      const std::int64_t offset = isNegative ? -rest.getSExtValue() : rest.getSExtValue();
      return (isNegative ? "-2" : "2") + superscript(power) + (offset > 0 ? "+" : "") +
             (offset == 0 ? "" : std::to_string(offset));
    }
  }
  return llvm::toString(number, 10, isSigned);
}

bool readsAsSigned(const Range& range) {
  return range.getBitWidth() > 1 && !range.isSignWrappedSet();
}

/// Whether it is best told by what it lacks.
bool readsAsGap(const Range& range) {
  return (range.isSignWrappedSet() && range.isWrappedSet()) ||
         (range.getBitWidth() > 2 && range.getSingleMissingElement() && range.isSignWrappedSet());
}

std::string spellStretch(const Range& range) {
  const bool isSigned = readsAsSigned(range);
  const APInt low = isSigned ? range.getSignedMin() : range.getUnsignedMin();
  const APInt high = isSigned ? range.getSignedMax() : range.getUnsignedMax();
  return spellNumber(low, isSigned) + (low == high ? "" : ".." + spellNumber(high, isSigned));
}

/// "a, b and c", or with another last word.
std::string listRanges(llvm::ArrayRef<Term*> terms, std::string_view last) {
  llvm::SmallVector<std::string> parts;
  for (const Term* term : terms.take_front(mostOperands))
    parts.push_back(inWords(term->range));
  if (terms.size() > mostOperands)
    parts.push_back(std::to_string(terms.size() - mostOperands) + " more");
  const std::string final = parts.pop_back_val();
  return parts.empty() ? final : llvm::join(parts, ", ") + " " + std::string(last) + " " + final;
}

std::string_view infixOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add:
    return "plus";
  case Instruction::Sub:
    return "minus";
  case Instruction::Mul:
    return "times";
  case Instruction::UDiv:
  case Instruction::SDiv:
    return "divided by";
  case Instruction::URem:
  case Instruction::SRem:
    return "modulo";
  case Instruction::Shl:
    return "shifted left by";
  case Instruction::LShr:
  case Instruction::AShr:
    return "shifted right by";
  case Instruction::Trunc:
    return "cut to";
  case Instruction::ZExt:
    return "zero-extended to";
  case Instruction::SExt:
    return "sign-extended to";
  default:
    return {};
  }
}

struct Operator {
  std::string_view symbol;
  std::string_view result;
  /// The instruction that does the same, if there is one.
  unsigned opcode = 0;
};

Operator operatorOf(const Expression* expression) {
  switch (expression->kind) {
  case ExpressionKind::Add:
    return {"+", "sum", Instruction::Add};
  case ExpressionKind::Multiply:
    return {"×", "product", Instruction::Mul};
  case ExpressionKind::UnsignedDivide:
    return {"/", "quotient", Instruction::UDiv};
  case ExpressionKind::Truncate:
    return {"trunc", "truncation", Instruction::Trunc};
  case ExpressionKind::ZeroExtend:
    return {"zext", "extension", Instruction::ZExt};
  case ExpressionKind::SignExtend:
    return {"sext", "extension", Instruction::SExt};
  case ExpressionKind::UnsignedMax:
    return {"umax", "unsigned maximum"};
  case ExpressionKind::SignedMax:
    return {"smax", "maximum"};
  case ExpressionKind::UnsignedMin:
  case ExpressionKind::SequentialUnsignedMin:
    return {"umin", "unsigned minimum"};
  case ExpressionKind::SignedMin:
    return {"smin", "minimum"};
  case ExpressionKind::Address:
    return {"address", "address"};
  case ExpressionKind::VectorScale:
    return {"vscale", "vector scale"};
  default:
    return {"recurrence", "recurrence"};
  }
}

bool isInfix(const Expression* expression) {
  return llvm::Instruction::isBinaryOp(operatorOf(expression).opcode);
}

Text spellDown(Tracer trace, const Expression* expression, unsigned levels, bool inInfix) {
  if (const APInt* number = expression->getConstant())
    return trace.text(inWords(*number));
  if (expression->kind == ExpressionKind::Address)
    return trace.text("address(", expression->value, ")");
  if (expression->value)
    return trace.text(expression->value);
  if (expression->operands.empty())
    return trace.text(operatorSymbol(expression));
  if (levels == 0)
    return trace.text("…");

  const bool isRecurrence = expression->isRecurrence();
  const std::string separator = isRecurrence          ? ", +, "
                                : isInfix(expression) ? " " + operatorSymbol(expression) + " "
                                                      : ", ";
  Text operands;
  for (const Expression* operand : expression->operands.take_front(mostOperands))
    operands << (operands.empty() ? "" : separator)
             << spellDown(trace, operand, levels - 1, isInfix(expression));
  if (expression->operands.size() > mostOperands)
    operands << separator << "…";
  if (isRecurrence)
    return trace.text("{", operands, "}");
  if (!isInfix(expression))
    return trace.text(operatorSymbol(expression), "(", operands, ")");
  return inInfix ? trace.text("(", operands, ")") : operands;
}

} // namespace

std::string inWords(const Range& range) {
  if (range.isEmptySet())
    return "nothing";
  if (range.isFullSet() && range.getBitWidth() > 1)
    return "anything";
  return readsAsGap(range) ? "anything but " + spellStretch(range.inverse()) : spellStretch(range);
}

std::string inBrief(const Range& range) {
  if (range.isEmptySet())
    return "none";
  if (range.isFullSet())
    return "any";
  return readsAsGap(range) ? "not " + spellStretch(range.inverse()) : spellStretch(range);
}

std::string unsignedNumber(const APInt& number) {
  return spellNumber(number, false);
}

std::string times(const APInt& count) {
  return count.isOne() ? "once" : unsignedNumber(count) + " times";
}

std::vector<trace::Interval> barsOf(const Range& range) {
  if (range.isEmptySet())
    return {};
  const bool isSigned = readsAsSigned(range) || readsAsGap(range);
  const auto place = [&](const APInt& number) { return number.roundToDouble(isSigned); };
  const double low = place(isSigned ? range.getSignedMin() : range.getUnsignedMin());
  const double high = place(isSigned ? range.getSignedMax() : range.getUnsignedMax());
  if (readsAsGap(range))
    return {{low, place(range.getUpper() - 1)}, {place(range.getLower()), high}};
  return {{low, high}};
}

Text spellExpression(Tracer trace, const Expression* expression) {
  return spellDown(trace, expression, 3, false);
}

std::string operatorSymbol(const Expression* expression) {
  std::string symbol(operatorOf(expression).symbol);
  if (Instruction::isCast(operatorOf(expression).opcode))
    symbol += std::to_string(expression->bitWidth);
  return symbol;
}

std::string_view resultName(const Expression* expression) {
  return operatorOf(expression).result;
}

std::string spellOperation(const Term& term) {
  const llvm::ArrayRef<Term*> operands = term.operands();
  const auto* instruction = llvm::dyn_cast_or_null<Instruction>(term.value);
  const unsigned opcode =
      instruction ? instruction->getOpcode() : operatorOf(term.expression).opcode;
  const std::string infix(infixOf(opcode));
  if (Instruction::isCast(opcode)) {
    const unsigned bits = term.range.getBitWidth();
    const std::string from =
        operands[0]->range.isFullSet() && opcode != Instruction::Trunc
            ? "any " + std::to_string(operands[0]->range.getBitWidth()) + "-bit number"
            : inWords(operands[0]->range);
    return from + " " + infix + " " + std::to_string(bits) + (bits == 1 ? " bit" : " bits");
  }
  if (!infix.empty() && operands.size() == 2)
    return listRanges(operands, infix);
  if (opcode == Instruction::Select)
    return "a choice between " + listRanges(operands.drop_front(), "and");

  std::string name;
  if (!instruction)
    name = resultName(term.expression);
  else if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction))
    name = llvm::Intrinsic::getBaseName(call->getIntrinsicID()).rsplit('.').second;
  else if (opcode == Instruction::PHI)
    name = "union";
  else if (opcode == Instruction::ICmp)
    name = "comparison";
  else
    name = std::string(instruction->isBitwiseLogicOp() ? "bitwise " : "") +
           instruction->getOpcodeName();
  // The second argument of `abs` or `ctlz` is a flag.
  const bool hasFlag = llvm::isa_and_nonnull<llvm::IntrinsicInst>(instruction) &&
                       operands.back()->range.getBitWidth() != term.range.getBitWidth();
  return "the " + name + " of " + listRanges(operands.drop_back(hasFlag ? 1 : 0), "and");
}

std::string_view relationName(llvm::CmpInst::Predicate predicate) {
  if (llvm::ICmpInst::isEquality(predicate))
    return predicate == llvm::CmpInst::ICMP_EQ ? "equal to" : "other than";
  if (llvm::ICmpInst::isLT(predicate))
    return "below";
  if (llvm::ICmpInst::isLE(predicate))
    return "at most";
  return llvm::ICmpInst::isGT(predicate) ? "above" : "at least";
}

} // namespace passlab::ranges
