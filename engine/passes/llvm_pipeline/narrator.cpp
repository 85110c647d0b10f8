#include "engine/passes/llvm_pipeline/narrator.h"

#include "engine/passes/dominators/dominators.h"
#include "engine/passes/llvm_pipeline/purposes.h"
#include "engine/passes/llvm_pipeline/steps.h"
#include "engine/recording/function_recorder.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace passlab::llvm_pipeline {
namespace {

llvm::hash_code hashOfQuietParts(const llvm::Function& function) {
  llvm::hash_code hash = 0;
  for (const llvm::Argument& argument : function.args())
    hash = llvm::hash_combine(hash, argument.getValueName());
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const bool isAccess = llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction);
    hash = llvm::hash_combine(hash, instruction.getValueName(),
                              instruction.getParent()->getValueName(), instruction.hasMetadata(),
                              isAccess ? llvm::getLoadStoreAlignment(&instruction).value() : 0);
  }
  return hash;
}

bool wasGiven(const llvm::Function& function, const FinishedPass& pass) {
  return pass.unit == Unit::Module ||
         llvm::any_of(pass.functions, [&](const llvm::Value* given) { return given == &function; });
}

/// The inliner empties a function that has lost its last caller, and it is erased much later.
bool isEmptiedForDeletion(const llvm::Function& function) {
  return function.use_empty() && function.isDiscardableIfUnused() && function.size() == 1 &&
         llvm::isa<llvm::UnreachableInst>(function.front().front());
}

struct Edits {
  /// Set if another function has taken over.
  llvm::Type* newType = nullptr;
  std::size_t addedBlocks = 0;
  std::size_t removedBlocks = 0;
  std::size_t added = 0;
  std::size_t removed = 0;
  std::size_t moved = 0;
  std::size_t rewritten = 0;
};

Edits editsBetween(const trace::Listing& before, const trace::Listing& after,
                   const trace::Trace& trace) {
  // A new function's parameters are new entities, even where they keep their names.
  const auto readAlike = [&](trace::TextId a, trace::TextId b) {
    return a == b ||
           trace.toString(a, trace::Notation::Llvm) == trace.toString(b, trace::Notation::Llvm);
  };
  llvm::DenseMap<EntityId, std::pair<EntityId, trace::TextId>> oldLines;
  for (const auto& [id, block] : before.blocks)
    for (const trace::Line& line : block.lines)
      oldLines[line.id] = {id, line.llvm};

  Edits edits;
  std::size_t lines = 0;
  for (const auto& [id, block] : after.blocks) {
    edits.addedBlocks += before.blocks.contains(id) ? 0 : 1;
    lines += block.lines.size();
    for (const trace::Line& line : block.lines)
      if (const auto old = oldLines.find(line.id); old == oldLines.end())
        ++edits.added;
      else if (old->second.first != id)
        ++edits.moved;
      else if (!readAlike(old->second.second, line.llvm))
        ++edits.rewritten;
  }
  edits.removedBlocks = before.blocks.size() + edits.addedBlocks - after.blocks.size();
  edits.removed = oldLines.size() + edits.added - lines;
  return edits;
}

/// "removes 1 block, adds 2 instructions and moves 3"
Text describe(Tracer trace, const Edits& edits) {
  std::vector<Text> clauses;
  std::string_view lastNoun;
  const auto clause = [&](const char* verb, std::size_t number, std::string_view noun) {
    if (number > 0)
      clauses.push_back(std::exchange(lastNoun, noun) == noun
                            ? trace.text(verb, number)
                            : trace.text(verb, Count{number, noun}));
  };
  if (edits.newType)
    clauses.push_back(trace.text("remakes the function with the type ", edits.newType));
  clause("adds ", edits.addedBlocks, "block");
  clause("removes ", edits.removedBlocks, "block");
  clause("adds ", edits.added, "instruction");
  clause("removes ", edits.removed, "instruction");
  clause("moves ", edits.moved, "instruction");
  clause("rewrites ", edits.rewritten, "instruction");
  return clauses.empty() ? trace.text("only rearranges the code") : trace.text(clauses);
}

std::string nameOf(const FinishedPass& pass) {
  return pass.isManager ? "its pass manager" : pass.name.str();
}

} // namespace

