#include "engine/passes/local_refs/cell_finder.h"

#include "engine/passes/local_refs/call_graph.h"
#include "engine/passes/local_refs/copies.h"
#include "engine/passes/local_refs/escape.h"
#include "engine/passes/local_refs/second_return.h"
#include "engine/passes/local_refs/steps.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace passlab::local_refs {
namespace {

/// The function that returns twice, or the call itself if it goes through a pointer.
const llvm::Value* nameFor(const llvm::CallBase& call) {
  return llvm::isa<llvm::GlobalValue>(call.getCalledOperand()) ? call.getCalledOperand() : &call;
}

/// A variable of the user's with that name would have debug information, where any has.
bool holdsResult(const Cell& cell) {
  const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(cell.address);
  return slot && slot->getName() == "retval" && slot->getFunction()->getSubprogram() &&
         !sourceVariable(*slot);
}

std::string_view placeOf(const Cell& cell) {
  return cell.kind == CellKind::Stack ? "stack" : cell.kind == CellKind::Heap ? "heap" : "global";
}

} // namespace

std::vector<Cell*> CellFinder::searchAll(const ModuleFacts& facts) {
  Candidates candidates;
  addGlobals(candidates, facts);
  addOwnCells(candidates);
  return decide(candidates);
}

// An edit makes no cell, but it can show that a call through a pointer allocates or returns twice,
// and it can drop a call that returns twice.
std::vector<Cell*> CellFinder::searchAgain() {
  Candidates candidates;
  if (hasIndirectCall_ || hasSecondReturn_) {
    addOwnCells(candidates);
  } else {
    for (Cell& cell : cells_)
      if (cell.address && cell.kind != CellKind::Global)
        candidates.push_back({&cell});
  }
  return decide(candidates);
}

std::vector<Cell*> CellFinder::searchGlobals(const ModuleFacts& facts) {
  Candidates candidates;
  addGlobals(candidates, facts);
  return decide(candidates);
}

std::vector<Cell*> CellFinder::searchAmong(std::span<llvm::Value* const> addresses) {
  std::vector<Cell*> cells;
  for (const llvm::Value* address : addresses) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(address);
    if (Cell* cell = call && !heap_.allocates(*call) ? nullptr : known(address))
      cells.push_back(cell);
  }
  std::ranges::sort(cells, {}, &Cell::number);
  cells.erase(llvm::unique(cells), cells.end());
  Candidates candidates;
  candidates.reserve(cells.size());
  for (Cell* cell : cells)
    candidates.push_back({cell});
  return decide(candidates);
}

/// Most functions are never asked about their own cells, so those are indexed only on demand. A new
/// value may have come to lie where an erased cell was.
Cell* CellFinder::known(const llvm::Value* address) {
  if (!llvm::isa<llvm::GlobalVariable>(address))
    for (; indexed_ < cells_.size(); ++indexed_)
      if (Cell& cell = cells_[indexed_]; cell.address)
        byAddress_[cell.address] = &cell;
  Cell* cell = byAddress_.lookup(address);
  return cell && cell->address == address ? cell : nullptr;
}

Cell& CellFinder::cellAt(llvm::Value& address, CellKind kind) {
  if (Cell* cell = searchedBefore_ ? known(&address) : nullptr)
    return *cell;
  Cell& cell = cells_.emplace_back();
  cell.kind = kind;
  cell.number = cells_.size() - 1;
  cell.address = &address;
  if (trace_) {
    cell.label = labelFor(address);
    blamed_.emplace_back();
  }
  if (kind == CellKind::Global)
    byAddress_[&address] = &cell;
  return cell;
}

/// A cell goes by its source name, unless that would also mean another cell or value.
Text CellFinder::labelFor(const llvm::Value& address) {
  const llvm::DIVariable* source =
      llvm::isa<llvm::AllocaInst>(address) ? sourceVariable(address) : nullptr;
  if (source && !source->getName().empty()) {
    const llvm::Value* namesake = function_.getValueSymbolTable()->lookup(source->getName());
    if ((!namesake || namesake == &address || llvm::isa<llvm::Argument>(namesake)) &&
        labels_.insert(source->getName()).second)
      return trace_.named(&address, source->getName());
  }
  return trace_.text(&address);
}

void CellFinder::addOwnCells(Candidates& candidates) {
  hasSecondReturn_ = hasIndirectCall_ = false;
  for (llvm::Instruction& instruction : llvm::instructions(function_)) {
    if (llvm::isa<llvm::AllocaInst>(instruction)) {
      candidates.push_back({&cellAt(instruction, CellKind::Stack)});
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      hasSecondReturn_ |= canReturnTwice(*call);
      hasIndirectCall_ |= call->isIndirectCall();
      if (heap_.allocates(*call)) {
        candidates.push_back({&cellAt(*call, CellKind::Heap)});
        candidates.back().cell->zeroed = heap_.zeroes(*call);
      }
    }
  }
}

