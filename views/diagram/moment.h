// One step, ready to be shown: the state after it, what it changed, and what it is about.
#pragma once

#include "engine/trace/replay.h"

#include <memory>
#include <unordered_set>

namespace passlab::views {

using trace::EntityId;
using trace::Notation;
using trace::Role;
using trace::StepIndex;

class Moment {
public:
  Moment(std::shared_ptr<const trace::Replay> replay, StepIndex step);

  const std::shared_ptr<const trace::Replay>& replay() const { return replay_; }
  const trace::Trace& trace() const { return replay_->trace(); }
  StepIndex step() const { return step_; }
  const trace::State& after() const { return after_; }

  // A part of the state on either side of the step; null where it does not exist. Before step 0
  // all is as it is after it, so that nothing shows as new.
  const trace::Block* blockBefore(EntityId id) const;
  const trace::Block* blockAfter(EntityId id) const;
  const trace::Table* tableBefore(trace::TableId id) const;
  const trace::Graph* graphBefore(trace::GraphId id) const;
  /// The blocks that the step adds, changes or removes, as they were.
  const std::map<EntityId, std::optional<trace::Block>>& editedBlocks() const { return blocks_; }

  Role roleOf(EntityId entity) const;
  Role roleOf(trace::EdgeId edge) const;
  /// Whether the step's sentence names it.
  bool mentions(EntityId entity) const { return mentioned_.contains(entity); }
  /// What the views scroll to, most important first.
  const std::vector<EntityId>& subjects() const { return subjects_; }
  /// That of the one line that the step removes, or else of the first subject that has one; or 0.
  std::uint32_t sourceLine() const;

  /// The block that is `entity` or shows it as a line, now or until this step; else None.
  EntityId blockOf(EntityId entity) const;

private:
  void keepWhatChanges(const trace::Change& change);
  void readArguments();
  EntityId findBlockOf(EntityId entity) const;

  std::shared_ptr<const trace::Replay> replay_;
  StepIndex step_;
  trace::State after_;
  /// Of the state before, only what the step touches: a large one takes milliseconds to copy.
  std::map<EntityId, std::optional<trace::Block>> blocks_;
  std::map<trace::TableId, std::optional<trace::Table>> tables_;
  std::map<trace::GraphId, std::optional<trace::Graph>> graphs_;
  /// What `blockOf` has found, since every pane asks about the same few entities.
  mutable std::unordered_map<EntityId, EntityId> homes_;
  std::unordered_map<EntityId, Role> roles_;
  std::map<trace::EdgeId, Role> edgeRoles_;
  std::unordered_set<EntityId> mentioned_;
  std::vector<EntityId> subjects_;
};

/// The map's value for a key, or null.
template <class Map>
const Map::mapped_type* lookUp(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

} // namespace passlab::views
