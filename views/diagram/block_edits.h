// Follows a listing from step to step, in time that depends on the edits and not on the length of
// the blocks that they touch.
#pragma once

#include "engine/trace/state.h"

#include <optional>
#include <span>

namespace passlab::views {

/// What one step does to one block.
struct BlockEdit {
  /// Only the lines that the step touches, in no order. `after` has the successors and the nesting
  /// if the step sets them.
  trace::Block before;
  trace::Block after;
  bool isRemoved = false;
};

class BlockEdits {
public:
  explicit BlockEdits(const trace::Listing& start) : start_(start) {}

  /// Takes the changes of the next step.
  std::map<trace::EntityId, BlockEdit> follow(std::span<const trace::Change> changes);

private:
  using Lines = std::unordered_map<trace::EntityId, trace::Line>;

  Lines& linesOf(trace::EntityId block);
  void setLine(trace::EntityId block, trace::EntityId line, std::optional<trace::Line> now);
  void note(const trace::Change& change);

  const trace::Listing& start_;
  /// Of the blocks that have been edited so far.
  std::unordered_map<trace::EntityId, Lines> lines_;
  // Of the present step.
  std::map<trace::EntityId, BlockEdit> edits_;
  std::set<std::pair<trace::EntityId, trace::EntityId>> touched_;
};

} // namespace passlab::views
