// Translates instructions to expressions. Header phis and extensions are in recurrences.cpp.
#include "engine/passes/ranges/evolution/evolution.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace passlab::ranges {
namespace {

using namespace llvm::PatternMatch;
using llvm::APInt;
using llvm::Instruction;
using enum ExpressionKind;

/// A value with a larger expression is opaque, which keeps the work per instruction constant.
constexpr unsigned maxNodeCount = 100;

/// Whether an expression can continue into the value's operands.
bool isTransparent(const llvm::Value* value) {
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::PHINode, llvm::SelectInst,
                   llvm::GetElementPtrInst, llvm::IntrinsicInst>(value);
}

/// With distinct opaque operands, nothing can cancel and no recurrence can appear.
bool hasOnlyOpaqueOperands(const Instruction& instruction) {
  if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst>(instruction))
    return false;
  if (instruction.getNumOperands() == 2 && instruction.getOperand(0) == instruction.getOperand(1))
    return false;
  return llvm::none_of(instruction.operand_values(), isTransparent);
}

/// The operator that yields the left operand when `predicate` holds.
ExpressionKind getExtremumKind(llvm::CmpInst::Predicate predicate) {
  const bool isMax = llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate);
  if (llvm::ICmpInst::isSigned(predicate))
    return isMax ? SignedMax : SignedMin;
  return isMax ? UnsignedMax : UnsignedMin;
}

} // namespace

Evolution::Evolution(llvm::Function& function, const ControlFlow& flow)
    : flow_(flow), layout_(function.getDataLayout()), pool_(function.getContext(), flow) {
  for (Block block : flow.reversePostOrder()) {
    for (llvm::PHINode& phi : block->phis())
      if (phi.getType()->isIntegerTy())
        getExpression(&phi);
    if (flow.loops().isLoopHeader(block)) {
      const llvm::Loop& loop = *flow.loops().getLoopFor(block);
      LoopCount count = analyzeExits(loop, *this);
      counts_.try_emplace(&loop, std::move(count));
    }
    for (Instruction& instruction : *block)
      if (instruction.getType()->isIntegerTy())
        findInformativeExpression(instruction);
  }
}

unsigned Evolution::getBitWidth(llvm::Type* type) const {
  if (type->isIntegerTy())
    return type->getIntegerBitWidth();
  if (!type->isPointerTy() || layout_.isNonIntegralPointerType(type))
    return 0;
  const unsigned bitWidth = layout_.getPointerTypeSizeInBits(type);
  return bitWidth == layout_.getIndexTypeSizeInBits(type) ? bitWidth : 0;
}

const Expression* Evolution::getLeaf(llvm::Value* value) {
  const ExpressionKind kind = llvm::isa<llvm::ConstantInt>(value) ? Constant
                              : value->getType()->isPointerTy()   ? Address
                                                                  : Opaque;
  return pool_.getLeaf(kind, value, getBitWidth(value->getType()));
}

const Expression* Evolution::getExpression(llvm::Value* value) {
  if (!isTransparent(value))
    return getLeaf(value);
  const auto [entry, isNew] = expressions_.try_emplace(value, nullptr);
  const Expression* expression = entry->second;
  if (isNew && recursionDepth_ < maxRecursionDepth) {
    const llvm::SaveAndRestore nested(recursionDepth_, recursionDepth_ + 1);
    expression = buildExpression(*llvm::cast<Instruction>(value));
    if (expression && expression->nodeCount > maxNodeCount)
      expression = nullptr;
    expressions_[value] = expression;
  }
  return expression ? expression : getLeaf(value);
}

const Expression* Evolution::findInformativeExpression(Instruction& instruction) {
  if (!isTransparent(&instruction) || hasOnlyOpaqueOperands(instruction))
    return nullptr;
  const Expression* expression = getExpression(&instruction);
  return expression->kind == Opaque ? nullptr : expression;
}