Narrator::Narrator(llvm::Function& function, Tracer trace)
    : function_(function),
      trace_(trace),
      sizes_(trace, "Size", {"After", "Blocks", "Instructions"}),
      oldBlocks_(function.size()),
      oldInstructions_(function.getInstructionCount()),
      quietParts_(hashOfQuietParts(function)) {
  // Whatever the listing still lacks is not the doing of LLVM's first pass.
  followRenaming(function);
  trace.changedAll();
  trace.recorder().listing.flush();
  sizes_.set("the start", oldBlocks_, oldInstructions_);
}

const llvm::Function* Narrator::hear(const FinishedPass& pass) {
  if (isGone_)
    return nullptr;
  llvm::Function* function = function_.get();
  if (!function || (trace_.recorder().listing.hasNews() && !wasGiven(*function, pass) &&
                    isEmptiedForDeletion(*function))) {
    showDeletion(pass);
    return nullptr;
  }
  const bool isReplaced = function != trace_.recorder().listing.function();
  trace_.recorder().listing.follow(function);
  if (isReplaced || mayHaveChanged(*function, pass))
    showChange(*function, pass, isReplaced);
  return isReplaced ? function : nullptr;
}

/// Printing the function anew is costly, and most passes leave most functions alone.
bool Narrator::mayHaveChanged(const llvm::Function& function, const FinishedPass& pass) const {
  if (trace_.recorder().listing.hasNews())
    return true;
  return !pass.isManager && wasGiven(function, pass) &&
         (pass.admitsChange || hashOfQuietParts(function) != quietParts_);
}

void Narrator::showChange(llvm::Function& function, const FinishedPass& pass, bool isReplaced) {
  ListingRecorder& listing = trace_.recorder().listing;
  const trace::Listing before = listing.shown();
  quietParts_ = hashOfQuietParts(function);
  followRenaming(function);
  listing.changedAll();
  if (!listing.flush() && !isReplaced)
    return;
  Edits edits = editsBetween(before, listing.shown(), trace_.recorder().recorder.trace());
  edits.newType = isReplaced ? function.getFunctionType() : nullptr;

  beginChapter(pass);
  dominators::showDominators(function, trace_);
  sizes_.set(trace_.text(++changes_, ". ", nameOf(pass)), function.size(),
             function.getInstructionCount());
  const llvm::Value* header = pass.header;
  const Text where = pass.unit != Unit::Loop ? Text{}
                     : header                ? trace_.text(" on the loop of ", header)
                                             : Text{" on a loop"};
  trace_.step(steps::changed, nameOf(pass), where, purposeOf(pass.name), edits);
}

void Narrator::showDeletion(const FinishedPass& pass) {
  isGone_ = true;
  trace_.recorder().listing.follow(nullptr);
  beginChapter(pass);
  trace_.step(steps::deleted, nameOf(pass));
}

void Narrator::beginChapter(const FinishedPass& pass) const {
  ChapterKind chapter = steps::onePass;
  chapter.title = nameOf(pass);
  trace_.chapter(chapter);
}

/// The listing notices by itself only that an instruction has a new name.
void Narrator::followRenaming(const llvm::Function& function) const {
  FunctionRecorder& on = trace_.recorder();
  for (const llvm::Argument& argument : function.args())
    on.entities.refresh(argument);
  for (const llvm::BasicBlock& block : function)
    on.entities.refresh(block);
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    for (const llvm::Value* operand : instruction.operand_values())
      if (llvm::isa<llvm::GlobalValue>(operand))
        on.entities.refresh(*operand);
}

void Narrator::conclude() {
  if (isGone_)
    return showGone(trace_);
  llvm::Function& function = *function_.get();
  trace_.beginResult(steps::onePass.graph);
  dominators::showDominators(function, trace_);
  if (changes_ == 0) {
    trace_.step(steps::unchanged);
    trace_.idle("no change");
    return;
  }
  const Count changes{changes_, "change"};
  trace_.step(steps::result, changes, Count{function.size(), "block"},
              Count{function.getInstructionCount(), "instruction"}, Count{oldBlocks_, "block"},
              Count{oldInstructions_, "instruction"});
  trace_.summary(changes);
}

void showGone(Tracer trace) {
  trace.beginResult();
  trace.step(steps::gone);
  trace.idle("function deleted");
}

} // namespace passlab::llvm_pipeline
