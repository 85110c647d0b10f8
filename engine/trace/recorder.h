// Builds one trace. Changes gather until a step claims them.
#pragma once

#include "engine/trace/text_index.h"
#include "engine/trace/trace.h"

#include <map>
#include <unordered_map>

namespace passlab::trace {

class Recorder {
public:
  explicit Recorder(std::string function);

  const Trace& trace() const { return trace_; }

  EntityId addEntity(Entity entity);
  Entity& entity(EntityId id) { return trace_.entities[static_cast<std::size_t>(id)]; }
  TextId intern(Text text);
  void record(Change change) { trace_.changes.push_back(std::move(change)); }

  void beginPass(std::string name, std::string title);
  /// A chapter that gets no step is left out. Badges end with their chapter.
  void beginChapter(const ChapterKind& kind);
  void step(const StepKind& kind, std::vector<Argument> arguments);
  void summarise(std::string summary, bool idle);

  TableId openTable(TableKind kind);
  /// Replaces any earlier facts with that title.
  TableId openFacts(const std::string& title, Validity validity);
  /// The graph as it stands, which is empty at first.
  GraphId openGraph(const GraphKind& kind);
  /// Withdraws the graphs and facts that an edit has made untrue.
  void expire(bool edgesChanged);

  Trace finish() &&;

private:
  struct OpenFacts {
    TableId table;
    Validity validity;
  };

  Trace trace_;
  TextIndex texts_;
  std::unordered_map<const StepKind*, std::uint32_t> kinds_;
  std::map<std::string, OpenFacts> facts_;
  std::map<GraphId, Validity> graphs_;
  std::optional<ChapterKind> nextChapter_;
};

} // namespace passlab::trace
