// Recognises header phis as recurrences, and derives no-wrap facts from a value's own instructions.
//
//   header:  i = phi [start, entry], [next, latch]      i is {start, +, step}, and it does not
//   latch:   next = add nsw i, step                     wrap as a signed number
//
// If `i` is not poison, then no earlier `next` was, so none of those additions overflowed. That
// says nothing about another value with the same expression.
#include "engine/passes/ranges/evolution/evolution.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace passlab::ranges {
namespace {

using namespace llvm::PatternMatch;
using llvm::APInt;
using llvm::Instruction;
using enum ExpressionKind;

/// The number of instructions that the search for one phi's update may visit.
constexpr unsigned updateSearchBudget = 256;
/// The number of instructions between a phi and a value that still inherits its no-wrap facts.
constexpr unsigned maxFlagDepth = 4;

bool isAddition(const Instruction& instruction) {
  return match(&instruction, m_AddLike(m_Value(), m_Value()));
}

/// The flags of an integer instruction.
NoWrap readFlags(const Instruction& instruction) {
  if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction))
    return {instruction.hasNoUnsignedWrap(), instruction.hasNoSignedWrap(),
            instruction.getOpcode() == Instruction::Sub};
  // `or disjoint` produces no carry.
  const bool isDisjoint = isAddition(instruction);
  return {isDisjoint, isDisjoint};
}

/// An address with these flags does not wrap as an unsigned number.
NoWrap readFlags(const llvm::GEPOperator& address, const Expression& offset) {
  const APInt* constant = offset.getConstant();
  if (address.hasNoUnsignedWrap())
    return {.asUnsigned = true};
  if (!constant || !address.hasNoUnsignedSignedWrap())
    return {};
  return {.asUnsigned = true, .isSubtraction = constant->isNegative()};
}

/// The flags of two consecutive constant steps, taken as one. Each step may fit the type although
/// their sum does not, so a flag is kept only if the sum is exact.
NoWrap combineFlags(const APInt& firstStep, NoWrap first, const APInt& secondStep, NoWrap second) {
  const auto isExact = [&](bool isSigned) {
    return getExactStep(firstStep, first, isSigned)
               .add(getExactStep(secondStep, second, isSigned)) ==
           getExactStep(firstStep + secondStep, second, isSigned);
  };
  return {first.asUnsigned && second.asUnsigned && isExact(false),
          first.asSigned && second.asSigned && isExact(true), second.isSubtraction};
}

} // namespace

const Expression* Evolution::buildRecurrence(llvm::PHINode& phi, const llvm::Loop& loop) {
  llvm::Value* start = flow_.findEntryInput(phi, loop);
  if (!start)
    return nullptr;
  llvm::SmallSetVector<llvm::Value*, 2> backEdgeInputs;
  for (const auto [from, input] : llvm::zip_equal(phi.blocks(), phi.incoming_values()))
    if (loop.contains(from))
      backEdgeInputs.insert(input);
  unsigned budget = updateSearchBudget;
  const std::optional<Update> update = findCommonUpdate(backEdgeInputs.getArrayRef(), phi, budget);
  if (!update)
    return buildDelayedRecurrence(phi, loop);

  OperandList operands{getExpression(start)};
  if (!update->step)
    return operands.front();
  if (update->step->isRecurrenceOf(loop))
    llvm::append_range(operands, update->step->operands);
  else if (update->step->rank < flow_.getIndex(loop.getHeader()))
    operands.push_back(update->step);
  else
    return nullptr;
  phiFlags_[&phi] = update->noWrap;
  return pool_.getRecurrence(operands, loop);
}

/// A phi that is another counter, one iteration late: `previous = phi [-1, entry], [i, latch]`.
const Expression* Evolution::buildDelayedRecurrence(llvm::PHINode& phi, const llvm::Loop& loop) {
  llvm::Value* input = flow_.findBackEdgeInput(phi, loop);
  llvm::Value* counter = input;
  if (!input)
    return nullptr;
  if (match(input, m_BinOp(m_Value(), m_ConstantInt())))
    counter = llvm::cast<Instruction>(input)->getOperand(0);
  if (counter == &phi || flow_.findLoopOfHeaderPhi(counter) != &loop)
    return nullptr;
  const Expression* next = getExpression(input);
  if (!next->isAffineIn(loop))
    return nullptr;
  const Expression* delayed = pool_.getDifference(next, next->operands[1]);
  return delayed->operands[0] == getExpression(flow_.findEntryInput(phi, loop)) ? delayed : nullptr;
}

