#include "tests/support/interpreter.h"

#include <llvm/IR/IntrinsicInst.h>

namespace passlab::test {
namespace {

using llvm::Instruction;

/// Every other value is a number under its unsigned reading.
constexpr int poison = -1;
constexpr int undefinedBehavior = -2;

int toSigned(int number, int bitWidth) {
  return number >> (bitWidth - 1) ? number - (1 << bitWidth) : number;
}

int getBitWidth(const llvm::Value* value) {
  return value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 8;
}

/// An instruction in a form that is quick to execute without optimisation.
struct Operation {
  unsigned opcode = 0;
  int bitWidth = 0;
  int operandBitWidth = 0;
  bool hasUnsignedFlag = false;
  bool hasSignedFlag = false;
  llvm::CmpInst::Predicate predicate = llvm::CmpInst::BAD_ICMP_PREDICATE;
  int resultSlot = 0;
  std::vector<int> operandSlots;
  /// The successors of a branch, or the incoming blocks of a phi, by number.
  std::vector<int> blocks;
  /// Pairs of an index into the observations and the slot that it observes.
  std::vector<std::pair<int, int>> probes;
};

bool compare(const Operation& operation, int left, int right) {
  return llvm::ICmpInst::compare(llvm::APInt(operation.operandBitWidth, left),
                                 llvm::APInt(operation.operandBitWidth, right),
                                 operation.predicate);
}

/// The operands are not poison, and a divisor is not zero.
int applyOperator(const Operation& operation, int left, int right) {
  const int size = 1 << operation.bitWidth;
  const int signedLeft = toSigned(left, operation.operandBitWidth);
  const int signedRight = toSigned(right, operation.operandBitWidth);
  const auto wrap = [&](int asUnsigned, int asSigned) {
    const bool breaksFlag =
        (operation.hasUnsignedFlag && (asUnsigned < 0 || asUnsigned >= size)) ||
        (operation.hasSignedFlag && (asSigned < -size / 2 || asSigned >= size / 2));
    return breaksFlag ? poison : asUnsigned & (size - 1);
  };
  switch (operation.opcode) {
  case Instruction::Add:
    return wrap(left + right, signedLeft + signedRight);
  case Instruction::Sub:
    return wrap(left - right, signedLeft - signedRight);
  case Instruction::Mul:
    return wrap(left * right, signedLeft * signedRight);
  case Instruction::GetElementPtr:
    return wrap(left + signedRight, 0);
  case Instruction::Shl:
    return right < operation.bitWidth ? wrap(left << right, signedLeft * (1 << right)) : poison;
  case Instruction::LShr:
    return right < operation.bitWidth ? left >> right : poison;
  case Instruction::AShr:
    return right < operation.bitWidth ? wrap(signedLeft >> right, 0) : poison;
  case Instruction::UDiv:
    return left / right;
  case Instruction::URem:
    return left % right;
  case Instruction::SDiv:
    return signedLeft / signedRight == size / 2 ? undefinedBehavior
                                                : wrap(signedLeft / signedRight, 0);
  case Instruction::And:
    return left & right;
  case Instruction::Or:
    return operation.hasUnsignedFlag && (left & right) ? poison : left | right;
  case Instruction::Xor:
    return left ^ right;
  case Instruction::ICmp:
    return compare(operation, left, right);
  case Instruction::Call:
    return compare(operation, left, right) ? left : right;
  case Instruction::SExt:
    return wrap(signedLeft, 0);
  case Instruction::ZExt:
  case Instruction::Trunc:
  case Instruction::PtrToInt:
    return wrap(left, 0);
  default:
    throw std::logic_error(std::string("the interpreter has no rule for the opcode ") +
                           Instruction::getOpcodeName(operation.opcode));
  }
}

class Interpreter {
public:
  explicit Interpreter(llvm::Function& function) {
    for (llvm::Argument& argument : function.args())
      getSlot(&argument);
    function.renumberBlocks();
    for (llvm::BasicBlock& block : function) {
      std::vector<Operation>& operations = blocks_.emplace_back();
      for (Instruction& instruction : block)
        operations.push_back(translate(instruction));
    }
  }

  void setArgument(unsigned index, int number) { slots_[index] = number; }

  void run(unsigned maxBranchCount) {
    pending_.clear();
    for (int block = 0, previous = 0; maxBranchCount > 0;) {
      if (!executeBody(blocks_[block], previous))
        break;
      const Operation& terminator = blocks_[block].back();
      previous = block;
      if (terminator.blocks.size() == 1) {
        block = terminator.blocks[0];
        continue;
      }
      if (!terminator.blocks.empty() && slots_[terminator.operandSlots[0]] == poison)
        break;
      for (const auto& [index, number] : pending_)
        runs.observations[index].numbers[number] = true;
      pending_.clear();
      if (terminator.blocks.empty())
        return;
      block = terminator.blocks[slots_[terminator.operandSlots[0]] ? 0 : 1];
      --maxBranchCount;
    }
    runs.allReturned = false;
  }

