// Local refs: memory cells that are only created, read and written become SSA values. After MLton's
// LocalRef, Multi, Restore and Shrink.
//
//   1. Drop unreachable blocks.                                  dead_blocks
//   2. Find the functions that run at most once.                 multi_use, unknown_code
//   3. Find the users of each global.                            globals, symbol_references
//   4. Find the cells whose address does not escape,             cell_finder, escape, heap
//   5. and that no second return sees changed.                   second_return
//   6. Move such globals into their functions.                   globals
//   7. Read stores as assignments and loads as uses.             rewrite, copies
//   8. Restore SSA.                                              liveness, phis, rename
//   9. Shrink.                                                   shrink
//  10. Repeat until nothing more is promoted.                    promoter, and `run` below
//
//     x ← cell i32
//     *x ← 1                         if c
//     if c                  →          (nothing)
//       *x ← 2                       x₀ ← φ(1, 2)
//     return *x                      return x₀
#include "engine/passes/local_refs/pass.h"

#include "engine/passes/local_refs/call_graph.h"
#include "engine/passes/local_refs/promoter.h"

namespace passlab::local_refs {
namespace {

/// Keeps each global's verdict up to date as the rounds go by.
class GlobalVerdicts {
public:
  /// A global that has moved is no longer among the facts, and keeps its last users.
  void update(const GlobalUsers& users) {
    for (llvm::GlobalVariable* global : users.globals())
      verdicts_[global] = {global, users.of(*global)};
  }

  std::vector<GlobalVerdict> conclude(const std::deque<Promoter>& promoters) const {
    llvm::DenseMap<std::pair<const llvm::Value*, const llvm::Function*>, const Obstacle*> refusals;
    for (const Promoter& promoter : promoters)
      for (const Cell& cell : promoter.cells())
        if (cell.kind == CellKind::Global && !cell.promoted)
          refusals[{cell.address, &promoter.function()}] = cell.refusal.obstacle;

    std::vector<GlobalVerdict> all;
    for (auto [global, verdict] : verdicts_) {
      verdict.moved = global->isDeclaration();
      if (!verdict.moved && !verdict.users.functions.empty())
        verdict.obstacle = refusals.lookup({global, verdict.users.functions.front()});
      else if (!verdict.moved)
        verdict.obstacle = verdict.users.holder ? &obstacles::named : verdict.users.obstacle;
      all.push_back(std::move(verdict));
    }
    return all;
  }

  /// This comes last, since unnamed functions and globals go by numbers that it would shift.
  void eraseMoved() const {
    for (llvm::GlobalVariable* global : verdicts_.keys())
      if (global->isDeclaration()) {
        global->removeDeadConstantUsers();
        global->eraseFromParent();
      }
  }

private:
  llvm::MapVector<llvm::GlobalVariable*, GlobalVerdict> verdicts_;
};

/// How often a function runs matters only if it owns a global, but steps and results tell of all.
ModuleFacts findFacts(const PassContext& context, const SymbolReferences& references) {
  GlobalUsers users(context.module, references);
  const bool isShown = !context.tracers.empty() || context.report.isWanted();
  return {isShown ? MultiUse(definitionsIn(context.module), references.assembly)
                  : MultiUse(users.owners(), references.assembly),
          std::move(users)};
}

void run(PassContext& context) {
  const HeapLibrary heap(context.module);
  std::deque<Promoter> promoters;
  for (llvm::Function* function : context.functions)
    promoters.emplace_back(*function, heap, context);

  // A change in one function can free a global for another: by removing a use of it, a call, or
  // the initialiser that named it.
  const SymbolReferences references(context.module);
  GlobalVerdicts verdicts;
  std::optional<ModuleFacts> facts;
  for (bool changed = true; std::exchange(changed, false);) {
    facts = findFacts(context, references);
    verdicts.update(facts->users);
    for (Promoter& promoter : promoters)
      changed |= promoter.run(*facts);
  }

  for (Promoter& promoter : promoters)
    promoter.finish(*facts, context.report);
  context.report.addForModule(
      ModuleResult{context.functions, facts->multiUse, verdicts.conclude(promoters)});
  verdicts.eraseMoved();
}

std::string_view variant(const Options& options) {
  return options.ssa == SsaForm::Pruned ? "pruned SSA" : "minimal SSA";
}

} // namespace

const PassDescription pass{.name = "local-refs",
                           .title = "Local refs",
                           .question = "How do variables in memory become SSA values?",
                           .about =
#include "engine/passes/local_refs/about.md.inc"
                               ,
                           .diagram = &callGraph,
                           .transforms = true,
                           .variant = variant,
                           .run = run,
                           .whyNot = whyNot,
                           .mark = mark};

} // namespace passlab::local_refs
