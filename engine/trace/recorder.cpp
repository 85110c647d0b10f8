#include "engine/trace/recorder.h"

#include <stdexcept>
#include <utility>

namespace passlab::trace {

Recorder::Recorder(std::string function) {
  trace_.function = std::move(function);
  addEntity({});               // EntityId::None
  trace_.texts.emplace_back(); // TextId::Empty
}

EntityId Recorder::addEntity(Entity entity) {
  trace_.entities.push_back(std::move(entity));
  return static_cast<EntityId>(trace_.entities.size() - 1);
}

TextId Recorder::intern(Text text) {
  return texts_.intern(std::move(text), trace_.texts);
}

void Recorder::beginPass(std::string name, std::string title) {
  const auto next = static_cast<StepIndex>(trace_.steps.size());
  trace_.passes.push_back(
      {.name = std::move(name), .title = std::move(title), .steps = {next, next}});
}

void Recorder::beginChapter(const ChapterKind& kind) {
  nextChapter_ = kind;
  record(ClearBadges{});
}

void Recorder::step(const StepKind& kind, std::vector<Argument> arguments) {
  if (arguments.size() != kind.parameters.size())
    throw std::logic_error("the step " + kind.name + " got the wrong number of arguments");
  const auto [known, isNew] = kinds_.try_emplace(&kind, trace_.kinds.size());
  if (isNew)
    trace_.kinds.push_back(kind);
  trace_.steps.push_back(
      {known->second, std::move(arguments), static_cast<std::uint32_t>(trace_.changes.size())});

  const StepIndex index = trace_.lastStep();
  if (nextChapter_)
    trace_.chapters.push_back({*std::exchange(nextChapter_, std::nullopt), {index, index}});
  trace_.chapters.back().steps.last = index;
  trace_.passes.back().steps.last = index;
}

void Recorder::summarise(std::string summary, bool idle) {
  trace_.passes.back().summary = std::move(summary);
  trace_.passes.back().idle = idle;
}

TableId Recorder::openTable(TableKind kind) {
  const auto table = static_cast<TableId>(trace_.tables.size());
  trace_.tables.push_back(std::move(kind));
  record(OpenTable{table});
  return table;
}

TableId Recorder::openFacts(const std::string& title, Validity validity) {
  if (const auto earlier = facts_.find(title); earlier != facts_.end())
    record(CloseTable{earlier->second.table});
  const TableId table = openTable({.title = title, .facts = true});
  facts_[title] = {table, validity};
  return table;
}

GraphId Recorder::openGraph(const GraphKind& kind) {
  if (!trace_.findGraph(kind.name))
    trace_.graphs.push_back(kind);
  const GraphId graph = *trace_.findGraph(kind.name);
  graphs_[graph] = kind.validity;
  return graph;
}

void Recorder::expire(bool edgesChanged) {
  const auto ends = [&](Validity validity) {
    return validity == Validity::UntilCodeChanges ||
           (validity == Validity::UntilEdgesChange && edgesChanged);
  };
  for (const auto& [graph, validity] : graphs_)
    if (ends(validity))
      record(ClearGraph{graph});
  std::erase_if(graphs_, [&](const auto& graph) { return ends(graph.second); });
  for (const auto& [title, facts] : facts_)
    if (ends(facts.validity))
      record(CloseTable{facts.table});
  std::erase_if(facts_, [&](const auto& facts) { return ends(facts.second.validity); });
}

Trace Recorder::finish() && {
  trace_.changes.resize(trace_.steps.back().changesEnd);
  trace_.changes.shrink_to_fit();
  trace_.steps.shrink_to_fit();
  trace_.texts.shrink_to_fit();
  trace_.entities.shrink_to_fit();
  return std::move(trace_);
}

} // namespace passlab::trace
