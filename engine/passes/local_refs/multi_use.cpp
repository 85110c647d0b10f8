// 1. Count each function's call sites. That settles all but the functions with exactly one.
// 2. Such a function runs at most once if its caller does, and its site cannot be reached twice in
//    one run of the caller. So work down from `main` and from the functions that nothing calls.
// 3. Whatever that does not reach is multi-used.
//
// Spreading "multi-used" instead, as MLton does, finds the same fixed point, but has to look at the
// CFG of every caller.
#include "engine/passes/local_refs/multi_use.h"

#include "engine/passes/local_refs/second_return.h"
#include "engine/program/components.h"

#include <llvm/ADT/SetVector.h>

namespace passlab::local_refs {
namespace {

/// Step 1. A function with one site is taken for multi-used until step 2 shows otherwise.
Usage countSites(const llvm::Function& function, const AssemblyText& assembly,
                 const llvm::CallBase*& site) {
  const bool isMain = function.getName() == "main";
  Usage usage;
  bool addressTaken = false;
  for (const llvm::Use& use : function.uses()) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    const auto* constant = llvm::dyn_cast<llvm::Constant>(use.getUser());
    if (call && call->isCallee(&use)) {
      ++usage.sites;
      site = call;
    } else {
      addressTaken |=
          !constant || llvm::isa<llvm::GlobalValue>(constant) || constant->isConstantUsed();
    }
  }
  usage.caller = usage.sites == 1 ? site->getFunction() : nullptr;

  if (!function.hasLocalLinkage() && !isMain)
    usage.cause = Cause::Visible;
  else if (addressTaken)
    usage.cause = Cause::AddressTaken;
  else if (assembly.mentionsSymbol(function))
    usage.cause = Cause::NamedInAssembly;
  else if (function.hasSection() && !isMain)
    usage.cause = Cause::InSection;
  else if (usage.caller == &function)
    usage.cause = Cause::Recursive;
  else if (usage.sites == 0)
    usage.cause = isMain ? Cause::ProgramStart : Cause::Uncalled;
  else
    usage.cause = usage.sites > 1 || isMain ? Cause::ManySites : Cause::MultiUsedCaller;

  if (usage.cause == Cause::ProgramStart && !function.hasLocalLinkage())
    usage.unknownCode = findUnknownCode(*function.getParent());
  if (usage.unknownCode)
    usage.cause = Cause::Reentrant;
  return usage;
}

/// By components, because a cycle with two entries is no natural loop.
BlockMap<bool> blocksOnCycles(const llvm::Function& function) {
  Adjacency successors(function.getMaxBlockNumber());
  for (const llvm::BasicBlock& block : function)
    for (const llvm::BasicBlock* successor : llvm::successors(&block))
      successors[block.getNumber()].push_back(successor->getNumber());
  std::vector<bool> byNumber(successors.size());
  for (const Component& component : stronglyConnectedComponents(successors))
    for (const unsigned number : component.nodes)
      byNumber[number] = component.hasCycle;
  BlockMap<bool> onCycle(function);
  for (const llvm::BasicBlock& block : function)
    onCycle[&block] = byNumber[block.getNumber()];
  return onCycle;
}

} // namespace

MultiUse::MultiUse(llvm::ArrayRef<const llvm::Function*> asked, const AssemblyText& assembly) {
  llvm::DenseMap<const llvm::Function*, llvm::SmallVector<const llvm::CallBase*, 2>> soleSitesIn;
  std::vector<const llvm::Function*> pending;
  llvm::SetVector<const llvm::Function*> functions(llvm::from_range, asked);
  for (unsigned place = 0; place < functions.size(); ++place) {
    const llvm::Function* function = functions[place];
    const llvm::CallBase* site = nullptr;
    Usage& usage = usages_[function] = countSites(*function, assembly, site);
    usage.place = place;
    if (usage.runsAtMostOnce()) {
      pending.push_back(function);
    } else if (usage.cause == Cause::MultiUsedCaller) {
      soleSitesIn[usage.caller].push_back(site);
      functions.insert(usage.caller);
    }
  }

  while (!pending.empty()) {
    const llvm::Function& caller = *pending.back();
    pending.pop_back();
    if (!soleSitesIn.contains(&caller))
      continue;
    const BlockMap<bool> onCycle = blocksOnCycles(caller);
    const SecondReturns secondReturns(caller);
    for (const llvm::CallBase* site : soleSitesIn[&caller]) {
      const auto* callee = llvm::cast<llvm::Function>(site->getCalledOperand());
      Usage& usage = usages_[callee];
      if (onCycle[site->getParent()]) {
        usage.cause = Cause::InCycle;
      } else if (const llvm::CallBase* twice = secondReturns.before(*site)) {
        usage.cause = Cause::AfterSecondReturn;
        usage.returnsTwice = llvm::dyn_cast<llvm::Function>(twice->getCalledOperand());
      } else {
        usage.cause = Cause::SingleSite;
        pending.push_back(callee);
      }
    }
  }
  markDeadCycles(functions.getArrayRef());
}

/// Functions that only call each other in a ring would each give the one before as their reason.
void MultiUse::markDeadCycles(llvm::ArrayRef<const llvm::Function*> functions) {
  const auto blamesCaller = [&](const llvm::Function* function) {
    return of(*function).cause == Cause::MultiUsedCaller;
  };
  llvm::DenseMap<const llvm::Function*, const llvm::Function*> walkedFrom;
  for (const llvm::Function* start : functions) {
    const llvm::Function* function = start;
    while (blamesCaller(function) && walkedFrom.try_emplace(function, start).second)
      function = of(*function).caller;
    if (walkedFrom.lookup(function) == start)
      for (; blamesCaller(function); function = of(*function).caller)
        usages_[function].cause = Cause::Recursive;
  }
}

} // namespace passlab::local_refs
