#include "engine/comparison/analyses.h"
#include "engine/program/limits.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/IR/InstIterator.h>

namespace passlab::comparison {
namespace {

using alias_sets::Answer;
using llvm::AliasResult;

/// Pairs grow with the square of the function.
constexpr std::uint64_t mostRowsOfAVerdict = 1000;

/// BasicAA speaks of bytes, so each address comes with the size of its largest access.
std::vector<llvm::MemoryLocation> accessedLocations(const llvm::Function& function) {
  llvm::MapVector<const llvm::Value*, llvm::MemoryLocation> locations;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
      const llvm::MemoryLocation access = llvm::MemoryLocation::get(&instruction);
      llvm::LocationSize& size =
          locations.try_emplace(access.Ptr, access.Ptr, access.Size).first->second.Size;
      size = size.unionWith(access.Size);
    }
  const auto inOrder = llvm::make_second_range(locations);
  return {inOrder.begin(), inOrder.end()};
}

/// The addresses are distinct values, so ours is never "must".
Verdict verdictOn(Answer ours, AliasResult theirs) {
  if (ours != Answer::No)
    return theirs == AliasResult::MayAlias ? Verdict::Same : Verdict::Llvm;
  if (theirs == AliasResult::MayAlias)
    return Verdict::Ours;
  return theirs == AliasResult::NoAlias ? Verdict::Same : Verdict::Different;
}

const char* inWords(AliasResult::Kind answer) {
  switch (answer) {
  case AliasResult::NoAlias:
    return "no alias";
  case AliasResult::MayAlias:
    return "may alias";
  case AliasResult::PartialAlias:
    return "partial alias";
  case AliasResult::MustAlias:
    break;
  }
  return "must alias";
}

} // namespace

Section compareAliases(llvm::Function& function, const alias_sets::Sets& sets,
                       const llvm::TargetLibraryInfoImpl& library, const Names& names) {
  Section section{
      .name = "aliases", .title = "Address pairs", .peer = "BasicAA", .finding = "no alias"};
  const std::vector<llvm::MemoryLocation> locations = accessedLocations(function);
  if (locations.size() > limits::comparedAddresses) {
    section.skipped =
        std::format("not compared: {} load and store addresses exceed the limit of {}",
                    locations.size(), limits::comparedAddresses);
    return section;
  }
  PeerAnalyses peer(function, library);
  llvm::BasicAAResult basic(function.getDataLayout(), function, peer.library, peer.assumptions,
                            &peer.dominators);
  llvm::AAResults answers(peer.library);
  answers.addAAResult(basic);

  for (auto a = locations.begin(); a != locations.end(); ++a)
    for (auto b = a + 1; b != locations.end(); ++b) {
      const Answer ours = alias_sets::alias(sets, a->Ptr, b->Ptr);
      const AliasResult theirs = answers.alias(*a, *b);
      const Verdict verdict = verdictOn(ours, theirs);
      section.tally.count(verdict, ours == Answer::No, theirs == AliasResult::NoAlias);
      if (section.tally[verdict] <= mostRowsOfAVerdict)
        section.rows.push_back({verdict,
                                {names(a->Ptr) + ", " + names(b->Ptr)},
                                {std::string(nameOf(ours)) + " alias"},
                                {inWords(theirs)}});
    }
  return section;
}

} // namespace passlab::comparison
