#include "engine/passes/local_refs/rewrite.h"

#include "engine/passes/local_refs/dead_blocks.h"
#include "engine/passes/local_refs/globals.h"
#include "engine/passes/local_refs/ssa_steps.h"
#include "engine/recording/table.h"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Local.h>

namespace passlab::local_refs {
namespace {

void moveGlobal(llvm::Function& function, Cell& cell, Tracer trace) {
  auto& global = *llvm::cast<llvm::GlobalVariable>(cell.address);
  llvm::StoreInst& store = moveInto(function, global, trace);
  cell.address = store.getPointerOperand();
  cell.type = global.getValueType();
  cell.label = trace.text(store.getPointerOperand());
  trace.step(steps::moveGlobal, cell, &store, &global, &function, store.getValueOperand());
}

llvm::CallBase& withoutExceptionEdge(llvm::InvokeInst& invoke, Tracer trace) {
  const Block block = invoke.getParent();
  const Block handler = invoke.getUnwindDest();
  llvm::CallInst& call = *llvm::createCallMatchingInvoke(&invoke);
  call.takeName(&invoke);
  call.insertBefore(invoke.getIterator());
  invoke.replaceAllUsesWith(&call);
  llvm::BranchInst::Create(invoke.getNormalDest(), invoke.getIterator())
      ->setDebugLoc(invoke.getDebugLoc());
  removeInputs(block, handler, trace);
  invoke.eraseFromParent();
  trace.changed(block);
  refreshDominators(*block->getParent(), trace);
  return call;
}

/// Says whether an edge went.
bool takeOffHeap(Cell& cell, const TextOrder& order, Tracer trace) {
  llvm::SmallVector<llvm::Instruction*, 4> others;
  for (llvm::User* user : cell.address->users())
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(user))
      others.push_back(llvm::cast<llvm::Instruction>(user));
  llvm::sort(others, std::cref(order));

  bool edgeWent = false;
  for (llvm::Instruction* user : others) {
    const Block block = user->getParent();
    const Text line = trace.text(Quoted{user});
    if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user)) {
      llvm::Constant* answer =
          llvm::ConstantInt::getBool(test->getType(), !test->isTrueWhenEqual());
      user->replaceAllUsesWith(answer);
      user->eraseFromParent();
      trace.step(steps::foldNullTest, block, line, cell, answer);
      continue;
    }
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(user)) {
      user = &withoutExceptionEdge(*invoke, trace);
      edgeWent = true;
    }
    user->eraseFromParent();
    trace.step(steps::dropFree, block, line, cell);
  }

  auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(cell.address);
  if (!invoke)
    return edgeWent;
  const Block handler = invoke->getUnwindDest();
  llvm::CallBase& call = withoutExceptionEdge(*invoke, trace);
  cell.address = &call;
  cell.label = trace.text(&call);
  trace.step(steps::cannotThrow, call.getParent(), cell, handler);
  return true;
}

const StepKind& reasonFor(const Cell& cell) {
  if (!cell.type)
    return steps::rewriteUnused;
  return isEntryAlloca(*cell.address) ? steps::rewrite : steps::rewriteRestarting;
}

} // namespace

void prepareCells(llvm::Function& function, std::vector<Cell*>& cells, Tracer trace) {
  trace.chapter(steps::rewriting);
  for (Cell* cell : cells)
    if (cell->kind == CellKind::Global)
      moveGlobal(function, *cell, trace);

  std::optional<TextOrder> order;
  bool edgeWent = false;
  for (Cell* cell : cells)
    if (cell->kind == CellKind::Heap)
      edgeWent |= takeOffHeap(*cell, order ? *order : order.emplace(function), trace);
  if (edgeWent && dropUnreachableBlocks(function, steps::dropHandlers, trace))
    std::erase_if(cells, [](const Cell* cell) { return !cell->address; });
}

void showCopies(const Copies& copies, CopiesOverlay& overlay, Tracer trace) {
  if (!trace)
    return;
  const Table table(trace, "Defined in");
  for (const auto& [number, variable] : llvm::enumerate(copies.variables())) {
    const Cell& cell = *variable.cell;
    overlay.show(number);
    table.setList(variable, variable.definitions);
    trace.step(reasonFor(cell), countAccesses(cell, Effect::Assign, trace),
               countAccesses(cell, Effect::Use, trace), variable, variable.initialValue());
  }
}

} // namespace passlab::local_refs
