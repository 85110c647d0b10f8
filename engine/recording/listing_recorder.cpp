#include "engine/recording/listing_recorder.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace passlab {

using trace::EntityId;

ListingRecorder::ListingRecorder(llvm::Function& function, trace::Recorder& recorder,
                                 Entities& entities, Speller& speller)
    : function_(&function), recorder_(recorder), entities_(entities), speller_(speller) {
  entities.observe(*this);
  changedAll();
}

void ListingRecorder::changed(const llvm::Instruction& instruction) {
  touch(instruction);
  if (entities_.of(instruction) != entities_.refresh(instruction))
    replaced(const_cast<llvm::Instruction&>(instruction));
}

void ListingRecorder::changed(const llvm::BasicBlock& block) {
  schedule(block).isPartial = true;
  for (const llvm::Instruction& instruction : block)
    changed(instruction);
}

void ListingRecorder::changedAll() {
  if (!function_)
    return;
  checkOrder_ = true;
  for (const llvm::BasicBlock& block : *function_)
    changed(block);
}

void ListingRecorder::erased(const llvm::Value* value, EntityId id) {
  stale_.erase(value);
  scheduled_.erase(value);
  if (shown_.listing.blocks.contains(id)) {
    erasedBlocks_.push_back(id);
    for (const trace::Line& line : shown_.listing.blocks.at(id).lines)
      if (homes_.lookup(line.id) == value)
        homes_.erase(line.id);
  } else if (const llvm::BasicBlock* home = homes_.lookup(id)) {
    schedule(*home).erased.push_back(id);
  }
}

void ListingRecorder::replaced(llvm::Value& value) {
  const auto note = [&](const llvm::Instruction& user) {
    if (user.getParent() && user.getFunction() == function_)
      touch(user);
  };
  for (const llvm::User* user : value.users())
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user))
      note(*instruction);
  // A phi names its predecessors without using them.
  if (auto* block = llvm::dyn_cast<llvm::BasicBlock>(&value))
    for (const llvm::BasicBlock* successor : llvm::successors(block))
      llvm::for_each(successor->phis(), note);
}

bool ListingRecorder::flush() {
  if (!function_)
    return false;
  const std::size_t before = recorder_.trace().changes.size();
  if (std::exchange(checkOrder_, false)) {
    removeMisplacedBlocks();
    removeDepartedBlocks();
  }
  for (; !pending_.empty(); pending_.pop_front()) {
    const auto* block = llvm::cast_or_null<llvm::BasicBlock>(pending_.front());
    const auto scheduled = scheduled_.find(block);
    if (scheduled == scheduled_.end())
      continue;
    const Edits edits = std::move(scheduled->second);
    scheduled_.erase(scheduled);
    if (block->getParent() != function_)
      continue;
    const EntityId id = ensureListed(*block);
    if (edits.isPartial || !updateInPlace(*block, id, edits))
      updateLines(*block, id);
    updateSuccessors(*block, id);
  }
  for (const EntityId block : erasedBlocks_)
    record(trace::RemoveBlock{block});
  edgesChanged_ |= !erasedBlocks_.empty();
  if (loopsMayDiffer_ || erasedBlocks_.size() != mergedBlocks_)
    updateNesting();

  const bool anyChange = recorder_.trace().changes.size() > before;
  if (anyChange)
    recorder_.expire(edgesChanged_);
  erasedBlocks_.clear();
  mergedBlocks_ = 0;
  edgesChanged_ = loopsMayDiffer_ = false;
  return anyChange;
}

void ListingRecorder::record(trace::Change change) {
  shown_.apply(change);
  recorder_.record(std::move(change));
}

ListingRecorder::Edits& ListingRecorder::schedule(const llvm::BasicBlock& block) {
  const auto [scheduled, isNew] = scheduled_.try_emplace(&block);
  if (isNew)
    pending_.emplace_back(const_cast<llvm::BasicBlock*>(&block));
  return scheduled->second;
}

void ListingRecorder::touch(const llvm::Instruction& instruction) {
  stale_.insert(&instruction);
  if (Edits& edits = schedule(*instruction.getParent()); !edits.isPartial)
    edits.touched.emplace_back(const_cast<llvm::Instruction*>(&instruction));
}

EntityId ListingRecorder::ensureListed(const llvm::BasicBlock& block) {
  const EntityId id = entities_.of(block);
  if (shown_.listing.blocks.contains(id))
    return id;
  const llvm::BasicBlock* previous = block.getPrevNode();
  while (previous && !shown_.listing.blocks.contains(entities_.of(*previous)))
    previous = previous->getPrevNode();
  record(trace::AddBlock{id, previous ? entities_.of(*previous) : EntityId::None});
  edgesChanged_ = loopsMayDiffer_ = true;
  return id;
}

/// Takes out the blocks that have moved in the text. They are then listed afresh.
void ListingRecorder::removeMisplacedBlocks() {
  llvm::DenseMap<EntityId, std::size_t> places;
  for (const auto& [place, id] : llvm::enumerate(shown_.listing.order))
    places[id] = place;
  std::size_t reached = 0;
  for (const llvm::BasicBlock& block : *function_) {
    const auto place = places.find(entities_.of(block));
    if (place != places.end() && place->second < reached) {
      for (const trace::Line& line : shown_.listing.blocks.at(place->first).lines)
        homes_.erase(line.id);
      record(trace::RemoveBlock{place->first});
    } else if (place != places.end()) {
      reached = place->second;
    }
  }
}

/// Those that live on in another function, or as another entity.
void ListingRecorder::removeDepartedBlocks() {
  llvm::DenseSet<EntityId> accounted(llvm::from_range, erasedBlocks_);
  for (const llvm::BasicBlock& block : *function_)
    accounted.insert(entities_.of(block));
  for (const EntityId id : shown_.listing.order)
    if (!accounted.contains(id)) {
      erasedBlocks_.push_back(id);
      for (const trace::Line& line : shown_.listing.blocks.at(id).lines)
        homes_.erase(line.id);
    }
}

