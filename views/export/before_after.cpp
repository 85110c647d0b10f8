// The trace is retold with three steps for each pass, so that the usual scenes can show it:
//   1. nothing changes, and the step points at the lines that will;
//   2. all of the pass's changes are made at once;
//   3. nothing changes, and the step points at the lines that did.
#include "views/export/before_after.h"

#include "views/diagram/step_address.h"

namespace passlab::views {
namespace {

using trace::Listing;

/// Mentions each line of `one` that `other` lacks, has in another block, or spells differently.
trace::Text differences(const Listing& one, const Listing& other, Notation notation) {
  const auto textOf = [&](const trace::Line& line) {
    return notation == Notation::Llvm ? line.llvm : line.textbook;
  };
  std::unordered_map<EntityId, std::pair<EntityId, trace::TextId>> others;
  for (const auto& [id, block] : other.blocks)
    for (const trace::Line& line : block.lines)
      others[line.id] = {id, textOf(line)};
  trace::Text text;
  for (const EntityId id : one.order)
    for (const trace::Line& line : one.blocks.at(id).lines)
      if (textOf(line) != trace::TextId::Empty && others[line.id] != std::pair(id, textOf(line)))
        text << line.id;
  return text;
}

/// The one that the window shows beside the pass's result.
Subject graphOf(const trace::Trace& trace, const trace::PassRun& pass) {
  return trace.findGraph(trace.chapterOf(pass.steps.last).kind.graph);
}

/// A layout has room only for the badges that its own chapter sets.
std::vector<trace::Change> badgesOf(const trace::State& state) {
  std::vector<trace::Change> changes;
  changes.reserve(state.badges.size());
  for (const auto& [entity, text] : state.badges)
    changes.emplace_back(trace::SetBadge{entity, text});
  return changes;
}

struct Retelling {
  struct Pass {
    trace::PassRun run;
    bool changesCode = false;
    Subject graph;
  };

  Retelling(trace::Trace original, Notation notation)
      : trace{.function = original.function,
              .entities = std::move(original.entities),
              .texts = std::move(original.texts),
              .kinds = std::move(original.kinds),
              .tables = std::move(original.tables),
              .graphs = original.graphs} {
    trace::State state;
    for (const trace::PassRun& run : original.passes) {
      const Listing before = state.listing;
      std::vector<trace::Change> changes;
      for (StepIndex step = run.steps.first; step <= run.steps.last; ++step)
        for (const trace::Change& change : original.changesOf(step)) {
          state.apply(change);
          changes.push_back(change);
        }

      const auto first = static_cast<StepIndex>(trace.steps.size());
      if (first == 0) {
        addStep(original.steps.front(), std::move(changes));
      } else {
        addStep(pointAt(differences(before, state.listing, notation), Role::Current),
                {trace::ClearBadges{}});
        addStep(pointAt({}, Role::Plain), std::move(changes));
        addStep(pointAt(differences(state.listing, before, notation), Role::Added),
                badgesOf(state));
      }
      trace.passes.push_back(run);
      trace.passes.back().steps = {first, trace.lastStep()};
      if (first > 0)
        passes.push_back({trace.passes.back(), before != state.listing, graphOf(original, run)});
    }
  }

  trace::Step pointAt(trace::Text lines, Role role) {
    trace.kinds.push_back({.parameters = {{"lines", role}}});
    trace.texts.push_back(std::move(lines));
    return {static_cast<std::uint32_t>(trace.kinds.size() - 1),
            {{static_cast<trace::TextId>(trace.texts.size() - 1)}}};
  }

  /// As a chapter of its own, so that its layout has room for nothing else.
  void addStep(trace::Step step, std::vector<trace::Change> changes) {
    std::ranges::move(changes, std::back_inserter(trace.changes));
    step.changesEnd = trace.changes.size();
    trace.steps.push_back(std::move(step));
    trace.chapters.push_back({{}, {trace.lastStep(), trace.lastStep()}});
  }

  trace::Trace trace;
  std::vector<Pass> passes;
};

} // namespace

void makeBeforeAndAfter(trace::Trace trace, const std::string& only, const Staging& staging,
                        layout::Dot& dot, const TakePage& take) {
  const trace::StepRange wanted = findSteps(trace, only, "", "");
  std::vector<bool> isWanted;
  for (const trace::PassRun& run : trace.passes | std::views::drop(1))
    isWanted.push_back(wanted.contains(run.steps.first));

  Retelling retold(std::move(trace), staging.notation);
  const auto replay = std::make_shared<const trace::Replay>(std::move(retold.trace));
  Storyboard board(replay, staging, dot);
  for (std::size_t index = 0; index < retold.passes.size(); ++index) {
    if (!isWanted[index])
      continue;
    const auto& [run, changesCode, graph] = retold.passes[index];
    std::vector<Column> columns;
    if (changesCode)
      columns.push_back(
          {"Before: marked lines will change or go", board.sceneAt(run.steps.first, {})});
    columns.push_back(
        {changesCode ? "After: marked lines are new or changed" : "The code, with no line edited",
         board.sceneAt(run.steps.last, {})});
    if (!changesCode && graph)
      if (auto scene = board.sceneAt(run.steps.last, graph); !scene->boxes.empty())
        columns.push_back({displayed(replay->trace()[*graph].title), std::move(scene)});
    take(columnsPage(displayed(run.title + (run.summary.empty() ? "" : ": " + run.summary)),
                     std::move(columns), *staging.theme));
  }
}

} // namespace passlab::views
