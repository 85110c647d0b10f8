#include "engine/trace/excerpt.h"

#include <algorithm>

namespace passlab::trace {
namespace {

void addListing(std::vector<Change>& changes, const Listing& listing) {
  EntityId previous = EntityId::None;
  for (const EntityId id : listing.order) {
    const Block& block = listing.blocks.at(id);
    changes.emplace_back(AddBlock{id, previous});
    changes.emplace_back(SetSuccessors{id, block.successors});
    changes.emplace_back(SetNesting{id, block.nesting});
    for (std::size_t index = 0; index < block.lines.size(); ++index)
      changes.emplace_back(
          PutLine{id, index == 0 ? EntityId::None : block.lines[index - 1].id, block.lines[index]});
    previous = id;
  }
}

/// Whether this pass or a later one has the loops to find.
bool concealsLoops(const Trace& trace, const PassRun& pass) {
  return std::ranges::any_of(trace.passes, [&](const PassRun& later) {
    return later.steps.first >= pass.steps.first &&
           std::ranges::any_of(trace.changesOf(later.steps.first), [](const Change& change) {
             return std::holds_alternative<ConcealLoops>(change);
           });
  });
}

std::set<std::string> hiddenTablesOf(const Trace& trace, const PassRun& pass) {
  std::set<std::string> titles;
  for (StepIndex step = pass.steps.first; step <= pass.steps.last; ++step)
    for (const QuestionKind& question : trace.kindOf(step).questions)
      titles.insert(question.hiddenTables.begin(), question.hiddenTables.end());
  return titles;
}

class Excerpt {
public:
  Excerpt(const Replay& replay, const PassRun& pass)
      : whole_(replay.trace()),
        pass_(pass),
        hidden_(hiddenTablesOf(whole_, pass)),
        part_{whole_.function, whole_.entities, whole_.texts,
              whole_.kinds,    whole_.tables,   whole_.graphs} {
    addListing(part_.changes, replay.stateAt(pass.steps.first - 1).listing);
    if (concealsLoops(whole_, pass))
      part_.changes.emplace_back(ConcealLoops{true});
    part_.chapters.push_back(whole_.chapters.front());
    part_.passes.push_back(whole_.passes.front());
    addOwnStep({.name = whole_.kindOf(0).name,
                .title = "Before the pass",
                .reason = "This is the function as the pass receives it."},
               {});
  }

  void addStepsThrough(StepIndex last) {
    for (StepIndex step = pass_.steps.first; step <= last; ++step) {
      std::ranges::copy_if(whole_.changesOf(step), std::back_inserter(part_.changes),
                           [&](const Change& change) { return !isHidden(change); });
      addStep(whole_.steps[step].kind, whole_.steps[step].arguments);
      placeLike(step);
    }
  }

  /// It has only the arguments that the prompt names. Their roles and the line of the pseudocode
  /// would tell how the decision goes.
  void addQuestion(const Question& question, std::string title) {
    const StepKind& decision = whole_.kindOf(question.step);
    StepKind kind{.name = whole_.kindOf(question.firstHidden).name,
                  .title = std::move(title),
                  .reason = question.kind->prompt,
                  .graph = decision.graph};
    std::vector<Argument> arguments;
    for (std::size_t index = 0; index < decision.parameters.size(); ++index)
      if (const std::string& name = decision.parameters[index].name;
          kind.reason.find("{" + name + "}") != std::string::npos) {
        kind.parameters.push_back({name, Role::Current});
        arguments.push_back(whole_.steps[question.step].arguments[index]);
      }
    if (whole_.chapterOf(question.step).steps.first == question.firstHidden)
      part_.changes.emplace_back(ClearBadges{});
    addOwnStep(std::move(kind), std::move(arguments));
    placeLike(question.firstHidden);
  }

  Trace take() && { return std::move(part_); }

private:
  bool isHidden(const Change& change) const {
    return std::visit(
        [&](const auto& edit) {
          if constexpr (requires { edit.table; })
            return hidden_.contains(whole_[edit.table].title);
          return false;
        },
        change);
  }

  void addStep(std::uint32_t kind, std::vector<Argument> arguments) {
    part_.steps.push_back(
        {kind, std::move(arguments), static_cast<std::uint32_t>(part_.changes.size())});
  }

  void addOwnStep(StepKind kind, std::vector<Argument> arguments) {
    part_.kinds.push_back(std::move(kind));
    addStep(part_.kinds.size() - 1, std::move(arguments));
  }

  /// Puts the newest step in the chapter and the pass that `original` has.
  void placeLike(StepIndex original) {
    const StepIndex newest = part_.lastStep();
    if (original == pass_.steps.first)
      part_.passes.push_back({.name = pass_.name, .title = pass_.title, .steps = {newest, newest}});
    if (const Chapter& chapter = whole_.chapterOf(original); original == chapter.steps.first)
      part_.chapters.push_back({chapter.kind, {newest, newest}});
    part_.passes.back().steps.last = part_.chapters.back().steps.last = newest;
  }

  const Trace& whole_;
  const PassRun& pass_;
  std::set<std::string> hidden_;
  Trace part_;
};

} // namespace

Trace excerptThrough(const Replay& replay, const PassRun& pass, StepIndex last) {
  Excerpt excerpt(replay, pass);
  excerpt.addStepsThrough(last);
  return std::move(excerpt).take();
}

Trace excerptAsking(const Replay& replay, const Question& question, std::string title) {
  Excerpt excerpt(replay, replay.trace().passOf(question.step));
  excerpt.addStepsThrough(question.firstHidden - 1);
  excerpt.addQuestion(question, std::move(title));
  return std::move(excerpt).take();
}

} // namespace passlab::trace