/// Most steps only erase or reword a line or two, which needs no walk over a long block. Says
/// whether that was all.
bool ListingRecorder::updateInPlace(const llvm::BasicBlock& block, EntityId id,
                                    const Edits& edits) {
  for (const EntityId line : edits.erased)
    if (homes_.lookup(line) == &block) {
      record(trace::RemoveLine{id, line});
      homes_.erase(line);
    }
  for (const llvm::Value* value : edits.touched) {
    const auto* instruction = llvm::cast_or_null<llvm::Instruction>(value);
    if (instruction && (instruction->getParent() != &block || !reprint(*instruction, id)))
      return false;
  }
  // A branch and the comparison before it may share a textbook line.
  if (block.empty() || !llvm::isa<llvm::BranchInst>(block.back()))
    return true;
  const llvm::Instruction* beforeBranch = block.back().getPrevNode();
  return (!beforeBranch || reprint(*beforeBranch, id)) && reprint(block.back(), id);
}

/// Fails unless it is listed just after the instruction that precedes it.
bool ListingRecorder::reprint(const llvm::Instruction& instruction, EntityId block) {
  const trace::Block& shown = shown_.listing.blocks.at(block);
  const std::size_t place = shown.placeOf(entities_.of(instruction));
  const llvm::Instruction* previous = instruction.getPrevNode();
  const EntityId after = previous ? entities_.of(*previous) : EntityId::None;
  if (place == shown.lines.size() ||
      (place == 0 ? EntityId::None : shown.lines[place - 1].id) != after)
    return false;
  stale_.erase(&instruction);
  if (const trace::Line now = print(instruction); now != shown.lines[place])
    record(trace::PutLine{block, after, now});
  return true;
}

void ListingRecorder::updateLines(const llvm::BasicBlock& block, EntityId id) {
  const trace::GapVector<trace::Line>& lines = shown_.listing.blocks[id].lines;
  llvm::SmallVector<EntityId, 32> wanted;
  for (const llvm::Instruction& instruction : block)
    wanted.push_back(entities_.of(instruction));
  const llvm::SmallDenseSet<EntityId, 32> staying(wanted.begin(), wanted.end());
  for (std::size_t index = lines.size(); index-- > 0;) {
    const EntityId line = lines[index].id;
    if (staying.contains(line))
      continue;
    record(trace::RemoveLine{id, line});
    if (homes_.lookup(line) == &block)
      homes_.erase(line);
  }

  for (const auto& [index, instruction, line] : llvm::enumerate(block, wanted)) {
    const bool inPlace = index < lines.size() && lines[index].id == line;
    const bool nearBranch = index + 2 >= wanted.size() && llvm::isa<llvm::BranchInst>(block.back());
    if (!stale_.erase(&instruction) && inPlace && !nearBranch)
      continue;
    if (const llvm::BasicBlock* home = std::exchange(homes_[line], &block); home && !inPlace) {
      if (home == &block)
        record(trace::RemoveLine{id, line});
      else
        schedule(*home).isPartial = true;
    }
    if (const trace::Line now = print(instruction); !inPlace || now != lines[index])
      record(trace::PutLine{id, index == 0 ? EntityId::None : wanted[index - 1], now});
  }
}

void ListingRecorder::updateSuccessors(const llvm::BasicBlock& block, EntityId id) {
  std::vector<trace::Successor> now;
  for (const auto& [index, target] : llvm::enumerate(llvm::successors(&block))) {
    now.push_back(
        {entities_.of(*target), recorder_.intern({edgeLabel(*block.getTerminator(), index)})});
    if (!shown_.listing.blocks.contains(now.back().block))
      schedule(*target).isPartial = true;
  }
  const std::vector<trace::Successor>& before = shown_.listing.blocks.at(id).successors;
  if (now == before)
    return;
  const bool isMerge = before.size() == 1 && llvm::is_contained(erasedBlocks_, before[0].block) &&
                       shown_.listing.blocks.at(before[0].block).successors == now &&
                       shown_.listing.blocks.at(before[0].block).nesting ==
                           trace::Nesting{shown_.listing.blocks.at(id).nesting.innermost};
  mergedBlocks_ += isMerge ? 1 : 0;
  loopsMayDiffer_ |= !isMerge;
  edgesChanged_ = true;
  record(trace::SetSuccessors{id, std::move(now)});
}

/// The regions that diagrams are laid out by. They are no step of any pass, so LLVM finds them.
void ListingRecorder::updateNesting() {
  const llvm::DominatorTree dominators(*function_);
  const llvm::LoopInfo loops(dominators);
  const auto headerOf = [&](const llvm::Loop* loop) {
    return loop ? entities_.of(*loop->getHeader()) : EntityId::None;
  };
  for (const llvm::BasicBlock& block : *function_) {
    const llvm::Loop* loop = loops.getLoopFor(&block);
    trace::Nesting nesting{headerOf(loop)};
    if (loop && loop->getHeader() == &block)
      nesting.outer = headerOf(loop->getParentLoop());
    const EntityId id = ensureListed(block);
    if (shown_.listing.blocks.at(id).nesting != nesting)
      record(trace::SetNesting{id, nesting});
  }
}

trace::Line ListingRecorder::print(const llvm::Instruction& instruction) {
  return {entities_.of(instruction), recorder_.intern(llvmNotation(instruction, speller_)),
          recorder_.intern(textbookNotation(instruction, speller_)),
          recorder_.intern(textbookJump(instruction, speller_))};
}

} // namespace passlab
