#include "views/diagram/moment.h"

#include <algorithm>

namespace passlab::views {

namespace {

template <class Map, class Kept>
void keep(const Map& now, typename Map::key_type id, Kept& kept) {
  if (const auto [entry, isNew] = kept.try_emplace(id); isNew && now.contains(id))
    entry->second = now.at(id);
}

template <class Map, class Kept>
const Map::mapped_type* asItWas(const Map& now, typename Map::key_type id, const Kept& kept) {
  const auto* old = lookUp(kept, id);
  return !old ? lookUp(now, id) : old->has_value() ? &**old : nullptr;
}

} // namespace

Moment::Moment(std::shared_ptr<const trace::Replay> replay, StepIndex step)
    : replay_(std::move(replay)), step_(step), after_(replay_->stateAt(step == 0 ? 0 : step - 1)) {
  if (step > 0) {
    for (const trace::Change& change : trace().changesOf(step))
      keepWhatChanges(change);
    replay_->advance(after_, step);
  }
  readArguments();
}

void Moment::keepWhatChanges(const trace::Change& change) {
  std::visit(
      [this](const auto& edit) {
        if constexpr (requires { edit.block; })
          keep(after_.listing.blocks, edit.block, blocks_);
        else if constexpr (requires { edit.table; })
          keep(after_.tables, edit.table, tables_);
        else if constexpr (requires { edit.graph; })
          keep(after_.graphs, edit.graph, graphs_);
      },
      change);
}

const trace::Block* Moment::blockBefore(EntityId id) const {
  return asItWas(after_.listing.blocks, id, blocks_);
}

const trace::Block* Moment::blockAfter(EntityId id) const {
  return lookUp(after_.listing.blocks, id);
}

const trace::Table* Moment::tableBefore(trace::TableId id) const {
  return asItWas(after_.tables, id, tables_);
}

const trace::Graph* Moment::graphBefore(trace::GraphId id) const {
  return asItWas(after_.graphs, id, graphs_);
}

void Moment::readArguments() {
  const std::vector<trace::Parameter>& parameters = trace().kindOf(step_).parameters;
  std::vector<EntityId> plain;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Role role = parameters[index].role;
    const trace::Argument& argument = trace().steps[step_].arguments[index];
    const bool isEdge = argument.edge.from != EntityId::None;
    if (isEdge)
      edgeRoles_[argument.edge] = std::max(roleOf(argument.edge), role);
    for (const trace::Mention& mention : trace()[argument.text].mentions) {
      const EntityId entity = mention.name.entity;
      mentioned_.insert(entity);
      (role == Role::Plain ? plain : subjects_).push_back(entity);
      if (!isEdge)
        roles_[entity] = std::max(roleOf(entity), role);
    }
  }
  subjects_.insert(subjects_.end(), plain.begin(), plain.end());
}

Role Moment::roleOf(EntityId entity) const {
  const Role* role = lookUp(roles_, entity);
  return role ? *role : Role::Plain;
}

Role Moment::roleOf(trace::EdgeId edge) const {
  const Role* role = lookUp(edgeRoles_, edge);
  return role ? *role : Role::Plain;
}

std::uint32_t Moment::sourceLine() const {
  std::vector<EntityId> removed;
  for (const trace::Change& change : trace().changesOf(step_))
    if (const auto* removal = std::get_if<trace::RemoveLine>(&change))
      removed.push_back(removal->line);
  if (removed.size() == 1 && trace()[removed.front()].sourceLine != 0)
    return trace()[removed.front()].sourceLine;

  for (const EntityId subject : subjects_) {
    if (const std::uint32_t line = trace()[subject].sourceLine)
      return line;
    // A new instruction has no line of its own, but its block has.
    if (const std::uint32_t line = trace()[blockOf(subject)].sourceLine)
      return line;
  }
  return 0;
}

EntityId Moment::blockOf(EntityId entity) const {
  const auto [home, isNew] = homes_.try_emplace(entity);
  if (isNew && entity != EntityId::None)
    home->second = findBlockOf(entity);
  return home->second;
}

EntityId Moment::findBlockOf(EntityId entity) const {
  if (blockAfter(entity) || blockBefore(entity))
    return entity;
  const auto holds = [&](const trace::Block& block) {
    return std::ranges::find(block.lines, entity, &trace::Line::id) != block.lines.end();
  };
  for (const auto& [id, block] : after_.listing.blocks)
    if (holds(block))
      return id;
  for (const auto& [id, block] : blocks_)
    if (block && holds(*block))
      return id;
  return EntityId::None;
}

} // namespace passlab::views