  ObservedRuns runs;

private:
  int getSlot(const llvm::Value* value) {
    const auto [entry, isNew] = slotIndices_.try_emplace(value, slots_.size());
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
    if (isNew)
      slots_.push_back(constant ? static_cast<int>(constant->getZExtValue()) : poison);
    return entry->second;
  }

  Operation translate(Instruction& instruction) {
    Operation operation{instruction.getOpcode(), getBitWidth(&instruction)};
    operation.resultSlot = getSlot(&instruction);
    const auto addProbe = [&](llvm::Value* value, llvm::BasicBlock* useBlock) {
      if (!value->getType()->isIntegerTy() || llvm::isa<llvm::Constant>(value))
        return;
      operation.probes.emplace_back(runs.observations.size(), getSlot(value));
      runs.observations.push_back({value, useBlock});
    };
    addProbe(&instruction, nullptr);
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
    for (llvm::Value* operand : instruction.operand_values()) {
      operation.operandSlots.push_back(getSlot(operand));
      if (!phi)
        addProbe(operand, instruction.getParent());
    }
    if (phi)
      for (const llvm::BasicBlock* from : phi->blocks())
        operation.blocks.push_back(from->getNumber());
    if (instruction.isTerminator())
      for (const llvm::BasicBlock* to : llvm::successors(&instruction))
        operation.blocks.push_back(to->getNumber());
    if (instruction.getNumOperands() > 0)
      operation.operandBitWidth = getBitWidth(instruction.getOperand(0));
    readFlagsAndPredicate(instruction, operation);
    return operation;
  }

  static void readFlagsAndPredicate(const Instruction& instruction, Operation& operation) {
    if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
      operation.hasUnsignedFlag = instruction.hasNoUnsignedWrap();
      operation.hasSignedFlag = instruction.hasNoSignedWrap();
    } else if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
      operation.hasUnsignedFlag = address->hasNoUnsignedSignedWrap();
    } else if (const auto* bitwise = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction)) {
      operation.hasUnsignedFlag = bitwise->isDisjoint();
    } else if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
      operation.predicate = comparison->getPredicate();
    } else if (const auto* call = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
      operation.predicate = call->getPredicate();
    }
  }

  int evaluate(const Operation& operation) const {
    const int* operands = operation.operandSlots.data();
    const int* slots = slots_.data();
    if (Instruction::isTerminator(operation.opcode) ||
        (operation.opcode == Instruction::Call &&
         !llvm::CmpInst::isIntPredicate(operation.predicate)))
      return 0;
    const int left = slots[operands[0]];
    if (operation.opcode == Instruction::Select)
      return left == poison ? poison : slots[operands[left ? 1 : 2]];
    const int right = Instruction::isCast(operation.opcode) ? 0 : slots[operands[1]];
    if (Instruction::isIntDivRem(operation.opcode) && right <= 0)
      return undefinedBehavior;
    return left == poison || right == poison ? poison : applyOperator(operation, left, right);
  }

  /// Returns false on undefined behaviour.
  bool executeBody(const std::vector<Operation>& operations, int previousBlock) {
    // The phis of a block read their inputs simultaneously.
    llvm::SmallVector<int> phiValues;
    for (const Operation* phi = operations.data(); phi->opcode == Instruction::PHI; ++phi)
      phiValues.push_back(
          slots_[phi->operandSlots[llvm::find(phi->blocks, previousBlock) - phi->blocks.begin()]]);
    const int* nextPhiValue = phiValues.data();
    for (const Operation& operation : operations) {
      const int result =
          operation.opcode == Instruction::PHI ? *nextPhiValue++ : evaluate(operation);
      if (result == undefinedBehavior)
        return false;
      slots_[operation.resultSlot] = result;
      for (const auto& [index, slot] : operation.probes)
        if (slots_[slot] != poison)
          pending_.emplace_back(index, slots_[slot]);
    }
    return true;
  }

  llvm::DenseMap<const llvm::Value*, int> slotIndices_;
  std::vector<int> slots_;
  std::vector<std::vector<Operation>> blocks_;
  std::vector<std::pair<int, int>> pending_;
};

} // namespace

ObservedRuns observeAllRuns(llvm::Function& function, unsigned maxBranchCount) {
  Interpreter interpreter(function);
  int totalBitWidth = 0;
  for (const llvm::Argument& argument : function.args())
    totalBitWidth += getBitWidth(&argument);
  for (int combination = 0; combination < 1 << totalBitWidth; ++combination) {
    int bits = combination;
    for (const llvm::Argument& argument : function.args()) {
      interpreter.setArgument(argument.getArgNo(), bits & ((1 << getBitWidth(&argument)) - 1));
      bits >>= getBitWidth(&argument);
    }
    interpreter.run(maxBranchCount);
  }
  return std::move(interpreter.runs);
}

} // namespace passlab::test
