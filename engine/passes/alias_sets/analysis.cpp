#include "engine/passes/alias_sets/analysis.h"

#include "engine/program/components.h"

namespace passlab::alias_sets {
namespace {

/// The functions that have to be solved for the first one's sake.
struct Demand {
  std::vector<const llvm::Function*> functions;
  std::vector<std::vector<Constraint>> constraints;
  /// Only the calls that wait for a summary.
  Adjacency calls;
};

/// Enters in `summaries` the callees that can have none, and does not look into those.
Demand demandOf(const llvm::Function& root, AliasMode mode, Summaries& summaries) {
  Demand demand{.functions = {&root}};
  llvm::DenseMap<const llvm::Function*, unsigned> indices{{&root, 0}};
  for (std::size_t next = 0; next < demand.functions.size(); ++next) {
    demand.constraints.push_back(constraintsOf(*demand.functions[next], mode));
    demand.calls.emplace_back();
    for (const Constraint& constraint : demand.constraints.back()) {
      if (constraint.rule != Rule::Call || !constraint.other)
        continue;
      const auto* callee = llvm::cast<llvm::Function>(constraint.other);
      if (summaries.contains(callee))
        continue;
      if (!indices.contains(callee)) {
        if (const Refusal refusal = refusalOf(*callee); refusal != Refusal::None) {
          summaries[callee] = {refusal};
          continue;
        }
        indices[callee] = demand.functions.size();
        demand.functions.push_back(callee);
      }
      demand.calls.back().push_back(indices[callee]);
    }
  }
  return demand;
}

} // namespace

const Sets& Analysis::setsOf(const llvm::Function& function) {
  if (!sets_.contains(&function))
    solveWithCallees(function);
  return *sets_.at(&function);
}

void Analysis::solveWithCallees(const llvm::Function& root) {
  if (const Refusal refusal = refusalOf(root); refusal != Refusal::None)
    summaries_[&root] = {refusal};
  const Demand demand = demandOf(root, mode_, summaries_);
  for (const Component& component : stronglyConnectedComponents(demand.calls)) {
    if (component.hasCycle)
      for (const unsigned index : component.nodes)
        summaries_[demand.functions[index]] = {Refusal::Recursive};
    for (const unsigned index : component.nodes) {
      const llvm::Function* function = demand.functions[index];
      auto [sets, summary] =
          solveAndSummarise({demand.constraints[index], summaries_, mode_}, *function);
      sets_[function] = std::make_unique<Sets>(std::move(sets));
      summaries_.try_emplace(function, std::move(summary)); // A refusal stands.
    }
  }
}

void Analysis::forget(const llvm::Function& function) {
  for (llvm::SmallVector<const llvm::Function*> stale{&function}; !stale.empty();) {
    const llvm::Function* next = stale.pop_back_val();
    sets_.erase(next);
    if (!summaries_.erase(next))
      continue;
    for (const llvm::User* user : next->users())
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user))
        if (call->getCalledOperand() == next)
          stale.push_back(call->getFunction());
  }
}

} // namespace passlab::alias_sets
