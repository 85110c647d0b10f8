#include "engine/passes/alias_sets/picture.h"

#include "engine/passes/alias_sets/phrases.h"

namespace passlab::alias_sets {

std::string noteOf(const Marks& marks) {
  constexpr std::size_t most = 4;
  std::vector<std::string> names = marks.names();
  // Only the arguments can be many, and they come first.
  if (names.size() > most + 1) {
    names.erase(names.begin() + 2, names.end() - 3);
    names[1] = "…";
  }
  return llvm::join(names, ", ");
}

const GraphKind setsGraph{.name = "alias-sets",
                          .title = "Alias sets",
                          .whenEmpty =
                              "Sets of pointers appear here as the alias pass builds them.",
                          .validity = trace::Validity::UntilCodeChanges};

Picture::Picture(Tracer trace) : trace_(trace), graph_(trace, setsGraph) {
  graph_.clear();
}

Picture::Box& Picture::box(SetId set) {
  while (boxes_.size() <= indexOf(set)) {
    const EntityId node = trace_.newEntity(labelOf(static_cast<SetId>(boxes_.size())));
    boxes_.push_back({.node = node, .name = Text{} << node});
    graph_.node(node, node);
  }
  return boxes_[indexOf(set)];
}

void Picture::addMember(SetId set, Pointer pointer) {
  box(set).members.push_back(pointer);
  graph_.member(box(set).node, Brief{pointer});
}

void Picture::showMarks(SetId set, const Marks& marks) {
  graph_.node(box(set).node, box(set).name, noteOf(marks));
}

void Picture::link(SetId upper, SetId lower) {
  if (llvm::is_contained(box(upper).lowers, lower))
    return;
  box(upper).lowers.push_back(lower);
  box(lower).uppers.push_back(upper);
  graph_.link(box(upper).node, box(lower).node, LinkStyle::Arrow);
}

void Picture::merge(SetId kept, SetId absorbed) {
  Box& gone = box(absorbed);
  gone.isAbsorbed = true;
  for (const Pointer member : std::exchange(gone.members, {}))
    addMember(kept, member);
  for (const SetId lower : std::exchange(gone.lowers, {})) {
    graph_.unlink(gone.node, box(lower).node, LinkStyle::Arrow);
    link(kept, lower == absorbed ? kept : lower);
  }
  for (const SetId upper : std::exchange(gone.uppers, {})) {
    if (box(upper).isAbsorbed)
      continue;
    graph_.unlink(box(upper).node, gone.node, LinkStyle::Arrow);
    std::erase(box(upper).lowers, absorbed);
    link(upper, kept);
  }
  graph_.remove(gone.node);
}

void Picture::renumber(const SetTable& sets) {
  std::erase_if(boxes_, [](const Box& box) { return box.isAbsorbed; });
  for (std::uint32_t index = 0; index < sets.size(); ++index) {
    const SetId set{index};
    box(set).name = Text{} << trace::Name{box(set).node, trace_.newEntity(labelOf(set))};
    showMarks(set, sets.marks(set));
  }
}

Text Picture::nameWithMembers(SetId set) {
  constexpr std::size_t most = 2;
  const std::vector<Pointer>& members = box(set).members;
  if (members.empty())
    return name(set);
  Text text = name(set) << " {";
  for (std::size_t index = 0; index < std::min(most, members.size()); ++index)
    text << (index == 0 ? "" : ", ") << trace_.text(Brief{members[index]});
  return text << (members.size() > most ? ", …}" : "}");
}

} // namespace passlab::alias_sets
