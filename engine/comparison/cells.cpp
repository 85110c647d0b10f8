#include "engine/comparison/transformations.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace passlab::comparison {
namespace {

trace::Text inWords(bool isPromoted) {
  return {isPromoted ? "promoted" : "not promoted"};
}

} // namespace

CellComparison::CellComparison(llvm::Function& ours, llvm::Function& theirs, const Names& names) {
  for (const auto& [original, copy] :
       llvm::zip_equal(llvm::instructions(ours), llvm::instructions(theirs)))
    if (llvm::isa<llvm::AllocaInst>(original))
      allocas_[names(&original)] = {&original, &copy, original.getParent()->isEntryBlock()};
}

Row CellComparison::rowFor(const std::string& name, const Alloca& cell,
                           const llvm::json::Object* verdict) const {
  Row row{verdictOn(!cell.ours, !cell.theirs), {name}, inWords(!cell.ours), inWords(!cell.theirs)};
  if (!cell.ours && !(verdict && *verdict->getBoolean("promoted")))
    row.ours = {"removed as dead"};
  if (row.verdict == Verdict::Ours)
    row.note = {cell.isInEntry ? "mem2reg sees a use that is no plain load or store of the cell."
                               : "mem2reg looks only at the entry block."};
  else if (cell.ours && verdict)
    row.note = {verdict->getString("reason")->str()};
  return row;
}

Section CellComparison::conclude(const llvm::json::Object& result) const {
  Section section{.name = "cells", .title = "Cells", .peer = "mem2reg", .finding = "promoted"};
  llvm::StringMap<const llvm::json::Object*> verdicts;
  for (const llvm::json::Value& cell : *result.getArray("cells"))
    verdicts[*cell.getAsObject()->getString("name")] = cell.getAsObject();
  for (const auto& [name, cell] : allocas_)
    section.add(rowFor(name, cell, verdicts.lookup(name)), !cell.ours, !cell.theirs);

  for (const llvm::json::Value& entry : *result.getArray("cells")) {
    const llvm::json::Object& cell = *entry.getAsObject();
    const llvm::StringRef kind = *cell.getString("kind");
    if (kind == "stack")
      continue;
    const bool isPromoted = *cell.getBoolean("promoted");
    section.add(
        {verdictOn(isPromoted, false),
         {cell.getString("name")->str()},
         inWords(isPromoted),
         inWords(false),
         {isPromoted ? "mem2reg looks only at allocas, and this is a " + kind.str() + " cell."
                     : cell.getString("reason")->str()}},
        isPromoted, false);
  }
  return section;
}

} // namespace passlab::comparison
