#include "views/diagram/selection.h"

#include <algorithm>

namespace passlab::views {
namespace {

bool mentions(const trace::Text& text, EntityId entity) {
  return std::ranges::any_of(
      text.mentions, [&](const trace::Mention& mention) { return mention.name.entity == entity; });
}

} // namespace

EntityId successorOf(EntityId entity, const Moment& moment) {
  for (EntityId next = entity; next != EntityId::None; next = moment.trace()[next].replacedBy) {
    if (moment.blockOf(next) != EntityId::None)
      return next;
    if (moment.trace()[next].replacedBy == entity)
      break;
  }
  return entity;
}

Selection::Selection(EntityId picked, const Moment& moment) : entity_(successorOf(picked, moment)) {
  if (entity_ == EntityId::None)
    return;
  if (moment.trace()[entity_].kind != trace::EntityKind::Block)
    addDefinitionAndUses(moment);
  addDescendants(moment);
  addRecordedFacts(moment);
}

Relation Selection::relationOf(EntityId other) const {
  if (other == entity_ && other != EntityId::None)
    return Relation::Selected;
  const Relation* relation = lookUp(relations_, other);
  return relation ? *relation : Relation::Unrelated;
}

void Selection::add(Fact fact) {
  if (fact.relation != Relation::Unrelated)
    for (const trace::Text& item : fact.items)
      for (const trace::Mention& mention : item.mentions)
        relations_[mention.name.entity] = fact.relation;
  facts_.push_back(std::move(fact));
}

void Selection::addDefinitionAndUses(const Moment& moment) {
  const trace::Listing& listing = moment.after().listing;
  Fact definition{"Defined in"};
  Fact uses{"Used in"};
  for (const EntityId block : listing.order) {
    bool isDefined = false;
    bool isUsed = false;
    for (const trace::Line& line : listing.blocks.at(block).lines) {
      isDefined |= line.id == entity_;
      // A line starts with what it defines. Until a variable is in SSA form, several do.
      for (const trace::Mention& mention : moment.trace()[line.llvm].mentions)
        if (mention.name.entity == entity_)
          (mention.offset == 0 ? isDefined : isUsed) = true;
    }
    if (isDefined)
      definition.items.push_back(trace::Text{} << block);
    if (isUsed)
      uses.items.push_back(trace::Text{} << block);
  }
  const bool isValue = moment.trace()[entity_].kind != trace::EntityKind::Other;
  if (!definition.items.empty())
    add({isValue ? definition.title : "In block", std::move(definition.items)});
  if (isValue)
    add(std::move(uses));
}

void Selection::addDescendants(const Moment& moment) {
  for (const auto& [id, graph] : moment.after().graphs) {
    const std::string& title = moment.trace()[id].descendants;
    if (title.empty() || !graph.nodes.contains(entity_))
      continue;
    std::vector<EntityId> found{entity_};
    for (std::size_t done = 0; done < found.size(); ++done)
      for (auto link = graph.links.lower_bound({found[done]});
           link != graph.links.end() && link->first.from == found[done]; ++link)
        if (link->first.style == trace::LinkStyle::Branch)
          found.push_back(link->first.to);
    Fact fact{.title = title, .relation = Relation::Descendant};
    for (const EntityId entity : found)
      fact.items.push_back(trace::Text{} << entity);
    add(std::move(fact));
  }
}

void Selection::addRecordedFacts(const Moment& moment) {
  const trace::Trace& trace = moment.trace();
  for (const auto& [id, table] : moment.after().tables) {
    if (!trace[id].facts)
      continue;
    for (const auto& [arrival, row] : table.rows) {
      if (!mentions(trace[row.key], entity_))
        continue;
      Fact fact{.title = trace[id].title, .relation = Relation::Fact};
      for (const trace::TextId item : row.items)
        fact.items.push_back(trace[item]);
      add(std::move(fact));
      if (row.items.size() == 1 && !trace[row.items[0]].mentions.empty())
        addFellowMembers(moment, trace[row.items[0]].mentions[0].name.entity);
    }
  }
}

/// If a fact names a node that has the selection among its members, such as its alias set.
void Selection::addFellowMembers(const Moment& moment, EntityId node) {
  for (const auto& [id, graph] : moment.after().graphs) {
    const trace::Node* found = lookUp(graph.nodes, node);
    if (!found)
      continue;
    Fact fact{.title = "Along with", .relation = Relation::Fact};
    for (const trace::TextId member : found->members)
      if (!mentions(moment.trace()[member], entity_))
        fact.items.push_back(moment.trace()[member]);
    if (fact.items.size() < found->members.size())
      add(std::move(fact));
  }
}

std::optional<StepIndex> stepTouching(const trace::Trace& trace, EntityId entity, StepIndex from,
                                      int direction) {
  std::unordered_set<EntityId> line;
  for (EntityId old = trace[entity].formerly; old != EntityId::None; old = trace[old].formerly)
    line.insert(old);
  while (entity != EntityId::None && line.insert(entity).second)
    entity = trace[entity].replacedBy;

  const auto names = [&](const trace::Argument& argument) {
    return std::ranges::any_of(trace[argument.text].mentions, [&](const trace::Mention& mention) {
      return line.contains(mention.name.entity);
    });
  };
  const auto edits = [&](const trace::Change& change) {
    const auto* put = std::get_if<trace::PutLine>(&change);
    const auto* remove = std::get_if<trace::RemoveLine>(&change);
    return (put && line.contains(put->line.id)) || (remove && line.contains(remove->line));
  };
  for (StepIndex step = from + direction; step >= 1 && step <= trace.lastStep(); step += direction)
    if (std::ranges::any_of(trace.steps[step].arguments, names) ||
        std::ranges::any_of(trace.changesOf(step), edits))
      return step;
  return std::nullopt;
}

} // namespace passlab::views
