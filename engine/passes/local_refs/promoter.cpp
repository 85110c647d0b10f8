#include "engine/passes/local_refs/promoter.h"

#include "engine/passes/local_refs/call_graph.h"
#include "engine/passes/local_refs/dead_blocks.h"
#include "engine/passes/local_refs/rename.h"
#include "engine/passes/local_refs/rewrite.h"
#include "engine/passes/local_refs/shrink.h"
#include "engine/passes/local_refs/steps.h"

namespace passlab::local_refs {

Promoter::Promoter(llvm::Function& function, const HeapLibrary& heap, const PassContext& context)
    : function_(function),
      form_(context.options.ssa),
      trace_(context.tracer(function)),
      result_(context.report.wants(function)
                  ? std::make_unique<Result>(function, context.report.namesOf(function))
                  : nullptr),
      finder_(function, heap, result_.get(), trace_) {
  trace_.chapter(steps::dropping);
  droppedBlocks_ = dropUnreachableBlocks(function, steps::dropUnreachable, trace_);
}

// Promoting a cell that held another's address exposes that other. Following such a chain looks at
// the exposed cells alone, and the whole function is shrunk and searched only at the chain's end.
bool Promoter::run(const ModuleFacts& facts) {
  const bool isFirst = !std::exchange(started_, true);
  if (isFirst)
    showCallGraph(function_, facts.multiUse, trace_);
  std::vector<Cell*> local = isFirst ? finder_.searchAll(facts) : finder_.searchGlobals(facts);
  if (local.empty() && !(isFirst && droppedBlocks_))
    return false;
  do {
    while (!local.empty())
      local = finder_.searchAmong(promote(std::move(local)));
    shrink(function_, trace_);
    isEdited_ = true;
    local = finder_.searchAgain();
  } while (!local.empty());
  return true;
}

/// Returns the pointers that the cells held.
std::vector<llvm::Value*> Promoter::promote(std::vector<Cell*> cells) {
  prepareCells(function_, cells, trace_);
  for (Cell* cell : cells)
    cell->promoted = true;

  const FlowGraph cfg(function_);
  const Copies copies(cfg, cells);
  CopiesOverlay overlay(cfg, copies, trace_);
  showCopies(copies, overlay, trace_);

  const dominators::DominatorTree tree = dominators::findDominators(cfg);
  dominators::showDominators(function_, trace_);
  const dominators::Frontiers frontiers = dominators::findFrontiers(cfg, tree);
  // Liveness matters only where a φ is in question. A recording shows it for all the same.
  const auto matters = [&](const Variable& variable) {
    return trace_ || hasFrontier(variable, frontiers);
  };
  std::optional<Liveness> liveness;
  if (form_ == SsaForm::Pruned && llvm::any_of(copies.variables(), matters))
    liveness = findLiveness(cfg, tree, copies, matters, trace_);
  const Phis phis =
      placePhis(cfg, frontiers, copies, liveness ? &*liveness : nullptr, overlay, trace_);
  if (result_)
    for (const Block block : cfg.blocks())
      for (const Phi& phi : phis[block])
        result_->notePhi(*block, *cells[phi.variable]);
  return rename(cfg, tree, copies, phis, overlay, !std::exchange(isEdited_, true), trace_);
}

void Promoter::finish(const ModuleFacts& facts, Report& report) {
  if (!result_ && !trace_)
    return;
  llvm::SmallPtrSet<const llvm::Value*, 8> usedGlobals;
  for (const GlobalUsers::Use& use : facts.users.usedBy(function_))
    usedGlobals.insert(use.global);
  std::vector<const Cell*> kept;
  for (const Cell& cell : cells()) {
    if (cell.promoted)
      continue;
    if (cell.address && (cell.kind != CellKind::Global || usedGlobals.contains(cell.address)))
      kept.push_back(&cell);
    else if (result_)
      result_->noteDead(cell);
  }
  if (trace_)
    showResult(kept, facts.multiUse);
  if (result_)
    report.add(function_, *result_);
}

void Promoter::showResult(const std::vector<const Cell*>& kept, const MultiUse& multiUse) const {
  // The calls matter only to a global.
  const bool hasGlobal =
      llvm::any_of(cells(), [](const Cell& cell) { return cell.kind == CellKind::Global; });
  trace_.beginResult((hasGlobal ? callGraph : dominators::treeGraph).name);
  dominators::showDominators(function_, trace_);
  showCallGraph(function_, multiUse, trace_);
  const Table table(trace_, "Cells", {"Cell", "Result"});
  const Facts reasons(trace_, "Stays in memory", trace::Validity::UntilCodeChanges);
  for (const Cell* cell : kept) {
    table.set(*cell, cell->refusal.obstacle->gist);
    reasons.set(&*cell->address, cell->refusal.obstacle->gist);
  }
  std::size_t promoted = 0;
  for (const Cell& cell : cells())
    if (cell.promoted) {
      table.set(cell, "promoted");
      ++promoted;
    }
  std::size_t phis = 0;
  for (const llvm::BasicBlock& block : function_)
    phis += llvm::range_size(block.phis());

  if (promoted == 0 && kept.empty()) {
    trace_.step(steps::noCells, &function_);
    if (droppedBlocks_)
      trace_.summary("dead blocks dropped");
    else
      trace_.idle("no local refs");
    return;
  }
  const auto withReason = [&](const Cell* cell) {
    return trace_.text(*cell, " (", cell->refusal.obstacle->gist, ")");
  };
  if (kept.empty())
    trace_.step(steps::allPromoted, Count{promoted, "cell"}, Count{phis, "φ-function"});
  else if (promoted > 0)
    trace_.step(steps::somePromoted, Count{promoted, "cell"}, llvm::map_range(kept, withReason));
  else
    trace_.step(steps::nonePromoted, llvm::map_range(kept, withReason));
  trace_.summary(promoted, " of ", promoted + kept.size(), " promoted");
}

} // namespace passlab::local_refs
