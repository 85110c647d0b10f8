// A phi is linear if the value that the latch hands it is the phi itself plus an invariant amount,
// whichever way control went round the loop.
//
// The search follows definitions back from that value until it meets the phi. On its return it
// gives each instruction on the way its offset from the phi:
//
//      x = phi [start, preheader], [m, latch]
//      a = x + 3                                  x + 3
//      b = x - -3                                 x + 3
//      m = phi [a, left], [b, right]              x + 3, since its inputs agree: the step is 3
#include "engine/passes/indvars/classify.h"

#include "engine/passes/indvars/steps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Operator.h>

namespace passlab::indvars {
namespace {

/// Why a phi has no step. The details are those that the kind's wording asks for.
struct Refusal {
  const StepKind* kind = nullptr;
  const llvm::Instruction* blamed = nullptr;
  Text first;
  Text second;
};

/// An instruction that equals one of its sources plus an invariant amount.
struct Link {
  llvm::Instruction* instruction = nullptr;
  llvm::SmallVector<llvm::Value*, 2> sources;
  Offset amount;
  /// How many of the sources have been traced to the phi.
  std::size_t traced = 0;
};

/// A pointer moves by bytes.
Text withUnit(const Offset& amount, const llvm::PHINode& phi, Tracer trace) {
  if (!trace || !phi.getType()->isPointerTy())
    return trace.text(amount);
  return trace.text(amount,
                    amount.isConstant() && amount.constant().abs().isOne() ? " byte" : " bytes");
}

class StepFinder {
public:
  StepFinder(llvm::PHINode& phi, const PreparedLoop& loop, Invariants& invariants, Tracer trace)
      : phi_(phi),
        loop_(loop),
        invariants_(invariants),
        trace_(trace),
        bits_(phi.getType()->isPointerTy()
                  ? phi.getDataLayout().getIndexTypeSizeInBits(phi.getType())
                  : phi.getType()->getIntegerBitWidth()) {}

  std::variant<Offset, Refusal> find() && {
    llvm::Value* update = phi_.getIncomingValueForBlock(loop_.latch());
    if (update == phi_.getIncomingValueForBlock(loop_.preheader()))
      return zero();
    offsets_.try_emplace(&phi_, zero());
    path_.push_back({&phi_, {update}, zero()});
    while (!offsets_.contains(update)) {
      if (const Link& link = path_.back(); link.traced == link.sources.size())
        finish(path_.pop_back_val());
      else if (std::optional<Refusal> refusal = advance())
        return *std::move(refusal);
    }
    return offsets_.at(update);
  }

private:
  using LinkOrRefusal = std::variant<Link, Refusal>;

  Offset zero() const { return Offset::zero(bits_); }

  /// Deals with the next source of the last link on the path.
  std::optional<Refusal> advance() {
    Link& link = path_.back();
    llvm::Value* source = link.sources[link.traced];
    if (const auto known = offsets_.find(source); known != offsets_.end()) {
      const Offset& agreed = offsets_.at(link.sources.front());
      if (known->second != agreed)
        return Refusal{&steps::armsDiffer, link.instruction, shown(agreed), shown(known->second)};
      ++link.traced;
      return std::nullopt;
    }
    if (invariants_.representative(source))
      return Refusal{&steps::reset, link.instruction, trace_.text(source)};
    auto& instruction = *llvm::cast<llvm::Instruction>(source);
    if (!entered_.insert(&instruction).second)
      return Refusal{&steps::innerCycle, &instruction};
    LinkOrRefusal next = linkOf(instruction);
    if (auto* refusal = std::get_if<Refusal>(&next))
      return std::move(*refusal);
    path_.push_back(std::get<Link>(std::move(next)));
    return std::nullopt;
  }

  void finish(const Link& link) {
    Offset offset = offsets_.at(link.sources.front());
    offset.add(link.amount);
    if (trace_) {
      const Text total = shown(offset);
      trace_.badge(link.instruction, total);
      trace_.step(wordingOf(link), link.instruction, &phi_, total, link.sources.front(),
                  withUnit(link.amount, phi_, trace_));
    }
    offsets_.try_emplace(link.instruction, std::move(offset));
  }

  const StepKind& wordingOf(const Link& link) const {
    if (link.instruction->getType() != phi_.getType())
      return steps::traceWide;
    if (llvm::isa<llvm::PHINode, llvm::SelectInst>(link.instruction))
      return steps::traceMerge;
    if (link.instruction->isCast())
      return steps::traceCast;
    return link.instruction->getType()->isPointerTy() ? steps::traceAddress : steps::traceSum;
  }

  Text shown(const Offset& offset) const {
    return trace_.text([&] { return sum(&phi_, offset); });
  }

  LinkOrRefusal linkOf(llvm::Instruction& instruction) {
    switch (instruction.getOpcode()) {
    case llvm::Instruction::Or:
      if (!llvm::cast<llvm::PossiblyDisjointInst>(instruction).isDisjoint())
        break;
      [[fallthrough]];
    case llvm::Instruction::Add:
      return linkOfAddition(instruction);
    case llvm::Instruction::Sub:
      if (invariants_.representative(instruction.getOperand(0)))
        return Refusal{&steps::negated, &instruction, trace_.text(instruction.getOperand(1))};
      return linkAdding(instruction, 0, llvm::APInt::getAllOnes(bits_));
    case llvm::Instruction::GetElementPtr:
      return linkOfAddress(llvm::cast<llvm::GetElementPtrInst>(instruction));
    case llvm::Instruction::Trunc:
    case llvm::Instruction::SExt:
    case llvm::Instruction::ZExt:
      // C adds to a `short` in 32 bits. Only the phi's own bits matter, so they must all survive.
      if (instruction.getOperand(0)->getType()->getIntegerBitWidth() < bits_)
        return Refusal{&steps::tooNarrow, &instruction, trace_.text(instruction.getOperand(0))};
      return Link{&instruction, {instruction.getOperand(0)}, zero()};
    case llvm::Instruction::Select:
      return Link{&instruction, {instruction.getOperand(1), instruction.getOperand(2)}, zero()};
    case llvm::Instruction::PHI:
      return linkOfMerge(llvm::cast<llvm::PHINode>(instruction));
    default:
      break;
    }
    return Refusal{&steps::notAnAddition, &instruction};
  }

