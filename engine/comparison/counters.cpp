#include "engine/comparison/transformations.h"

#include <llvm/IR/Instructions.h>

namespace passlab::comparison {

CounterComparison::CounterComparison(llvm::Function& ours, llvm::Function& theirs,
                                     const Names& names) {
  const llvm::DominatorTree dominators(ours);
  const llvm::LoopInfo loops(dominators);
  for (const auto& [original, copy] : llvm::zip_equal(ours, theirs))
    if (loops.isLoopHeader(&original))
      headers_[names(&original)] = {remember(original), remember(copy)};
}

CounterComparison::Header CounterComparison::remember(llvm::BasicBlock& block) {
  Header header{&block};
  for (llvm::PHINode& phi : block.phis())
    header.phis.emplace_back(&phi);
  return header;
}

std::size_t CounterComparison::phisLeft(const Header& header) {
  return header.block ? llvm::range_size(llvm::cast<llvm::BasicBlock>(header.block)->phis()) : 0;
}

/// "2 phis, 1 new"
std::string CounterComparison::describe(const Header& header) {
  const std::size_t kept = llvm::count_if(header.phis, [&](const llvm::Value* phi) {
    return phi && llvm::cast<llvm::PHINode>(phi)->getParent() == header.block;
  });
  const std::size_t left = phisLeft(header);
  return counted(left, "phi") + (left > kept ? ", " + std::to_string(left - kept) + " new" : "");
}

Section CounterComparison::conclude(const llvm::json::Object& result) const {
  Section section{.name = "counters",
                  .title = "Counters",
                  .peer = "indvars",
                  .finding = "left with fewer phis",
                  .skipped = skipped_};
  for (const llvm::json::Value& entry : *result.getArray("loops")) {
    const llvm::json::Object& loop = *entry.getAsObject();
    const auto found = headers_.find(std::string_view(*loop.getString("header")));
    if (found == headers_.end())
      continue;
    const auto& [ours, theirs] = found->second;
    Row row{verdictOn(phisLeft(ours) <= phisLeft(theirs), phisLeft(theirs) <= phisLeft(ours)),
            {found->first},
            {describe(ours)},
            {describe(theirs)},
            {"The header had " + counted(ours.phis.size(), "phi") + ". "}};
    if (row.verdict == Verdict::Same && row.ours != row.llvm)
      row.verdict = Verdict::Different;
    if (const std::optional<llvm::StringRef> counter = loop.getString("counter"); !counter)
      row.note << "Ours gives it no counter.";
    else if (*loop.getBoolean("inserted"))
      row.note << "Ours inserts a counter from 0.";
    else
      row.note << "Ours counts with " << *counter << ".";
    section.add(std::move(row), phisLeft(ours) < ours.phis.size(),
                phisLeft(theirs) < theirs.phis.size());
  }
  return section;
}

} // namespace passlab::comparison