const Expression* Evolution::buildExpression(Instruction& instruction) {
  // Each use of `undef` may see another number, so no equation holds for it.
  if (llvm::any_of(instruction.operand_values(), llvm::IsaPred<llvm::UndefValue>))
    return nullptr;
  const unsigned bitWidth = getBitWidth(instruction.getType());
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    const llvm::Loop* loop = flow_.findLoopOfHeaderPhi(phi);
    return loop ? buildRecurrence(*phi, *loop) : buildJoin(*phi);
  }
  if (const auto* call = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction))
    return pool_.getExtremum(getExtremumKind(call->getPredicate()),
                             {getExpression(call->getLHS()), getExpression(call->getRHS())});
  if (match(&instruction, m_VScale()))
    return pool_.getLeaf(VectorScale, nullptr, bitWidth);
  if (llvm::isa<llvm::BinaryOperator>(instruction))
    return buildArithmetic(instruction);

  llvm::Value* operand = instruction.getOperand(0);
  switch (instruction.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::PtrToInt:
    return getBitWidth(operand->getType()) ? pool_.getResized(getExpression(operand), bitWidth)
                                           : nullptr;
  case Instruction::ZExt:
    return buildResized(operand, bitWidth, ZeroExtend);
  case Instruction::SExt:
    return buildResized(operand, bitWidth, SignExtend);
  case Instruction::Select:
    return buildMinOrMax(operand, instruction.getOperand(1), instruction.getOperand(2));
  case Instruction::GetElementPtr: {
    const Expression* offset = buildOffset(llvm::cast<llvm::GEPOperator>(instruction));
    return offset ? pool_.getSum({getExpression(operand), offset}) : nullptr;
  }
  default:
    return nullptr;
  }
}

const Expression* Evolution::buildArithmetic(const Instruction& instruction) {
  const Expression* left = getExpression(instruction.getOperand(0));
  const Expression* right = getExpression(instruction.getOperand(1));
  const unsigned bitWidth = left->bitWidth;
  const APInt* constant = right->getConstant();
  const auto getPowerOfTwo = [&](unsigned exponent) {
    return pool_.getConstant(APInt::getOneBitSet(bitWidth, exponent));
  };
  // The `length` bits of `left` from bit `low` upwards, with all other bits zero.
  const auto getBitField = [&](unsigned low, unsigned length) {
    const Expression* field = pool_.getResized(pool_.getQuotient(left, getPowerOfTwo(low)), length);
    return pool_.getProduct({pool_.getResized(field, bitWidth), getPowerOfTwo(low)});
  };
  const auto getRemainder = [&] {
    return constant && constant->isPowerOf2() && !constant->isOne()
               ? getBitField(0, constant->logBase2())
               : pool_.getDifference(left,
                                     pool_.getProduct({pool_.getQuotient(left, right), right}));
  };
  const auto areBothNonNegative = [&] {
    return getUnguardedRange(left).isAllNonNegative() &&
           getUnguardedRange(right).isAllNonNegative();
  };
  const bool isValidShift = constant && constant->ult(bitWidth);
  switch (instruction.getOpcode()) {
  case Instruction::Add:
    return pool_.getSum({left, right});
  case Instruction::Sub:
    return pool_.getDifference(left, right);
  case Instruction::Mul:
    return pool_.getProduct({left, right});
  case Instruction::UDiv:
    return pool_.getQuotient(left, right);
  case Instruction::SDiv:
    return areBothNonNegative() ? pool_.getQuotient(left, right) : nullptr;
  case Instruction::URem:
    return getRemainder();
  case Instruction::SRem:
    return areBothNonNegative() ? getRemainder() : nullptr;
  case Instruction::Shl:
    return isValidShift ? pool_.getProduct({left, getPowerOfTwo(constant->getZExtValue())})
                        : nullptr;
  case Instruction::LShr:
    return isValidShift ? pool_.getQuotient(left, getPowerOfTwo(constant->getZExtValue()))
                        : nullptr;
  case Instruction::And:
    return constant && constant->isShiftedMask()
               ? getBitField(constant->countr_zero(), constant->popcount())
               : nullptr;
  case Instruction::Or:
    return llvm::cast<llvm::PossiblyDisjointInst>(instruction).isDisjoint()
               ? pool_.getSum({left, right})
               : nullptr;
  case Instruction::Xor:
    return constant && constant->isAllOnes() ? pool_.getDifference(right, left) : nullptr;
  default:
    return nullptr;
  }
}

/// A phi outside a loop header: its inputs are all equal, or a comparison selects between them.
const Expression* Evolution::buildJoin(llvm::PHINode& phi) {
  Block block = phi.getParent();
  if (!llvm::all_of(phi.blocks(), [&](Block from) {
        return flow_.isReachable(from) && flow_.isForward(from, block);
      }))
    return nullptr;
  const Expression* first = getExpression(phi.getIncomingValue(0));
  if (llvm::all_of(phi.incoming_values(),
                   [&](llvm::Value* input) { return getExpression(input) == first; }))
    return first;

  Block dominator = flow_.dominators().getNode(block)->getIDom()->getBlock();
  const llvm::BranchInst* branch = findTwoWayBranch(dominator);
  if (!branch || phi.getNumIncomingValues() != 2)
    return nullptr;
  const auto arrivesThrough = [&](unsigned inputIndex, unsigned successorIndex) {
    const llvm::BasicBlockEdge edge(dominator, branch->getSuccessor(successorIndex));
    return flow_.dominators().dominates(edge, phi.getOperandUse(inputIndex));
  };
  for (const unsigned trueIndex : {0, 1})
    if (arrivesThrough(trueIndex, 0) && arrivesThrough(1 - trueIndex, 1))
      return buildMinOrMax(branch->getCondition(), phi.getIncomingValue(trueIndex),
                           phi.getIncomingValue(1 - trueIndex));
  return nullptr;
}