/// Follows `value` back to `phi` through additions, subtractions, casts and joins.
std::optional<Evolution::Update> Evolution::findUpdate(llvm::Value* value, const llvm::PHINode& phi,
                                                       unsigned& budget) {
  if (value == &phi)
    return Update{};
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  const unsigned bitWidth = getBitWidth(phi.getType());
  if (!instruction || budget == 0 || recursionDepth_ >= maxRecursionDepth ||
      !flow_.loops().getLoopFor(phi.getParent())->contains(instruction) ||
      getBitWidth(value->getType()) < bitWidth)
    return std::nullopt;
  --budget;
  const llvm::SaveAndRestore nested(recursionDepth_, recursionDepth_ + 1);

  if (const auto* join = llvm::dyn_cast<llvm::PHINode>(instruction)) {
    if (!llvm::all_of(join->blocks(),
                      [&](Block from) { return flow_.isForward(from, join->getParent()); }))
      return std::nullopt;
    return findCommonUpdate(llvm::to_vector_of<llvm::Value*>(join->incoming_values()), phi, budget);
  }
  // C computes `c += 2` in a wider type. The low bits still change by the step, but may wrap.
  if (llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>(instruction))
    return findUpdate(instruction->getOperand(0), phi, budget).transform([](const Update& update) {
      return Update{update.step};
    });
  const bool isCommutative = isAddition(*instruction);
  if (!isCommutative && instruction->getOpcode() != Instruction::Sub &&
      !llvm::isa<llvm::GetElementPtrInst>(instruction))
    return std::nullopt;
  for (unsigned index = 0; index < (isCommutative ? 2 : 1); ++index)
    if (const std::optional<Update> earlier =
            findUpdate(instruction->getOperand(index), phi, budget))
      return appendUpdate(*earlier, *instruction, index, bitWidth);
  return std::nullopt;
}

/// The update that all of `values` make, with the flags that they all have.
std::optional<Evolution::Update> Evolution::findCommonUpdate(llvm::ArrayRef<llvm::Value*> values,
                                                             const llvm::PHINode& phi,
                                                             unsigned& budget) {
  std::optional<Update> common;
  for (llvm::Value* value : values) {
    std::optional<Update> update = findUpdate(value, phi, budget);
    if (!update || (common && common->step != update->step))
      return std::nullopt;
    if (common)
      update->noWrap = common->noWrap.isSubtraction == update->noWrap.isSubtraction
                           ? update->noWrap.intersectWith(common->noWrap)
                           : NoWrap{};
    common = update;
  }
  return common;
}

/// Adds what `instruction` does to its operand `chainOperandIndex`, which has the update `earlier`.
std::optional<Evolution::Update> Evolution::appendUpdate(const Update& earlier,
                                                         const Instruction& instruction,
                                                         unsigned chainOperandIndex,
                                                         unsigned bitWidth) {
  if (llvm::any_of(instruction.operand_values(), llvm::IsaPred<llvm::UndefValue>))
    return std::nullopt;
  Update update;
  if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&instruction)) {
    update.step = buildOffset(*address);
    if (!update.step)
      return std::nullopt;
    update.noWrap = readFlags(*address, *update.step);
  } else {
    update.step =
        pool_.getResized(getExpression(instruction.getOperand(1 - chainOperandIndex)), bitWidth);
    update.noWrap = readFlags(instruction);
    if (update.noWrap.isSubtraction)
      update.step = pool_.getNegation(update.step);
  }
  if (!earlier.step)
    return update;
  const APInt* firstStep = earlier.step->getConstant();
  const APInt* secondStep = update.step->getConstant();
  return Update{pool_.getSum({earlier.step, update.step}),
                firstStep && secondStep
                    ? combineFlags(*firstStep, earlier.noWrap, *secondStep, update.noWrap)
                    : NoWrap{}};
}

NoWrap Evolution::findNoWrap(llvm::Value* value, const llvm::Loop& loop) {
  const auto isInvariant = [&](llvm::Value* operand) {
    return getExpression(operand)->rank < flow_.getIndex(loop.getHeader());
  };
  const auto search = [&](this const auto& self, llvm::Value* current, unsigned depth) -> NoWrap {
    if (flow_.findLoopOfHeaderPhi(current) == &loop)
      return phiFlags_.lookup(current);
    const auto* instruction = llvm::dyn_cast<Instruction>(current);
    if (!instruction || depth == maxFlagDepth || !getExpression(current)->isAffineIn(loop))
      return {};
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(instruction)) {
      const NoWrap narrow = self(instruction->getOperand(0), depth + 1);
      if (llvm::isa<llvm::SExtInst>(instruction))
        return {false, narrow.asSigned, narrow.isSubtraction};
      return {narrow.asUnsigned, narrow.asUnsigned, narrow.isSubtraction};
    }
    if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(instruction)) {
      const Expression* offset = address->hasAllConstantIndices() ? buildOffset(*address) : nullptr;
      return offset ? self(address->getOperand(0), depth + 1)
                          .intersectWith(readFlags(*address, *offset))
                    : NoWrap{};
    }
    const bool isCommutative = isAddition(*instruction);
    if (!isCommutative && instruction->getOpcode() != Instruction::Sub)
      return {};
    for (unsigned index = 0; index < (isCommutative ? 2 : 1); ++index)
      if (isInvariant(instruction->getOperand(1 - index)))
        return self(instruction->getOperand(index), depth + 1)
            .intersectWith(readFlags(*instruction));
    return {};
  };
  return search(value, 0);
}