void CellFinder::addGlobals(Candidates& candidates, const ModuleFacts& facts) {
  const Usage usage = facts.multiUse.of(function_);
  for (const GlobalUsers::Use& use : facts.users.usedBy(function_)) {
    Refusal refusal = facts.users.checkOwned(use);
    if (!refusal && trace_ && std::exchange(explainedCause_, usage.cause) != usage.cause) {
      showCallGraph(function_, facts.multiUse, trace_);
      explainRuns(function_, facts.multiUse, trace_);
    }
    if (!refusal && !usage.runsAtMostOnce())
      refusal = {&obstacles::multiUsed, use.first, &function_};
    candidates.push_back({&cellAt(*use.global, CellKind::Global), &use, refusal});
  }
}

std::vector<Cell*> CellFinder::decide(Candidates& candidates) {
  if (!candidates.empty()) {
    const TextOrder order(function_);
    for (Candidate& candidate : candidates)
      if (!candidate.refusal)
        candidate.refusal = classify(*candidate.cell, heap_, order);
    if (hasSecondReturn_)
      checkSecondReturns(candidates);
  }
  if (trace_)
    explain(candidates);
  searchedBefore_ = true;

  std::vector<Cell*> local;
  for (const Candidate& candidate : candidates) {
    candidate.cell->refusal = candidate.refusal;
    if (result_)
      result_->noteVerdict(*candidate.cell, candidate.secondReturn);
    if (!candidate.refusal)
      local.push_back(candidate.cell);
  }
  return local;
}

void CellFinder::checkSecondReturns(Candidates& candidates) {
  std::vector<Candidate*> local;
  std::vector<Cell*> cells;
  for (Candidate& candidate : candidates)
    if (!candidate.refusal) {
      local.push_back(&candidate);
      cells.push_back(candidate.cell);
    }
  const std::vector<SecondReturn> effects = SecondReturns(function_).effectOn(function_, cells);
  for (const auto& [candidate, effect] : llvm::zip_equal(local, effects)) {
    candidate->secondReturn = effect;
    if (effect.liveAfter && effect.store)
      candidate->refusal = {&obstacles::changedBeforeSecondReturn, effect.store,
                            nameFor(*effect.liveAfter)};
  }
}

void CellFinder::explain(const Candidates& candidates) {
  const bool isFirst = !searchedBefore_;
  trace_.chapter(isFirst ? steps::finding : steps::findingAgain);
  const Table table(trace_, "Cells", {"Cell", "Where", "State"});
  if (isFirst && function_.hasOptNone())
    trace_.step(steps::optnone, &function_);

  for (const Candidate& candidate : candidates) {
    const Refusal& now = candidate.refusal;
    const Cell& cell = *candidate.cell;
    const Obstacle* before = cell.refusal.obstacle;
    // Which use of a global is blamed matters only if that use is itself the obstacle.
    const bool aboutUse = now && now.obstacle->step.line >= obstacles::escape.line;
    if (now && now.obstacle == before && (!aboutUse || blamed_[cell.number] == now.blamed))
      continue;
    blamed_[cell.number] = now.blamed;

    const auto isOwned = [](const Obstacle* obstacle) {
      return !obstacle || obstacle->step.line > obstacles::users.line;
    };
    if (candidate.use && isOwned(now.obstacle) && (!before || !isOwned(before))) {
      table.set(cell, placeOf(cell), "one user");
      trace_.step(steps::soleUser, candidate.use->first, cell, &function_);
    }
    if (now)
      explainRefusal(candidate, table);
    else
      explainLocal(candidate, table);
  }
}

void CellFinder::explainRefusal(const Candidate& candidate, const Table& table) const {
  const auto& [obstacle, blamed, other] = candidate.refusal;
  const auto* instruction = llvm::dyn_cast_or_null<llvm::Instruction>(other);
  table.set(*candidate.cell, placeOf(*candidate.cell), obstacle->gist);
  trace_.step(obstacle->step, Quoted{blamed}, *candidate.cell,
              instruction && obstacle == &obstacles::twoTypes ? trace_.text(Quoted{instruction})
                                                              : trace_.text(other));
}

void CellFinder::explainLocal(const Candidate& candidate, const Table& table) const {
  const Cell& cell = *candidate.cell;
  table.set(cell, placeOf(cell), "local");
  const StepKind& fresh = cell.kind == CellKind::Heap ? steps::localHeapCell
                          : holdsResult(cell)         ? steps::localResultCell
                                                      : steps::localCell;
  trace_.step(cell.refusal ? steps::localAtLast : fresh, cell,
              countAccesses(cell, Effect::Assign, trace_),
              countAccesses(cell, Effect::Use, trace_));
  if (candidate.secondReturn.liveAfter)
    trace_.step(steps::unchangedAtSecondReturn, cell, nameFor(*candidate.secondReturn.liveAfter));
  else if (hasSecondReturn_)
    trace_.step(steps::notLiveAtSecondReturn, cell);
}

} // namespace passlab::local_refs
