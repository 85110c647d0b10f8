// Canonical induction variables, after IndVarSimplify in LLVM 1.0.
//
//   1. Give every loop a preheader and one latch. Nothing changes the CFG after this.
//   Then for each loop, inner ones first:
//   2. Classify the phis of its header.
//   3. Stop if none is linear.
//   4. Choose a counter that is as wide as every linear phi, or insert one.
//   5. Rewrite every other linear phi as start + counter × step, and erase it.
//
//      x      = phi [5, pre], [x.next, latch]        counter = phi [0, pre], [counter.next, latch]
//      …                                        ⇒    x       = 5 + counter × 3
//      x.next = x + 3                                …
#include "engine/passes/indvars/indvars.h"

#include "engine/passes/dominators/dominators.h"
#include "engine/passes/indvars/classify.h"
#include "engine/passes/indvars/counter.h"
#include "engine/passes/indvars/rewrite.h"
#include "engine/passes/indvars/step_values.h"
#include "engine/passes/indvars/steps.h"
#include "engine/passes/loops/loops.h"

namespace passlab::indvars {
namespace {

using loops::Loop;
using loops::LoopTree;

/// A store such as `i++` before promotion: it writes a cell's old value back, changed.
const llvm::StoreInst* findUpdateInMemory(const PreparedLoop& loop) {
  for (Block block : loop.ownBlocks())
    for (const llvm::Instruction& instruction : *block) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (!store || !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(store->getPointerOperand()))
        continue;
      const llvm::Value* update = store->getValueOperand();
      if (llvm::isa<llvm::BinaryOperator, llvm::GetElementPtrInst>(update) &&
          llvm::getLoadStorePointerOperand(llvm::cast<llvm::User>(update)->getOperand(0)) ==
              store->getPointerOperand())
        return store;
    }
  return nullptr;
}

class Simplifier {
public:
  Simplifier(const LoopTree& tree, const Names* names, Result& result, Tracer trace)
      : tree_(tree),
        names_(names),
        result_(result),
        trace_(trace),
        table_(trace),
        counters_(tree.root().size - 1) {
    result_.loops.resize(counters_.size());
  }

  /// A loop comes before any whose header dominates its own. So each is classified, and spelled,
  /// while the phis that it can mention are still as the pass received them.
  void simplifyAll() {
    for (const Loop& loop : tree_.innerFirst()) {
      const std::optional<PreparedLoop> prepared = PreparedLoop::of(loop, tree_);
      if (names_)
        introduce(loop, !prepared);
      if (prepared) {
        table_.beginLoop();
        trace_.step(loop.children.empty() ? steps::visit : steps::visitOuter, loop.header,
                    [&] { return Count{llvm::range_size(loop.header->phis()), "phi"}; });
        simplify(*prepared, loop.place - 1);
      }
    }
    // When a phi turns out to equal another value, a step that seemed to vary may prove fixed.
    while (std::exchange(foundEqualValues_, false))
      for (const Loop& loop : tree_.innerFirst())
        if (const std::optional<PreparedLoop> prepared = PreparedLoop::of(loop, tree_))
          lookAgain(*prepared, loop.place - 1);
  }

  void showResult() const {
    table_.showAll();
    for (const llvm::PHINode* counter : counters_)
      if (counter)
        trace_.badge(counter, "counter");
  }

private:
  void simplify(const PreparedLoop& loop, std::size_t place) {
    Invariants invariants(loop);
    llvm::SmallVector<Variable, 4> variables = classifyPhis(loop, invariants, table_, trace_);
    if (names_)
      describe(variables, result_.loops[place]);
    llvm::erase_if(variables, [](const Variable& variable) { return !variable.step; });
    if (variables.empty()) { // Step 3
      explainStop(loop);
      return;
    }

    const Counter counter = chooseCounter(variables, loop, table_, trace_);
    llvm::erase_if(variables, [&](const Variable& each) { return each.phi == counter.phi; });
    account(counter, variables.size(), place);

    // Erasing one variable's increments may take away an invariant that the next one's step needs.
    const auto stepValues = computeSteps(variables, loop, invariants, trace_);
    Rewriter rewriter(*counter.phi, loop, table_, trace_);
    for (const auto& [variable, step] : llvm::zip_equal(variables, stepValues))
      foundEqualValues_ |= rewriter.rewrite(variable, step);
  }

