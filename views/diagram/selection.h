// The block or value that the user has picked, and what is known of it at one moment.
#pragma once

#include "views/diagram/moment.h"

namespace passlab::views {

/// How an entity stands to the selected one.
enum class Relation : std::uint8_t { Unrelated, Fact, Descendant, Selected };

struct Fact {
  std::string title;
  std::vector<trace::Text> items;
  Relation relation = Relation::Unrelated;
};

class Selection {
public:
  Selection() = default;
  /// A value that has been erased by now gives way to the one that replaced it.
  Selection(EntityId picked, const Moment& moment);

  EntityId entity() const { return entity_; }
  const std::vector<Fact>& facts() const { return facts_; }
  Relation relationOf(EntityId other) const;

private:
  void addDefinitionAndUses(const Moment& moment);
  void addDescendants(const Moment& moment);
  void addRecordedFacts(const Moment& moment);
  void addFellowMembers(const Moment& moment, EntityId node);
  void add(Fact fact);

  EntityId entity_ = EntityId::None;
  std::vector<Fact> facts_;
  std::unordered_map<EntityId, Relation> relations_;
};

/// `entity` if it has not been replaced at that moment, else what stands for it then.
EntityId successorOf(EntityId entity, const Moment& moment);

/// The nearest step before (-1) or after (+1) `from` whose sentence names the entity, under any of
/// its names, or one that replaced it; or that edits its line.
std::optional<StepIndex> stepTouching(const trace::Trace& trace, EntityId entity, StepIndex from,
                                      int direction);

} // namespace passlab::views
