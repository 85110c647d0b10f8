#include "engine/passes/ranges/evolution/slice.h"

#include "engine/passes/ranges/instruction_rule.h"

namespace passlab::ranges {
namespace {

/// Values beyond this number count as unknown.
constexpr std::size_t maxSliceSize = 32;
/// The number of instructions before the loop through which an input is followed.
constexpr unsigned maxInputDepth = 3;

class SliceBuilder {
public:
  SliceBuilder(const llvm::Loop& loop, const ControlFlow& flow) : loop_(loop), flow_(flow) {}

  void add(llvm::Value* value) {
    if (!value || !value->getType()->isIntegerTy() || llvm::isa<llvm::Constant>(value))
      return;
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (!instruction || !loop_.contains(instruction)) {
      addInput(value, 0);
      return;
    }
    if (visited_.size() == maxSliceSize || !visited_.insert(value).second)
      return;
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
      if (phi->getParent() == loop_.getHeader()) {
        addHeaderPhi(*phi);
        return;
      }
      // The phi of an inner cycle takes many values in one iteration.
      if (!llvm::all_of(phi->blocks(), [&](Block from) {
            return flow_.isReachable(from) && flow_.isForward(from, phi->getParent());
          }))
        return;
    }
    for (llvm::Value* operand : getRuleOperands(*instruction))
      add(operand);
    slice.instructions.push_back(instruction);
  }

  Slice slice;

private:
  /// Optimisers compute a bound from n before they test n, so the bound's own range lacks that
  /// test.
  void addInput(llvm::Value* value, unsigned depth) {
    if (!slice.inputs.insert(value) || depth == maxInputDepth)
      return;
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    const bool isUnary = llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(value) ||
                         (llvm::isa<llvm::BinaryOperator>(value) &&
                          llvm::isa<llvm::ConstantInt>(instruction->getOperand(1)));
    if (!isUnary || llvm::isa<llvm::Constant>(instruction->getOperand(0)))
      return;
    addInput(instruction->getOperand(0), depth + 1);
    slice.derivedInputs.push_back(instruction);
  }

  void addHeaderPhi(llvm::PHINode& phi) {
    llvm::Value* entryInput = flow_.findEntryInput(phi, loop_);
    llvm::Value* backEdgeInput = flow_.findBackEdgeInput(phi, loop_);
    if (!entryInput)
      return;
    add(entryInput);
    slice.phis.push_back({&phi, entryInput, backEdgeInput});
  }

  const llvm::Loop& loop_;
  const ControlFlow& flow_;
  llvm::SmallPtrSet<const llvm::Value*, 8> visited_;
};

} // namespace

Slice buildSlice(llvm::ArrayRef<llvm::Value*> roots, const llvm::Loop& loop,
                 const ControlFlow& flow, SliceExtent extent) {
  SliceBuilder builder(loop, flow);
  for (llvm::Value* root : roots)
    builder.add(root);
  // The list of phis grows during this loop.
  if (extent == SliceExtent::AcrossBackEdges)
    for (std::size_t index = 0; index < builder.slice.phis.size(); ++index)
      builder.add(builder.slice.phis[index].backEdgeInput);
  return std::move(builder.slice);
}

SliceState::SliceState(const Slice& slice, llvm::ArrayRef<Range> inputRanges) : slice_(slice) {
  for (const auto& [input, range] : llvm::zip_equal(slice.inputs, inputRanges))
    ranges_.try_emplace(input, range);
  for (const llvm::Instruction* input : slice.derivedInputs)
    ranges_.insert_or_assign(input, getRange(input).intersectWith(evaluate(*input)));
  for (const Slice::HeaderPhi& header : slice.phis)
    ranges_.try_emplace(header.phi, getRange(header.entryInput));
  evaluateInstructions();
}

Range SliceState::getRange(const llvm::Value* value) const {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value))
    return constant->getValue();
  return ranges_.lookup_or(value, Range::getFull(value->getType()->getIntegerBitWidth()));
}

bool SliceState::advanceIteration() {
  llvm::SmallVector<Range, 2> nextRanges;
  for (const Slice::HeaderPhi& header : slice_.phis)
    nextRanges.push_back(header.backEdgeInput
                             ? getRange(header.backEdgeInput)
                             : Range::getFull(header.phi->getType()->getIntegerBitWidth()));
  bool hasChanged = false;
  for (const auto& [header, next] : llvm::zip_equal(slice_.phis, nextRanges))
    hasChanged |= std::exchange(ranges_.find(header.phi)->second, next) != next;
  evaluateInstructions();
  return hasChanged;
}

void SliceState::forgetPhis() {
  for (const Slice::HeaderPhi& header : slice_.phis)
    ranges_.erase(header.phi);
  evaluateInstructions();
}

Range SliceState::evaluate(const llvm::Instruction& instruction) const {
  llvm::SmallVector<Range, 3> operands;
  for (const llvm::Value* operand : getRuleOperands(instruction))
    operands.push_back(getRange(operand));
  return applyInstruction(instruction, operands);
}

void SliceState::evaluateInstructions() {
  for (const llvm::Instruction* instruction : slice_.instructions)
    ranges_.insert_or_assign(instruction, evaluate(*instruction));
}

} // namespace passlab::ranges
