#include "engine/passes/local_refs/copies.h"

#include <llvm/IR/Constants.h>

namespace passlab::local_refs {
namespace {

/// Deallocations and null tests have none.
std::optional<Effect> effectOf(const llvm::User& user) {
  if (llvm::isa<llvm::LoadInst>(user))
    return Effect::Use;
  if (llvm::isa<llvm::StoreInst>(user))
    return Effect::Assign;
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&user);
  if (instruction && instruction->isLifetimeStartOrEnd())
    return Effect::Restart;
  return std::nullopt;
}

} // namespace

llvm::Constant* Variable::initialValue() const {
  // A cell that is never accessed has no type, and any will do.
  llvm::Type* type = cell->type ? cell->type : llvm::Type::getInt8Ty(cell->address->getContext());
  return cell->zeroed ? llvm::Constant::getNullValue(type) : llvm::UndefValue::get(type);
}

// The copies are found from the cells' uses, so a round that has few cells reads few instructions.
Copies::Copies(const FlowGraph& cfg, std::span<Cell* const> cells)
    : variables_(cells.size()), slices_(cfg.function()) {
  llvm::SmallVector<Copy, 256> found;
  for (unsigned variable = 0; variable < cells.size(); ++variable) {
    variables_[variable].cell = cells[variable];
    llvm::Value* address = cells[variable]->address;
    if (auto* creation = llvm::dyn_cast<llvm::Instruction>(address))
      found.push_back({creation, variable, Effect::Restart});
    for (llvm::User* user : address->users())
      if (const std::optional<Effect> effect = effectOf(*user))
        found.push_back({llvm::cast<llvm::Instruction>(user), variable, *effect});
  }
  groupByBlock(cfg, found);

  for (const Block block : cfg.blocks())
    for (const Copy& copy : in(block)) {
      Variable& variable = variables_[copy.variable];
      const auto endsHere = [&](const auto& blocks) {
        return !blocks.empty() && blocks.back() == block;
      };
      if (endsHere(variable.definitions))
        continue;
      if (copy.effect != Effect::Use)
        variable.definitions.push_back(block);
      else if (!endsHere(variable.firstReads))
        variable.firstReads.push_back(block);
    }
}

/// A counting sort by block, and then a sort within each.
void Copies::groupByBlock(const FlowGraph& cfg, std::span<const Copy> found) {
  for (const Copy& copy : found)
    ++slices_[copy.instruction->getParent()].count;
  unsigned next = 0;
  for (const Block block : cfg.blocks()) {
    slices_[block].first = next;
    next += std::exchange(slices_[block].count, 0);
  }
  copies_.resize(found.size());
  for (const Copy& copy : found) {
    Slice& slice = slices_[copy.instruction->getParent()];
    copies_[slice.first + slice.count++] = copy;
  }
  for (const Block block : cfg.blocks())
    if (slices_[block].count > 1)
      std::ranges::sort(
          std::span(copies_).subspan(slices_[block].first, slices_[block].count),
          [](const Copy& a, const Copy& b) { return a.instruction->comesBefore(b.instruction); });
}

bool isEntryAlloca(const llvm::Value& value) {
  const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&value);
  return slot && slot->getParent()->isEntryBlock();
}

Text countAccesses(const Cell& cell, Effect effect, Tracer trace) {
  std::vector<EntityId> accesses;
  for (const llvm::User* user : cell.address->users())
    if (effectOf(*user) == effect)
      accesses.push_back(trace.entity(user));
  llvm::sort(accesses);
  Text text = trace.text(Count{accesses.size(), effect == Effect::Use ? "load" : "store"});
  const EntityId unspelled = trace.newEntity("");
  for (const EntityId access : accesses)
    text << trace::Name{access, unspelled};
  return text;
}

} // namespace passlab::local_refs