/// `a < b ? a : b` is min(a, b), and `a < b ? b : a` is max(a, b).
const Expression* Evolution::buildMinOrMax(llvm::Value* condition, llvm::Value* ifTrue,
                                           llvm::Value* ifFalse) {
  const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(condition);
  if (!comparison || comparison->isEquality() ||
      comparison->getOperand(0)->getType() != ifTrue->getType())
    return nullptr;
  const std::array compared{getExpression(comparison->getOperand(0)),
                            getExpression(comparison->getOperand(1))};
  const std::array selected{getExpression(ifTrue), getExpression(ifFalse)};
  if (selected == compared)
    return pool_.getExtremum(getExtremumKind(comparison->getPredicate()), compared);
  if (selected[0] == compared[1] && selected[1] == compared[0])
    return pool_.getExtremum(getExtremumKind(comparison->getSwappedPredicate()), compared);
  return nullptr;
}

/// The bytes that `address` adds to its base; null if they depend on `vscale`.
const Expression* Evolution::buildOffset(const llvm::GEPOperator& address) {
  const unsigned bitWidth = getBitWidth(address.getType());
  llvm::SmallMapVector<llvm::Value*, APInt, 4> scales;
  APInt constant = APInt::getZero(bitWidth);
  if (!address.collectOffset(layout_, bitWidth, scales, constant))
    return nullptr;
  OperandList addends{pool_.getConstant(constant)};
  for (const auto& [index, scale] : scales)
    addends.push_back(
        pool_.getProduct({pool_.getConstant(scale), buildResized(index, bitWidth, SignExtend)}));
  return pool_.getSum(addends);
}

Range Evolution::getUnguardedRange(const Expression* expression) const {
  if (const APInt* number = expression->getConstant())
    return *number;
  llvm::SmallVector<Range, 3> operands;
  for (const Expression* operand : expression->operands)
    operands.push_back(getUnguardedRange(operand));
  Range range = Range::getFull(expression->bitWidth);
  if (!expression->isRecurrence())
    range = combine(expression->kind, operands, expression->bitWidth);
  else if (const auto count = counts_.find(expression->loop);
           count != counts_.end() && count->second.unguardedMaximum)
    range = sumOfTerms(operands, *count->second.unguardedMaximum);
  return ignoreEmpty(range);
}

llvm::PHINode* Evolution::findDefinedPhi(const Expression& recurrence) {
  const auto [entry, isNew] = definedPhis_.try_emplace(&recurrence, nullptr);
  if (isNew)
    for (llvm::PHINode& phi : recurrence.loop->getHeader()->phis())
      if (phi.getType()->isIntegerTy() && expressions_.lookup(&phi) == &recurrence &&
          llvm::programUndefinedIfPoison(&phi))
        return entry->second = &phi;
  return entry->second;
}

/// Evaluates each recurrence of a loop within `outer` on its last iteration, if that is known.
const Expression* Evolution::substituteExitValues(const Expression* expression,
                                                  const llvm::Loop& outer) {
  if (expression->rank < flow_.getIndex(outer.getHeader()) || expression->nodeCount > maxNodeCount)
    return expression;
  if (expression->isRecurrence() && outer.contains(expression->loop)) {
    const Expression* count = getLoopCount(*expression->loop).exact;
    const Expression* last = count ? pool_.evaluateAtIteration(*expression, count) : nullptr;
    return last ? substituteExitValues(last, outer) : expression;
  }
  OperandList operands;
  for (const Expression* operand : expression->operands)
    operands.push_back(substituteExitValues(operand, outer));
  return pool_.replaceOperands(*expression, operands);
}

const Expression* Evolution::findExitValue(llvm::Value& value, const llvm::Loop& inner,
                                           const llvm::Loop& outer) {
  if (!isTransparent(&value) || !getLoopCount(inner).exact)
    return nullptr;
  const unsigned headerIndex = flow_.getIndex(inner.getHeader());
  const Expression* inside = getExpression(&value);
  if (inside->rank != headerIndex)
    return nullptr;
  const Expression* after = substituteExitValues(inside, outer);
  return after->rank < headerIndex && after->nodeCount <= maxNodeCount ? after : nullptr;
}

} // namespace passlab::ranges
