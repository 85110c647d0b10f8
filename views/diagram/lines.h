// A block's lines at one step, with those that the step took away still in their places.
#pragma once

#include "views/diagram/moment.h"

namespace passlab::views {

enum class Edit : std::uint8_t { None, Added, Changed, Removed };

struct ShownLine {
  EntityId id = EntityId::None;
  trace::TextId text = trace::TextId::Empty;
  /// Empty unless jumps are asked for.
  trace::TextId jump = trace::TextId::Empty;
  Edit edit = Edit::None;
  /// The lines that this notation folds into it. Only `linesAt` sets them.
  std::vector<EntityId> hidden;

  bool standsFor(EntityId entity) const;
};

/// Either block is null if it does not exist on that side of the step.
std::vector<ShownLine> shownLines(const trace::Block* before, const trace::Block* after,
                                  Notation notation, bool withJumps = false);

std::vector<ShownLine> linesAt(const Moment& moment, EntityId block, Notation notation,
                               bool withJumps = false);

/// The strongest role among the line and those that it stands for, or else that of its edit.
Role roleOf(const ShownLine& line, const Moment& moment);

} // namespace passlab::views
