#include "engine/passes/ranges/evolution/expression.h"

#include "engine/passes/ranges/control_flow.h"
#include "engine/passes/ranges/rules.h"

#include <llvm/ADT/MapVector.h>

namespace passlab::ranges {
namespace {

using llvm::APInt;
using enum ExpressionKind;

/// A product of recurrences is expanded up to this polynomial degree.
constexpr std::size_t maxProductDegree = 4;

/// Replaces each operand of this kind by its own operands.
OperandList flatten(ExpressionKind kind, Operands operands) {
  OperandList flat;
  for (const Expression* operand : operands)
    llvm::append_range(flat, operand->kind == kind ? operand->operands : Operands(operand));
  return flat;
}

/// The recurrence of the loop that is entered last; or null.
const Expression* findLatestRecurrence(Operands operands) {
  const Expression* latest = nullptr;
  for (const Expression* operand : operands)
    if (operand->isRecurrence() && (!latest || operand->rank > latest->rank))
      latest = operand;
  return latest;
}

/// Removes the operands that satisfy `predicate`, and returns them.
template <class Predicate>
OperandList extractIf(OperandList& operands, Predicate predicate) {
  OperandList extracted(llvm::make_filter_range(operands, predicate));
  llvm::erase_if(operands, predicate);
  return extracted;
}

bool isConstant(const Expression* expression) {
  return expression->kind == Constant;
}

std::uint64_t getFactorial(std::size_t number) {
  return number < 2 ? 1 : number * getFactorial(number - 1);
}

} // namespace

void Expression::Profile(llvm::FoldingSetNodeID& key) const {
  key.AddInteger(std::to_underlying(kind) | bitWidth << 8);
  key.AddPointer(loop ? static_cast<const void*>(loop) : value);
  for (const Expression* operand : operands)
    key.AddInteger(operand->id);
}

const Expression* ExpressionPool::intern(Expression prototype) {
  llvm::FoldingSetNodeID key;
  prototype.Profile(key);
  void* insertPosition = nullptr;
  if (const Expression* existing = expressions_.FindNodeOrInsertPos(key, insertPosition))
    return existing;
  if (prototype.loop)
    prototype.rank = flow_.getIndex(prototype.loop->getHeader());
  else if (const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(prototype.value))
    prototype.rank = flow_.getIndex(instruction->getParent());
  for (const Expression* operand : prototype.operands) {
    prototype.rank = std::max(prototype.rank, operand->rank);
    prototype.nodeCount = llvm::SaturatingAdd(prototype.nodeCount, operand->nodeCount);
  }
  prototype.operands = prototype.operands.copy(storage_);
  prototype.id = expressions_.size();
  auto* expression = new (storage_) Expression(prototype);
  expressions_.InsertNode(expression, insertPosition);
  return expression;
}

const Expression* ExpressionPool::internCommutative(ExpressionKind kind, OperandList operands) {
  if (operands.size() == 1)
    return operands.front();
  std::ranges::sort(operands, {}, [](const Expression* operand) {
    return std::pair(!isConstant(operand), operand->id);
  });
  return intern({.kind = kind, .bitWidth = operands.front()->bitWidth, .operands = operands});
}

const Expression* ExpressionPool::getConstant(const APInt& number) {
  return getLeaf(Constant, llvm::ConstantInt::get(context_, number), number.getBitWidth());
}

const Expression* ExpressionPool::getLeaf(ExpressionKind kind, llvm::Value* value,
                                          unsigned bitWidth) {
  return intern({.kind = kind, .bitWidth = bitWidth, .value = value});
}

// x + {a, +, b} + {c, +, d} = {x + a + c, +, b + d}, if x is invariant in their loop.
void ExpressionPool::mergeRecurrenceAddends(OperandList& addends) {
  const Expression* latest = findLatestRecurrence(addends);
  if (!latest)
    return;
  llvm::SmallVector<OperandList, 3> addendsByOrder{
      extractIf(addends, [&](const Expression* addend) { return addend->rank < latest->rank; })};
  for (const Expression* recurrence :
       extractIf(addends, [&](const Expression* addend) { return addend->loop == latest->loop; })) {
    addendsByOrder.resize(std::max(addendsByOrder.size(), recurrence->operands.size()));
    for (const auto [order, operand] : llvm::enumerate(recurrence->operands))
      addendsByOrder[order].push_back(operand);
  }
  OperandList sums;
  for (const OperandList& ofOrder : addendsByOrder)
    sums.push_back(getSum(ofOrder));
  llvm::append_range(addends, flatten(Add, getRecurrence(sums, *latest->loop)));
}

const Expression* ExpressionPool::getSum(Operands addends) {
  if (addends.size() == 1)
    return addends.front();
  OperandList flat = flatten(Add, addends);
  mergeRecurrenceAddends(flat);

  // 2 × x + 3 × x = 5 × x.
  const APInt zero = APInt::getZero(flat.front()->bitWidth);
  APInt constant = zero;
  llvm::SmallMapVector<const Expression*, APInt, 4> coefficients;
  for (const Expression* addend : flat) {
    if (const APInt* number = addend->getConstant())
      constant += *number;
    else if (addend->kind == Multiply && isConstant(addend->operands.front()))
      coefficients.try_emplace(getProduct(addend->operands.drop_front()), zero).first->second +=
          *addend->operands.front()->getConstant();
    else
      ++coefficients.try_emplace(addend, zero).first->second;
  }
  OperandList combined;
  for (const auto& [addend, coefficient] : coefficients)
    if (!coefficient.isZero())
      combined.push_back(coefficient.isOne() ? addend
                                             : getProduct({getConstant(coefficient), addend}));
  if (!constant.isZero() || combined.empty())
    combined.push_back(getConstant(constant));
  return internCommutative(Add, std::move(combined));
}

// C(k, i) × C(k, j) is the sum, for m from max(i, j) to i + j, of
// C(k, m) × m! / ((m - i)! × (m - j)! × (i + j - m)!).
OperandList ExpressionPool::multiplyRecurrences(Operands left, Operands right) {
  llvm::SmallVector<OperandList, 3> addendsByOrder(left.size() + right.size() - 1);
  for (std::size_t i = 0; i < left.size(); ++i)
    for (std::size_t j = 0; j < right.size(); ++j)
      for (std::size_t m = std::max(i, j); m <= i + j; ++m) {
        const APInt coefficient(64, getFactorial(m) / (getFactorial(m - i) * getFactorial(m - j) *
                                                       getFactorial(i + j - m)));
        addendsByOrder[m].push_back(getProduct(
            {getConstant(coefficient.zextOrTrunc(left[i]->bitWidth)), left[i], right[j]}));
      }
  OperandList operands;
  for (const OperandList& ofOrder : addendsByOrder)
    operands.push_back(getSum(ofOrder));
  return operands;
}

// x × {a, +, b} = {x × a, +, x × b}, if x is invariant in the loop.
void ExpressionPool::mergeRecurrenceFactors(OperandList& factors) {
  const Expression* latest = findLatestRecurrence(factors);
  if (!latest)
    return;
  OperandList invariants =
      extractIf(factors, [&](const Expression* factor) { return factor->rank < latest->rank; });
  invariants.push_back(getConstant(APInt(latest->bitWidth, 1)));
  OperandList product{getProduct(invariants)};
  for (const Expression* recurrence :
       extractIf(factors, [&](const Expression* factor) { return factor->loop == latest->loop; })) {
    if (product.size() == 1 || product.size() + recurrence->operands.size() - 2 <= maxProductDegree)
      product = multiplyRecurrences(product, recurrence->operands);
    else
      factors.push_back(recurrence);
  }
  llvm::append_range(factors, flatten(Multiply, getRecurrence(product, *latest->loop)));
}

const Expression* ExpressionPool::getProduct(Operands factors) {
  if (factors.size() == 1)
    return factors.front();
  OperandList flat = flatten(Multiply, factors);
  mergeRecurrenceFactors(flat);
  APInt constant(flat.front()->bitWidth, 1);
  for (const Expression* factor : extractIf(flat, isConstant))
    constant *= *factor->getConstant();
  if (flat.empty() || constant.isZero())
    return getConstant(constant);
  if (constant.isOne())
    return internCommutative(Multiply, std::move(flat));
  if (flat.size() == 1 && flat.front()->kind == Add) {
    OperandList addends;
    for (const Expression* addend : flat.front()->operands)
      addends.push_back(getProduct({getConstant(constant), addend}));
    return getSum(addends);
  }
  flat.push_back(getConstant(constant));
  return internCommutative(Multiply, std::move(flat));
}

const Expression* ExpressionPool::getNegation(const Expression* operand) {
  return getProduct({getConstant(APInt::getAllOnes(operand->bitWidth)), operand});
}

const Expression* ExpressionPool::getQuotient(const Expression* dividend,
                                              const Expression* divisor) {
  if (const APInt* number = divisor->getConstant()) {
    if (number->isOne())
      return dividend;
    if (isConstant(dividend) && !number->isZero())
      return getConstant(dividend->getConstant()->udiv(*number));
  }
  return intern(
      {.kind = UnsignedDivide, .bitWidth = dividend->bitWidth, .operands = {dividend, divisor}});
}

const Expression* ExpressionPool::getExtremum(ExpressionKind kind, Operands operands) {
  OperandList flat = flatten(kind, operands);
  const unsigned bitWidth = flat.front()->bitWidth;
  llvm::SmallVector<Range, 2> constants;
  for (const Expression* operand : extractIf(flat, isConstant))
    constants.emplace_back(*operand->getConstant());
  llvm::SmallSetVector<const Expression*, 4> distinct;
  if (!constants.empty())
    distinct.insert(getConstant(*combine(kind, constants, bitWidth).getSingleElement()));
  distinct.insert_range(flat);
  if (kind == SequentialUnsignedMin && distinct.size() > 1)
    return intern({.kind = kind, .bitWidth = bitWidth, .operands = distinct.getArrayRef()});
  return internCommutative(kind, OperandList(distinct.getArrayRef()));
}

const Expression* ExpressionPool::getTruncation(const Expression* operand, unsigned bitWidth) {
  if (operand->kind == Truncate || operand->isExtension())
    return getResized(operand->operands.front(), bitWidth, operand->kind);
  // Truncation commutes with modular addition and multiplication.
  if (operand->kind == Add || operand->kind == Multiply || operand->isRecurrence()) {
    OperandList truncated;
    for (const Expression* part : operand->operands)
      truncated.push_back(getResized(part, bitWidth));
    const auto truncationCount =
        llvm::count_if(truncated, [](const Expression* part) { return part->kind == Truncate; });
    if (operand->isRecurrence() || truncationCount < 2)
      return replaceOperands(*operand, truncated);
  }
  return intern({.kind = Truncate, .bitWidth = bitWidth, .operands = operand});
}

const Expression* ExpressionPool::getResized(const Expression* operand, unsigned bitWidth,
                                             ExpressionKind extension) {
  if (operand->bitWidth == bitWidth)
    return operand;
  if (const APInt* number = operand->getConstant())
    return getConstant(extension == SignExtend ? number->sextOrTrunc(bitWidth)
                                               : number->zextOrTrunc(bitWidth));
  if (operand->bitWidth > bitWidth)
    return getTruncation(operand, bitWidth);
  if (operand->kind == extension || operand->kind == ZeroExtend)
    return getResized(operand->operands.front(), bitWidth, operand->kind);
  return intern({.kind = extension, .bitWidth = bitWidth, .operands = operand});
}

const Expression* ExpressionPool::getRecurrence(Operands operands, const llvm::Loop& loop) {
  while (operands.size() > 1 && isConstant(operands.back()) &&
         operands.back()->getConstant()->isZero())
    operands = operands.drop_back();
  if (operands.size() == 1)
    return operands.front();
  return intern({.kind = Recurrence,
                 .bitWidth = operands.front()->bitWidth,
                 .operands = operands,
                 .loop = &loop});
}

const Expression* ExpressionPool::replaceOperands(const Expression& original, Operands operands) {
  switch (original.kind) {
  case Constant:
  case Opaque:
  case Address:
  case VectorScale:
    return &original;
  case Truncate:
  case ZeroExtend:
  case SignExtend:
    return getResized(operands.front(), original.bitWidth, original.kind);
  case Add:
    return getSum(operands);
  case Multiply:
    return getProduct(operands);
  case UnsignedDivide:
    return getQuotient(operands[0], operands[1]);
  case Recurrence:
    return getRecurrence(operands, *original.loop);
  default:
    return getExtremum(original.kind, operands);
  }
}

const Expression* ExpressionPool::evaluateAtIteration(const Expression& recurrence,
                                                      const Expression* iteration) {
  const Operands operands = recurrence.operands;
  OperandList addends{operands[0],
                      getProduct({operands[1], getResized(iteration, recurrence.bitWidth)})};
  if (operands.size() > 2) {
    const APInt* number = iteration->getConstant();
    if (!number)
      return nullptr;
    APInt binomial = *number;
    for (unsigned order = 2; order < operands.size(); ++order) {
      binomial = getNextBinomial(binomial, *number, order);
      addends.push_back(
          getProduct({operands[order], getConstant(binomial.zextOrTrunc(recurrence.bitWidth))}));
    }
  }
  return getSum(addends);
}

} // namespace passlab::ranges
