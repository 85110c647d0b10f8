#include "views/diagram/lines.h"

#include <algorithm>

namespace passlab::views {
namespace {

/// A hidden line is part of the next line that uses it. A hidden store is part of the line before,
/// if that computes its value. Any other is part of none.
void attachHidden(std::vector<ShownLine>& lines, const trace::Block& block,
                  const trace::Trace& trace) {
  std::unordered_map<EntityId, std::vector<EntityId>> unused;
  auto next = lines.begin();
  ShownLine* previous = nullptr;
  for (const trace::Line& line : block.lines) {
    std::vector<EntityId> parts;
    bool usesPrevious = false;
    for (const trace::Mention& mention : trace[line.llvm].mentions) {
      usesPrevious |= previous && previous->id == mention.name.entity;
      if (const auto used =
              unused.empty() ? decltype(unused)::node_type() : unused.extract(mention.name.entity))
        parts.insert(parts.end(), used.mapped().begin(), used.mapped().end());
    }
    next = std::find_if(next, lines.end(),
                        [](const ShownLine& shown) { return shown.edit != Edit::Removed; });
    if (next != lines.end() && next->id == line.id) {
      previous = &*next++;
      previous->hidden = std::move(parts);
      continue;
    }
    parts.push_back(line.id);
    if (usesPrevious && trace[line.id].kind == trace::EntityKind::Other)
      previous->hidden.insert(previous->hidden.end(), parts.begin(), parts.end());
    else
      unused[line.id] = std::move(parts);
  }
}

} // namespace

bool ShownLine::standsFor(EntityId entity) const {
  return id == entity || std::ranges::find(hidden, entity) != hidden.end();
}

std::vector<ShownLine> shownLines(const trace::Block* before, const trace::Block* after,
                                  Notation notation, bool withJumps) {
  static const trace::Block nothing;
  const trace::GapVector<trace::Line>& old = (before ? *before : nothing).lines;
  const trace::GapVector<trace::Line>& now = (after ? *after : nothing).lines;
  const bool isTextbook = notation == Notation::Textbook;
  const auto shown = [&](const trace::Line& line, Edit edit) {
    return ShownLine{line.id, isTextbook ? line.textbook : line.llvm,
                     isTextbook && withJumps ? line.jump : trace::TextId::Empty, edit};
  };
  const auto isBlank = [](const ShownLine& line) {
    return line.text == trace::TextId::Empty && line.jump == trace::TextId::Empty;
  };

  std::vector<ShownLine> lines;
  const auto add = [&](ShownLine line) {
    if (!isBlank(line))
      lines.push_back(std::move(line));
  };
  if (before == after || old == now) {
    lines.reserve(now.size());
    for (const trace::Line& line : now)
      add(shown(line, Edit::None));
    return lines;
  }

  std::unordered_map<EntityId, std::size_t> oldPlaces;
  for (std::size_t place = 0; place < old.size(); ++place)
    oldPlaces[old[place].id] = place;
  std::vector<bool> stays(old.size());
  for (const trace::Line& line : now)
    if (const std::size_t* place = lookUp(oldPlaces, line.id))
      stays[*place] = !isBlank(shown(line, Edit::None));

  std::size_t reached = 0;
  const auto addRemovedBefore = [&](std::size_t end) {
    for (; reached < end || (reached < old.size() && !stays[reached]); ++reached)
      if (!stays[reached])
        add(shown(old[reached], Edit::Removed));
  };
  for (const trace::Line& line : now) {
    const std::size_t* place = lookUp(oldPlaces, line.id);
    addRemovedBefore(place ? *place : 0);
    ShownLine next = shown(line, Edit::Added);
    if (const ShownLine was = place ? shown(old[*place], Edit::None) : ShownLine{}; !isBlank(was))
      next.edit = was.text == next.text && was.jump == next.jump ? Edit::None : Edit::Changed;
    add(std::move(next));
    if (place && *place == reached)
      ++reached;
  }
  addRemovedBefore(old.size());
  return lines;
}

std::vector<ShownLine> linesAt(const Moment& moment, EntityId block, Notation notation,
                               bool withJumps) {
  const trace::Block* now = moment.blockAfter(block);
  std::vector<ShownLine> lines = shownLines(moment.blockBefore(block), now, notation, withJumps);
  if (now && notation == Notation::Textbook)
    attachHidden(lines, *now, moment.trace());
  return lines;
}

Role roleOf(const ShownLine& line, const Moment& moment) {
  if (line.edit == Edit::Removed)
    return Role::Removed;
  // A line that is still here is not the one that the step took away.
  const auto living = [&](EntityId id) {
    return moment.roleOf(id) == Role::Removed ? Role::Plain : moment.roleOf(id);
  };
  Role role = living(line.id);
  for (const EntityId hidden : line.hidden)
    role = std::max(role, living(hidden));
  return role == Role::Plain && line.edit != Edit::None ? Role::Added : role;
}

} // namespace passlab::views
