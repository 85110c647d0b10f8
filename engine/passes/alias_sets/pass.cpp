#include "engine/passes/alias_sets/pass.h"

#include "engine/passes/alias_sets/analysis.h"
#include "engine/passes/alias_sets/explanation.h"
#include "engine/passes/alias_sets/phrases.h"
#include "engine/passes/alias_sets/result.h"
#include "engine/passes/alias_sets/steps.h"
#include "engine/passes/context.h"
#include "engine/program/input.h"
#include "engine/recording/table.h"

namespace passlab::alias_sets {
namespace {

using Question = std::pair<NamedPointer, NamedPointer>;

std::vector<Question> questionsAbout(llvm::Function& function, const PassContext& context) {
  const auto resolve = [&](const std::string& name) {
    auto found = findPointer(
        function, name, [&](std::string_view label) { return context.findValue(function, label); });
    if (const auto* bad = std::get_if<BadName>(&found))
      throw InputError(bad->message);
    return std::get<NamedPointer>(std::move(found));
  };
  std::vector<Question> questions;
  for (const AliasQuestion& asked : context.options.aliasQuestions)
    if (asked.function == symbolOf(function))
      questions.push_back({resolve(asked.first), resolve(asked.second)});
  return questions;
}

void showResult(const Sets& sets, Picture& picture) {
  const Tracer trace = picture.tracer();
  trace.beginResult(setsGraph.name);
  picture.renumber(sets);
  const Facts facts(trace, "Alias set", trace::Validity::UntilCodeChanges);
  for (const Pointer pointer : sets.elements()) {
    const SetId set = sets.find(pointer);
    if (sets.marks(set).empty())
      facts.set(Brief{pointer}, picture.name(set));
    else
      facts.set(Brief{pointer}, trace.text(picture.name(set), ", marked ", sets.marks(set)));
  }

  if (sets.size() == 0) {
    trace.step(steps::noPointers);
    trace.idle("no pointers");
    return;
  }
  const Count count{sets.size(), "set"};
  trace.step(steps::result, Count{sets.elements().size(), "pointer"}, count);
  trace.summary(count);
}

void run(PassContext& context) {
  const AliasMode mode = context.options.aliasMode;
  Analysis analysis(mode);
  for (llvm::Function* function : context.functions) {
    const std::vector<Question> questions = questionsAbout(*function, context);
    const Sets& unrecorded = analysis.setsOf(*function);
    const Tracer trace = context.tracer(*function);
    if (!trace) {
      context.report.add(*function, unrecorded);
      continue;
    }

    // The analysis meets a function whenever a caller needs it, so the steps come from solving it
    // once more, now that the summaries of its callees are known.
    const std::vector<Constraint> constraints = constraintsOf(*function, mode);
    const Problem problem{constraints, analysis.summaries(), mode};
    Picture picture(trace);
    const Sets sets = solve(problem, &picture);
    showResult(sets, picture);
    for (const auto& [first, second] : questions)
      explain(problem, sets, picture, first, second);
    context.report.add(*function, sets);
  }
}

std::string_view variant(const Options& options) {
  return options.aliasMode == AliasMode::Stratified ? "stratified alias sets"
                                                    : "Steensgaard's alias sets";
}

} // namespace

const PassDescription pass{.name = "alias-sets",
                           .title = "Alias sets",
                           .question = "Which pointers can lead to the same memory?",
                           .about =
#include "engine/passes/alias_sets/about.md.inc"
                               ,
                           .diagram = &setsGraph,
                           .worksBestWithout = "local-refs",
                           .variant = variant,
                           .run = run,
                           .whyNot = whyNot,
                           .mark = mark};

} // namespace passlab::alias_sets
