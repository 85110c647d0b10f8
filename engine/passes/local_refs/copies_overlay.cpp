#include "engine/passes/local_refs/copies_overlay.h"

#include "engine/recording/function_recorder.h"

#include <llvm/IR/CFG.h>

namespace passlab::local_refs {
namespace {

using trace::Notation;

/// A use may name the variable instead of the load only while the variable still has that value.
bool holdsAtEveryUse(const llvm::Instruction& load, const llvm::Instruction* nextDefinition) {
  return !load.use_empty() && llvm::all_of(load.users(), [&](const llvm::User* user) {
    const auto* reader = llvm::cast<llvm::Instruction>(user);
    return reader->getParent() == load.getParent() && !llvm::isa<llvm::PHINode>(reader) &&
           !(nextDefinition && nextDefinition->comesBefore(reader));
  });
}

} // namespace

CopiesOverlay::CopiesOverlay(const FlowGraph& cfg, const Copies& copies, Tracer trace)
    : copies_(copies), trace_(trace) {
  if (!trace)
    return;
  waiting_.resize(copies.variables().size());
  for (const Block block : cfg.blocks()) {
    for (const Copy& copy : copies.in(block))
      allCopies_.insert(copy.instruction);
    foldWithin(copies.in(block));
  }
  trace.setOverlay(this);
}

void CopiesOverlay::foldWithin(std::span<const Copy> copies) {
  llvm::SmallDenseMap<unsigned, const Copy*, 8> next;
  llvm::SmallDenseMap<unsigned, const llvm::Instruction*, 8> nextDefinition;
  for (const Copy& copy : llvm::reverse(copies)) {
    waiting_[copy.variable].push_back(
        {copy, foldsAway(copy, next.lookup(copy.variable), nextDefinition.lookup(copy.variable))});
    next[copy.variable] = &copy;
    if (copy.effect != Effect::Use)
      nextDefinition[copy.variable] = copy.instruction;
  }
}

/// `next` and `nextDefinition` are those of the same variable in the same block, if any.
bool CopiesOverlay::foldsAway(const Copy& copy, const Copy* next,
                              const llvm::Instruction* nextDefinition) const {
  if (copy.effect == Effect::Use)
    return holdsAtEveryUse(*copy.instruction, nextDefinition);
  if (copy.effect == Effect::Restart)
    return isEntryAlloca(*copy.instruction) && next && next->effect == Effect::Assign;
  return computationBefore(*llvm::cast<llvm::StoreInst>(copy.instruction)) != nullptr;
}

/// The instruction just before a store, if all it does is to compute the value stored.
const llvm::Instruction* CopiesOverlay::computationBefore(const llvm::StoreInst& store) const {
  const llvm::Instruction* before = store.getPrevNode();
  const bool folds = before == store.getValueOperand() && before->hasOneUse() &&
                     !allCopies_.contains(before) &&
                     !llvm::isa<llvm::PHINode, llvm::AllocaInst>(before);
  return folds ? before : nullptr;
}

void CopiesOverlay::show(unsigned variable) {
  if (!trace_)
    return;
  for (const Line& line : llvm::reverse(waiting_[variable])) {
    const llvm::Instruction* instruction = line.copy.instruction;
    lines_[instruction] = line;
    trace_.changed(instruction);
    if (line.folded && line.copy.effect == Effect::Use) {
      standsFor_[instruction] = variable;
      for (const llvm::User* user : instruction->users())
        trace_.changed(user);
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
      if (const llvm::Instruction* computation = computationBefore(*store)) {
        standsFor_[computation] = variable;
        trace_.changed(computation);
      }
    }
  }
}

void CopiesOverlay::add(const llvm::PHINode& phi, unsigned variable) {
  standsFor_[&phi] = variable;
  inputCounts_[&phi] = pred_size(phi.getParent());
  trace_.changed(&phi);
}

void CopiesOverlay::remove(const llvm::Instruction& instruction) {
  const llvm::Value* named = &instruction;
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    named = store->getValueOperand();
  lines_.erase(&instruction);
  if (standsFor_.erase(named))
    trace_.changed(named);
}

std::optional<Text> CopiesOverlay::line(const llvm::Instruction& instruction,
                                        Notation notation) const {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
    if (phi->getNumIncomingValues() < inputCounts_.lookup(phi))
      return unfinishedPhi(*phi, notation);
  const auto found = lines_.find(&instruction);
  if (found == lines_.end())
    return std::nullopt;
  if (notation == Notation::Llvm)
    return llvmLine(found->second.copy);
  return found->second.folded ? Text{} : textbookLine(found->second.copy);
}

std::optional<Text> CopiesOverlay::operand(const llvm::Value& value, Notation notation) const {
  const auto found = standsFor_.find(&value);
  if (found == standsFor_.end())
    return std::nullopt;
  const Cell& cell = *copies_.variables()[found->second].cell;
  if (notation == Notation::Textbook)
    return cell.label;
  if (llvm::isa<llvm::PHINode>(value))
    return trace_.text(&*cell.address);
  return std::nullopt;
}

Text CopiesOverlay::llvmLine(const Copy& copy) const {
  const Variable& variable = copies_.variables()[copy.variable];
  const llvm::Value* target = variable.cell->address;
  const llvm::Value* source = variable.initialValue();
  llvm::Type* type = source->getType();
  if (copy.effect == Effect::Use)
    source = std::exchange(target, copy.instruction);
  else if (copy.effect == Effect::Assign)
    source = copy.instruction->getOperand(0);
  return trace_.text(target, " = copy ", type, " ", source);
}

/// A very wide one shows only its latest inputs, since it is written anew for each.
Text CopiesOverlay::unfinishedPhi(const llvm::PHINode& phi, Notation notation) const {
  constexpr unsigned mostInFull = 12;
  constexpr unsigned latest = 3;
  const bool isLlvm = notation == Notation::Llvm;
  const unsigned total = inputCounts_.lookup(&phi);
  const unsigned known = phi.getNumIncomingValues();
  const unsigned first = total > mostInFull && known > latest ? known - latest : 0;
  const unsigned end = total > mostInFull ? known + 1 : total;

  Text text = spelled(&phi, notation);
  text << (isLlvm ? trace_.text(" = phi ", phi.getType(), " ") : Text{" ← φ("});
  if (first > 0)
    text << trace_.text(first, " earlier …, ");
  for (unsigned input = first; input < end; ++input) {
    text << (input == first ? "" : ", ");
    if (input >= known) {
      text << (isLlvm ? "[ ? ]" : "?");
      continue;
    }
    const Text value = spelled(phi.getIncomingValue(input), notation);
    const Text block = spelled(phi.getIncomingBlock(input), notation);
    text << (isLlvm ? trace_.text("[ ", value, ", ", block, " ]")
                    : trace_.text(block, ": ", value));
  }
  if (end < total)
    text << trace_.text(", … ", total - end, " more");
  return text << (isLlvm ? "" : ")");
}

Text CopiesOverlay::textbookLine(const Copy& copy) const {
  const Variable& variable = copies_.variables()[copy.variable];
  if (copy.effect == Effect::Use)
    return trace_.text(copy.instruction, " ← ", variable);
  const llvm::Value* source =
      copy.effect == Effect::Assign ? copy.instruction->getOperand(0) : variable.initialValue();
  // A parameter's cell goes by the parameter's name.
  return trace_.text(variable, llvm::isa<llvm::Argument>(source) ? " ← argument " : " ← ",
                     spelled(source, Notation::Textbook));
}

Text CopiesOverlay::spelled(const llvm::Value* value, Notation notation) const {
  return trace_.recorder().speller.operand(value, notation);
}

} // namespace passlab::local_refs
