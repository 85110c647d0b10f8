#include "engine/passes/ranges/ranges.h"

#include "engine/comparison/analyses.h"
#include "engine/passes/ranges/spelling.h"

namespace passlab::comparison {

Verdict RangePair::verdict() const {
  if (ours == theirs)
    return Verdict::Same;
  if (ours.isSizeStrictlySmallerThan(theirs))
    return Verdict::Ours;
  return theirs.isSizeStrictlySmallerThan(ours) ? Verdict::Llvm : Verdict::Different;
}

std::vector<RangePair> pairRanges(llvm::Function& function, PeerAnalyses& peer) {
  ranges::Ranges ours(function);
  std::vector<RangePair> pairs;
  for (llvm::Value* value : ranges::integersOf(function)) {
    // Every integer is asked in the pass's order, since the budget of work is shared.
    llvm::ConstantRange range = *ours.get(value);
    auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (!instruction || !peer.dominators.isReachableFromEntry(instruction->getParent()))
      continue;
    const llvm::SCEV* expression = peer.evolution.getSCEV(instruction);
    pairs.push_back({instruction, std::move(range),
                     peer.evolution.getSignedRange(expression)
                         .intersectWith(peer.evolution.getUnsignedRange(expression))});
  }
  return pairs;
}

Section compareRanges(llvm::Function& function, const llvm::TargetLibraryInfoImpl& library,
                      const Names& names) {
  Section section{.name = "ranges",
                  .title = "Ranges",
                  .peer = "ScalarEvolution",
                  .finding = "bounded",
                  .skipped = obstacleToEvolution(function)};
  if (!section.skipped.empty())
    return section;
  PeerAnalyses peer(function, library);
  for (const RangePair& pair : pairRanges(function, peer)) {
    const auto& [value, ours, theirs] = pair;
    Row row{pair.verdict(), {names(value)}, {ranges::inBrief(ours)}, {ranges::inBrief(theirs)}};
    if (!ours.contains(theirs) && !theirs.contains(ours))
      row.note = {"Each rules out some values that the other allows."};
    if (!ours.isEmptySet() && !theirs.isEmptySet() && ours.inverse().contains(theirs)) {
      row.verdict = Verdict::Different;
      row.note = {"They share no value. Both can hold only if no run gives it a defined one."};
    }
    section.add(std::move(row), !ours.isFullSet(), !theirs.isFullSet());
  }
  return section;
}

} // namespace passlab::comparison
