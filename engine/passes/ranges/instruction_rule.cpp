#include "engine/passes/ranges/instruction_rule.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passlab::ranges {
namespace {

using llvm::APInt;
using llvm::Instruction;

/// All that fit the fewest bits which hold both ranges as signed numbers. A bitwise operation
/// stays among those, since it treats every copy of the sign alike.
Range withSharedSignBits(const Range& left, const Range& right) {
  const unsigned bits = std::max({left.getMinSignedBits(), right.getMinSignedBits(), 1U});
  return Range::getFull(bits).sextOrTrunc(left.getBitWidth());
}

Range applyBinary(const llvm::BinaryOperator& operation, const Range& left, const Range& right) {
  if (const auto* flagged = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&operation))
    return left.overflowingBinaryOp(operation.getOpcode(), right, flagged->getNoWrapKind());
  Range result = left.binaryOp(operation.getOpcode(), right);
  if (operation.isBitwiseLogicOp() && !result.isAllNonNegative())
    result = result.intersectWith(withSharedSignBits(left, right));
  if (const auto* bitwise = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&operation))
    if (bitwise->isDisjoint())
      result = result.intersectWith(left.add(right));
  return result;
}

Range applyCast(const llvm::CastInst& cast, const Range& operand) {
  const unsigned bits = cast.getType()->getIntegerBitWidth();
  if (const auto* truncation = llvm::dyn_cast<llvm::TruncInst>(&cast))
    return operand.truncate(bits, truncation->getNoWrapKind());
  if (llvm::isa<llvm::ZExtInst>(cast) && cast.hasNonNeg())
    return operand.zeroExtend(bits).intersectWith(operand.signExtend(bits));
  return operand.castOp(cast.getOpcode(), bits);
}

Range applyComparison(const llvm::ICmpInst& comparison, const Range& left, const Range& right) {
  if (left.isEmptySet() || right.isEmptySet())
    return Range::getEmpty(1);
  if (left.icmp(comparison.getPredicate(), right))
    return {APInt(1, 1)};
  if (left.icmp(comparison.getInversePredicate(), right))
    return {APInt(1, 0)};
  return Range::getFull(1);
}

/// What one arm of a select can yield: the condition may rule it out, or compare it.
Range chosenArm(const llvm::SelectInst& select, bool condition, llvm::ArrayRef<Range> operands) {
  const unsigned place = condition ? 1 : 2;
  const Range& arm = operands[place];
  if (!operands[0].contains(APInt(1, condition)))
    return Range::getEmpty(arm.getBitWidth());
  const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(select.getCondition());
  if (!comparison || comparison->getOperand(0) != select.getOperand(place))
    return arm;
  // An `undef` may be one value in the comparison and another in the arm.
  const auto* limit = llvm::dyn_cast<llvm::ConstantInt>(comparison->getOperand(1));
  if (!limit || !llvm::isGuaranteedNotToBeUndef(select.getOperand(place)))
    return arm;
  return arm.intersectWith(Range::makeExactICmpRegion(condition ? comparison->getPredicate()
                                                                : comparison->getInversePredicate(),
                                                      limit->getValue()));
}

Range rangeOfElements(const llvm::GlobalVariable& table) {
  const auto& elements = *llvm::cast<llvm::ConstantDataArray>(table.getInitializer());
  Hull hull(elements.getElementAsAPInt(0));
  for (std::uint64_t place = 1; place < elements.getNumElements(); ++place)
    hull.include(elements.getElementAsAPInt(place));
  return hull.range();
}

Range unite(llvm::ArrayRef<Range> ranges) {
  Range all = ranges.front();
  for (const Range& range : ranges.drop_front())
    all = all.unionWith(range);
  return all;
}

bool readsOperands(const Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return Range::isIntrinsicSupported(call->getIntrinsicID());
  if (llvm::isa<llvm::FreezeInst>(instruction))
    return llvm::isGuaranteedNotToBeUndefOrPoison(instruction.getOperand(0));
  if (llvm::isa<llvm::CastInst, llvm::ICmpInst>(instruction))
    return instruction.getOperand(0)->getType()->isIntegerTy();
  return llvm::isa<llvm::BinaryOperator, llvm::SelectInst, llvm::PHINode>(instruction);
}

} // namespace

llvm::User::const_op_range getRuleOperands(const Instruction& instruction) {
  if (!readsOperands(instruction))
    return {nullptr, nullptr};
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call ? call->args() : instruction.operands();
}

Range applyInstruction(const llvm::Value& value, llvm::ArrayRef<Range> operands) {
  if (const llvm::GlobalVariable* table = constantTable(value))
    return rangeOfElements(*table).intersectWith(annotatedRange(value));
  if (operands.empty())
    return annotatedRange(value);
  if (const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&value))
    return applyBinary(*operation, operands[0], operands[1]);
  if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(&value))
    return applyCast(*cast, operands[0]);
  if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&value))
    return applyComparison(*comparison, operands[0], operands[1]);
  if (const auto* select = llvm::dyn_cast<llvm::SelectInst>(&value))
    return chosenArm(*select, true, operands).unionWith(chosenArm(*select, false, operands));
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value))
    return Range::intrinsic(call->getIntrinsicID(), operands).intersectWith(annotatedRange(value));
  return unite(operands);
}

Range annotatedRange(const llvm::Value& value) {
  std::optional<Range> promised;
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value))
    promised = argument->getRange();
  else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&value))
    promised = call->getRange();
  Range range = promised.value_or(Range::getFull(value.getType()->getIntegerBitWidth()));
  if (const auto* instruction = llvm::dyn_cast<Instruction>(&value))
    if (const llvm::MDNode* node = instruction->getMetadata(llvm::LLVMContext::MD_range))
      range = range.intersectWith(llvm::getConstantRangeFromMetadata(*node));
  return range;
}

const llvm::GlobalVariable* constantTable(const llvm::Value& value) {
  constexpr std::uint64_t longest = 1024;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (!load || load->isVolatile())
    return nullptr;
  const auto* table =
      llvm::dyn_cast<llvm::GlobalVariable>(load->getPointerOperand()->stripInBoundsOffsets());
  if (!table || !table->isConstant() || !table->hasDefinitiveInitializer())
    return nullptr;
  const auto* elements = llvm::dyn_cast<llvm::ConstantDataArray>(table->getInitializer());
  if (!elements || elements->getElementType() != load->getType() ||
      elements->getNumElements() > longest)
    return nullptr;
  // With both aligned, the load cannot straddle two elements.
  const llvm::Align least = std::min(load->getAlign(), table->getAlign().valueOrOne());
  return least.value() >= elements->getElementByteSize() ? table : nullptr;
}

unsigned trailingZeros(const Instruction& instruction, llvm::ArrayRef<unsigned> operands) {
  if (operands.empty())
    return 0;
  const unsigned bits = instruction.getType()->getIntegerBitWidth();
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::PHI:
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return std::min(std::ranges::min(operands), bits);
  case Instruction::Select:
    return std::min(operands[1], operands[2]);
  case Instruction::And:
    return std::max(operands[0], operands[1]);
  case Instruction::Mul:
    return std::min(operands[0] + operands[1], bits);
  case Instruction::Shl: {
    const auto* amount = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
    return std::min<unsigned>(operands[0] + (amount ? amount->getLimitedValue(bits) : 0), bits);
  }
  default:
    return 0;
  }
}

} // namespace passlab::ranges
