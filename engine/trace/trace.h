// What the passes did to one function: steps, grouped into chapters, grouped into passes.
#pragma once

#include "engine/trace/change.h"
#include "engine/trace/kinds.h"

#include <optional>
#include <span>

namespace passlab::trace {

/// A step's place in its trace. Step 0 shows the function as it was loaded.
using StepIndex = std::uint32_t;

struct Argument {
  TextId text = TextId::Empty;
  /// Set if the argument is a CFG edge.
  EdgeId edge;

  bool operator==(const Argument&) const = default;
};

struct Step {
  /// An index into the trace's kinds.
  std::uint32_t kind = 0;
  /// One for each parameter of the kind.
  std::vector<Argument> arguments;
  /// Its changes end here, and begin where those of the step before end.
  std::uint32_t changesEnd = 0;
};

/// The steps from `first` to `last`, both included.
struct StepRange {
  StepIndex first = 0;
  StepIndex last = 0;

  bool contains(StepIndex step) const { return first <= step && step <= last; }
  std::uint32_t size() const { return last - first + 1; }
  bool operator==(const StepRange&) const = default;
};

struct Chapter {
  ChapterKind kind;
  StepRange steps;
};

struct PassRun {
  /// Empty for the opening, which holds step 0 alone.
  std::string name;
  std::string title;
  /// What came of it, in a few words: "3 of 3 promoted".
  std::string summary;
  /// It found nothing to work on.
  bool idle = false;
  StepRange steps;
};

struct TableKind {
  std::string title;
  /// Headings for the key and then each item. Without them, a row's items form a list.
  std::vector<std::string> columns;
  /// A table of facts is not on show. Selecting an entity brings up its row.
  bool facts = false;
};

struct Trace {
  /// The function's symbol.
  std::string function;
  std::vector<Entity> entities;
  std::vector<Text> texts;
  std::vector<StepKind> kinds;
  std::vector<TableKind> tables;
  std::vector<GraphKind> graphs;
  std::vector<Change> changes;
  std::vector<Step> steps;
  std::vector<Chapter> chapters;
  std::vector<PassRun> passes;

  const Entity& operator[](EntityId id) const { return entities[static_cast<std::size_t>(id)]; }
  const Text& operator[](TextId id) const { return texts[static_cast<std::size_t>(id)]; }
  const TableKind& operator[](TableId id) const { return tables[static_cast<std::size_t>(id)]; }
  const GraphKind& operator[](GraphId id) const { return graphs[static_cast<std::size_t>(id)]; }

  StepIndex lastStep() const { return static_cast<StepIndex>(steps.size() - 1); }
  const StepKind& kindOf(StepIndex step) const { return kinds[steps[step].kind]; }
  std::span<const Change> changesOf(StepIndex step) const;
  const Chapter& chapterOf(StepIndex step) const;
  const PassRun& passOf(StepIndex step) const;
  /// The first run of the pass with that name, or null.
  const PassRun* findPass(std::string_view name) const;
  std::optional<GraphId> findGraph(std::string_view name) const;

  std::string toString(TextId text, Notation notation) const {
    return trace::toString((*this)[text], entities, notation);
  }
};

} // namespace passlab::trace