  void lookAgain(const PreparedLoop& loop, std::size_t place) {
    Invariants invariants(loop);
    PhiTable unseen{Tracer()};
    for (const Variable& variable : classifyPhis(loop, invariants, unseen, Tracer()))
      if (variable.step && variable.phi != counters_[place]) {
        table_.beginLoop();
        trace_.step(steps::visitAgain, loop.header(), variable.phi);
        simplify(loop, place);
        return;
      }
  }

  void explainStop(const PreparedLoop& loop) const {
    if (!trace_)
      return;
    if (const llvm::StoreInst* store = findUpdateInMemory(loop))
      trace_.step(steps::stopInMemory, loop.header(), Quoted{store}, store->getPointerOperand());
    else
      trace_.step(loop.header()->phis().empty() ? steps::stopNoPhis : steps::stopAllUnknown,
                  loop.header());
  }

  void introduce(const Loop& loop, bool isSkipped) {
    LoopResult& described = result_.loops[loop.place - 1];
    described = {.header = (*names_)(loop.header), .skipped = isSkipped};
    for (const llvm::PHINode& phi : loop.header->phis())
      described.variables.push_back({(*names_)(&phi)});
  }

  /// A second look revises only what was unknown.
  void describe(llvm::ArrayRef<Variable> variables, LoopResult& described) const {
    llvm::StringMap<VariableResult*> unknown;
    for (VariableResult& entry : described.variables)
      if (entry.kind == Class::Unknown)
        unknown[entry.name] = &entry;
    for (const Variable& variable : variables)
      if (VariableResult* entry = unknown.lookup((*names_)(variable.phi)))
        *entry = spell(variable, *names_);
  }

  void account(const Counter& counter, std::size_t removed, std::size_t place) {
    result_.loopsWithCounter += counters_[place] ? 0 : 1;
    result_.countersInserted += counter.inserted ? 1 : 0;
    result_.variablesRemoved += removed;
    result_.changed |= counter.moved || removed > 0;
    if (std::exchange(counters_[place], counter.phi) != counter.phi && names_) {
      result_.loops[place].counter = (*names_)(counter.phi);
      result_.loops[place].inserted = counter.inserted;
    }
  }

  const LoopTree& tree_;
  const Names* names_;
  Result& result_;
  Tracer trace_;
  PhiTable table_;
  /// In the order of the result's loops; null for a loop without one.
  std::vector<llvm::PHINode*> counters_;
  bool foundEqualValues_ = false;
};

std::size_t declineIrreducibleRegions(const FlowGraph& cfg, const LoopTree& tree, Tracer trace) {
  const std::vector<loops::IrreducibleRegion> regions = loops::findIrreducibleRegions(cfg, tree);
  for (const loops::IrreducibleRegion& region : regions)
    trace.step(steps::skipIrreducible, region.blocks.front(), region.entries);
  return regions.size();
}

void conclude(const Result& result, Tracer trace) {
  const Count counted{result.loopsWithCounter, "loop"};
  const Count removed{result.variablesRemoved, "phi"};
  if (removed.number > 0) {
    trace.step(steps::result, counted, Count{result.countersInserted, "counter"}, removed);
    trace.summary(removed, " replaced");
  } else if (counted.number > 0) {
    trace.step(steps::nothingToReplace, counted);
    trace.summary(Count{counted.number, "counter"});
  } else if (!result.loops.empty()) {
    trace.step(steps::nothingLinear);
    trace.idle("no linear phi");
  } else {
    trace.step(steps::noLoops);
    trace.idle(result.irreducibleRegions > 0 ? "irreducible" : "no loops");
  }
}

} // namespace

Result rewriteToCounters(llvm::Function& function, const Names* names, Tracer trace) {
  Result result;
  const FlowGraph cfg(function);
  std::optional<LoopTree> tree(loops::findLoops(cfg));

  trace.chapter(steps::preparing);
  loops::showLoops(function, trace);
  if (trace || names)
    result.irreducibleRegions = declineIrreducibleRegions(cfg, *tree, trace);
  if (prepareLoops(*tree, trace)) { // Step 1
    result.changed = true;
    tree.emplace(loops::findLoops(FlowGraph(function)));
    loops::showLoops(function, trace);
  }
  dominators::showDominators(function, trace);

  trace.chapter(steps::rewriting);
  Simplifier simplifier(*tree, names, result, trace);
  simplifier.simplifyAll();

  trace.beginResult(loops::treeGraph.name);
  simplifier.showResult();
  conclude(result, trace);
  return result;
}

} // namespace passlab::indvars