  /// If neither operand is invariant, the one that is not the phi's own gets the blame.
  LinkOrRefusal linkOfAddition(llvm::Instruction& addition) {
    const llvm::Instruction* left = invariants_.culprit(addition.getOperand(0));
    const bool isSwapped = !left || invariants_.culprit(addition.getOperand(1)) == &phi_;
    return linkAdding(addition, isSwapped ? 1 : 0, llvm::APInt(bits_, 1));
  }

  /// The instruction is the operand at `source` plus `factor` times the other.
  LinkOrRefusal linkAdding(llvm::Instruction& instruction, unsigned source,
                           const llvm::APInt& factor) {
    llvm::Value* other = instruction.getOperand(1 - source);
    llvm::Value* invariant = invariants_.representative(other);
    if (!invariant)
      return varyingAmount(instruction, other);
    Link link{&instruction, {instruction.getOperand(source)}, zero()};
    link.amount.add(invariant, factor);
    return link;
  }

  LinkOrRefusal linkOfAddress(llvm::GetElementPtrInst& address) {
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> strides;
    llvm::APInt bytes(bits_, 0);
    if (!address.collectOffset(address.getDataLayout(), bits_, strides, bytes))
      return Refusal{&steps::scalable, &address};
    Link link{&address, {address.getPointerOperand()}, Offset(bytes)};
    for (const auto& [index, stride] : strides) {
      llvm::Value* invariant = invariants_.representative(index);
      if (!invariant)
        return varyingAmount(address, index);
      link.amount.add(invariant, stride);
    }
    return link;
  }

  /// Inner loops are done by now, and have lost the phis that only pass a value through.
  LinkOrRefusal linkOfMerge(llvm::PHINode& merge) {
    if (merge.getParent() == loop_.header())
      return Refusal{&steps::otherPhi, &merge};
    if (loop_.isHeaderPhi(merge))
      return Refusal{&steps::innerLoop, &merge, trace_.text(merge.getParent())};
    Link link{&merge, {}, zero()};
    for (const auto& [value, from] : llvm::zip_equal(merge.incoming_values(), merge.blocks()))
      if (loop_.isReachable(from))
        link.sources.push_back(value);
    return link;
  }

  Refusal varyingAmount(const llvm::Instruction& update, llvm::Value* amount) {
    const llvm::Instruction* culprit = invariants_.culprit(amount);
    const StepKind& kind = llvm::isa<llvm::PHINode>(culprit)    ? steps::amountFromPhi
                           : llvm::isa<llvm::LoadInst>(culprit) ? steps::amountFromMemory
                                                                : steps::amountStaysInLoop;
    return {&kind, culprit, trace_.text(Quoted{&update})};
  }

  llvm::PHINode& phi_;
  const PreparedLoop& loop_;
  Invariants& invariants_;
  Tracer trace_;
  unsigned bits_;
  /// From the phi's update back to the instruction being looked at.
  llvm::SmallVector<Link, 4> path_;
  llvm::SmallPtrSet<const llvm::Instruction*, 8> entered_;
  llvm::SmallDenseMap<const llvm::Value*, Offset, 4> offsets_;
};

const StepKind& wordingOf(const Variable& variable) {
  if (variable.step->isZero())
    return steps::unchanging;
  if (variable.kind() == Class::Canonical)
    return steps::canonical;
  return variable.kind() == Class::SimpleLinear ? steps::simpleLinear : steps::linear;
}

Variable classify(llvm::PHINode& phi, const PreparedLoop& loop, Invariants& invariants,
                  PhiTable& table, Tracer trace) {
  Variable variable{&phi, phi.getIncomingValueForBlock(loop.preheader())};
  llvm::Type* type = phi.getType();
  if (!type->isIntOrPtrTy()) {
    table.add(variable);
    trace.step(type->isFloatingPointTy() ? steps::floatingPoint : steps::otherType, &phi, type);
    return variable;
  }

  std::variant<Offset, Refusal> found = StepFinder(phi, loop, invariants, trace).find();
  if (const auto* refusal = std::get_if<Refusal>(&found)) {
    table.add(variable);
    trace.step(*refusal->kind, &phi, Quoted{refusal->blamed}, refusal->first, refusal->second);
    return variable;
  }
  variable.step = std::get<Offset>(std::move(found));
  table.add(variable);
  trace.step(wordingOf(variable), &phi, variable.start, withUnit(*variable.step, phi, trace));
  return variable;
}

} // namespace

llvm::SmallVector<Variable, 4> classifyPhis(const PreparedLoop& loop, Invariants& invariants,
                                            PhiTable& table, Tracer trace) {
  llvm::SmallVector<Variable, 4> variables;
  for (llvm::PHINode& phi : loop.header()->phis())
    variables.push_back(classify(phi, loop, invariants, table, trace));
  return variables;
}

} // namespace passlab::indvars
