// The sets as linked boxes.
#pragma once

#include "engine/passes/alias_sets/solver.h"
#include "engine/recording/graph.h"

#include <deque>

namespace passlab::alias_sets {

extern const GraphKind setsGraph;

/// Keeps arrows of its own, because a set has two sets below it in the middle of a cascade, while
/// the set graph holds one of them as a pending merge. A set gets its box when first mentioned.
class Picture {
public:
  /// Only while recording.
  explicit Picture(Tracer trace);
  Tracer tracer() const { return trace_; }

  void addMember(SetId set, Pointer pointer);
  void showMarks(SetId set, const Marks& marks);
  void link(SetId upper, SetId lower);
  /// Moves the members and arrows of `absorbed`. Union by size bounds how often one moves.
  void merge(SetId kept, SetId absorbed);
  /// From here on, sets go by their numbers in the table.
  void renumber(const SetTable& sets);

  /// `S2`
  Text name(SetId set) { return box(set).name; }
  /// `S2 {%x, %y, …}`
  Text nameWithMembers(SetId set);

private:
  struct Box {
    EntityId node = EntityId::None;
    Text name;
    std::vector<Pointer> members;
    /// It may still list sets that have been absorbed.
    std::vector<SetId> uppers;
    std::vector<SetId> lowers;
    bool isAbsorbed = false;
  };

  Box& box(SetId set);

  Tracer trace_;
  Graph graph_;
  std::deque<Box> boxes_;
};

/// The marks as a box shows them.
std::string noteOf(const Marks& marks);

} // namespace passlab::alias_sets