/// `value` at another width. The extension of a recurrence that does not wrap is a recurrence.
const Expression* Evolution::buildResized(llvm::Value* value, unsigned bitWidth,
                                          ExpressionKind extension) {
  const Expression* narrow = getExpression(value);
  return narrow->bitWidth < bitWidth ? distributeExtension(value, bitWidth, extension, 0)
                                     : pool_.getResized(narrow, bitWidth);
}

/// The extension of `narrow` as a recurrence, or null. `value` has that expression.
const Expression* Evolution::extendRecurrence(llvm::Value* value, const Expression& narrow,
                                              unsigned bitWidth, ExpressionKind extension,
                                              unsigned depth) {
  const bool isSigned = extension == SignExtend;
  const auto extend = [&](const Expression* operand) {
    return pool_.getResized(operand, bitWidth, extension);
  };
  const llvm::Loop& loop = *narrow.loop;
  const Expression* start = narrow.operands[0];
  const Expression* step = narrow.operands[1];
  if (const NoWrap noWrap = phiFlags_.lookup(value);
      noWrap.holdsAs(isSigned) && flow_.findLoopOfHeaderPhi(value) == &loop) {
    llvm::Value* entryInput = flow_.findEntryInput(*llvm::cast<llvm::PHINode>(value), loop);
    return pool_.getRecurrence(
        {distributeExtension(entryInput, bitWidth, extension, depth + 1),
         noWrap.isSubtraction ? pool_.getNegation(extend(pool_.getNegation(step))) : extend(step)},
        loop);
  }
  // Without a flag, the count may show that the recurrence stays within the type.
  if (const Range range = getUnguardedRange(&narrow);
      step->getConstant() && !range.isFullSet() && !isWrappedAs(range, isSigned))
    return pool_.getRecurrence({extend(start), pool_.getResized(step, bitWidth, SignExtend)}, loop);
  return nullptr;
}

/// The low bits of {1, +, 4} never change, so its extension is 1 plus that of {0, +, 4}.
const Expression* Evolution::extendAboveConstantBits(const Expression* narrow, unsigned bitWidth,
                                                     ExpressionKind extension) {
  APInt lowBits = APInt::getZero(narrow->bitWidth);
  // An exit test, which is analysed before its loop has a count, needs the plain extension.
  if (narrow->isRecurrence() && narrow->operands.size() == 2 && counts_.contains(narrow->loop))
    if (const APInt *start = narrow->operands[0]->getConstant(),
        *step = narrow->operands[1]->getConstant();
        start && step)
      lowBits = start->getLoBits(step->countr_zero());
  if (lowBits.isZero())
    return pool_.getResized(narrow, bitWidth, extension);
  const Expression* highBits = pool_.getDifference(narrow, pool_.getConstant(lowBits));
  return pool_.getSum(
      {pool_.getConstant(lowBits.zext(bitWidth)), pool_.getResized(highBits, bitWidth, extension)});
}

/// Moves an extension into the operands of the instructions that promise not to overflow.
const Expression* Evolution::distributeExtension(llvm::Value* value, unsigned bitWidth,
                                                 ExpressionKind extension, unsigned depth) {
  const Expression* narrow = getExpression(value);
  if (depth < maxFlagDepth && narrow->isRecurrence() && narrow->operands.size() == 2)
    if (const Expression* wide = extendRecurrence(value, *narrow, bitWidth, extension, depth))
      return wide;
  const auto* instruction = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (!instruction || depth >= maxFlagDepth || narrow->kind == Opaque ||
      !readFlags(*instruction).holdsAs(extension == SignExtend) ||
      instruction->getOpcode() == Instruction::Shl)
    return extendAboveConstantBits(narrow, bitWidth, extension);
  const Expression* left =
      distributeExtension(instruction->getOperand(0), bitWidth, extension, depth + 1);
  const Expression* right =
      distributeExtension(instruction->getOperand(1), bitWidth, extension, depth + 1);
  if (instruction->getOpcode() == Instruction::Mul)
    return pool_.getProduct({left, right});
  return isAddition(*instruction) ? pool_.getSum({left, right}) : pool_.getDifference(left, right);
}

} // namespace passlab::ranges
