#include "views/diagram/block_edits.h"

#include "views/diagram/moment.h"

#include <utility>

namespace passlab::views {

std::map<EntityId, BlockEdit> BlockEdits::follow(std::span<const trace::Change> changes) {
  for (const trace::Change& change : changes)
    note(change);
  for (const auto& [block, id] : std::exchange(touched_, {}))
    if (const trace::Line* line = lookUp(linesOf(block), id))
      edits_[block].after.lines.append(*line);
  return std::exchange(edits_, {});
}

void BlockEdits::note(const trace::Change& change) {
  if (const auto* put = std::get_if<trace::PutLine>(&change)) {
    setLine(put->block, put->line.id, put->line);
  } else if (const auto* removal = std::get_if<trace::RemoveLine>(&change)) {
    setLine(removal->block, removal->line, std::nullopt);
  } else if (const auto* wiring = std::get_if<trace::SetSuccessors>(&change)) {
    edits_[wiring->block].after.successors = wiring->successors;
  } else if (const auto* nesting = std::get_if<trace::SetNesting>(&change)) {
    edits_[nesting->block].after.nesting = nesting->nesting;
  } else if (const auto* added = std::get_if<trace::AddBlock>(&change)) {
    edits_[added->block].isRemoved = false;
  } else if (const auto* removed = std::get_if<trace::RemoveBlock>(&change)) {
    for (const Lines& lines = linesOf(removed->block); !lines.empty();)
      setLine(removed->block, lines.begin()->first, std::nullopt);
    edits_[removed->block].isRemoved = true;
  }
}

void BlockEdits::setLine(EntityId block, EntityId line, std::optional<trace::Line> now) {
  Lines& lines = linesOf(block);
  if (const trace::Line* old = lookUp(lines, line); touched_.emplace(block, line).second && old)
    edits_[block].before.lines.append(*old);
  if (now)
    lines[line] = *now;
  else
    lines.erase(line);
}

BlockEdits::Lines& BlockEdits::linesOf(EntityId block) {
  const auto [known, isNew] = lines_.try_emplace(block);
  if (const trace::Block* original = isNew ? lookUp(start_.blocks, block) : nullptr)
    for (const trace::Line& line : original->lines)
      known->second[line.id] = line;
  return known->second;
}

} // namespace passlab::views
