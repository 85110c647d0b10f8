#include "views/diagram/step_address.h"

#include "views/diagram/type.h"

#include <QStringList>

namespace passlab::views {
namespace {

QString typed(const QString& title) {
  return title.toLower().replace("φ", "phi");
}

} // namespace

Subject findSubject(const trace::Trace& trace, const std::string& view) {
  const Subject graph = trace.findGraph(view);
  if (!graph && view != "cfg")
    throw AddressError("there is no view '" + view + "'");
  return graph;
}

StepIndex findStep(const trace::Trace& trace, const std::string& pass, const std::string& step) {
  const trace::PassRun* run = trace.findPass(pass);
  if (!run)
    throw AddressError("the pass '" + pass + "' is not among those that run");
  if (step.empty() || step == "last")
    return run->steps.last;

  const std::size_t colon = step.rfind(':');
  const std::string kind = colon == std::string::npos ? "" : step.substr(0, colon);
  const unsigned number = QString::fromStdString(step.substr(colon + 1)).toUInt();
  if (step == "0")
    throw AddressError("a pass's steps count from 1; name no pass to get the program as loaded");
  if (number == 0)
    throw AddressError("'" + step + "' is no step: give a number from 1, KIND:N or last");
  unsigned count = 0;
  QStringList kinds;
  for (StepIndex index = run->steps.first; index <= run->steps.last; ++index) {
    const std::string& name = trace.kindOf(index).name;
    if ((kind.empty() || name == kind) && ++count == number)
      return index;
    if (!kinds.contains(name.c_str()))
      kinds << name.c_str();
  }
  const std::string where = "in " + trace.function + ", " + pass + " has ";
  if (count == 0)
    throw AddressError(where + "no step of the kind '" + kind + "', but has " +
                       kinds.join(", ").toStdString());
  throw AddressError(where + "only " + std::to_string(count) + (count == 1 ? " step" : " steps") +
                     (kind.empty() ? "" : " of the kind '" + kind + "'"));
}

trace::StepRange findChapter(const trace::Trace& trace, const std::string& pass,
                             const std::string& chapter) {
  const trace::StepRange steps = findSteps(trace, pass, "", "");
  const QString wanted = QString::fromStdString(chapter);
  QStringList known;
  for (const trace::Chapter& each : trace.chapters)
    if (steps.contains(each.steps.first)) {
      const QString number = QString::number(known.size() + 1);
      const QString title = displayed(each.kind.title);
      if (wanted == number || typed(wanted) == typed(title))
        return each.steps;
      known << number + " (" + title + ")";
    }
  throw AddressError("in " + trace.function + ", " + pass + " has no chapter '" + chapter +
                     "', but has " + known.join(", ").toStdString());
}

trace::StepRange findSteps(const trace::Trace& trace, const std::string& pass,
                           const std::string& from, const std::string& to) {
  const auto find = [&](const std::string& step) -> StepIndex {
    if (!pass.empty())
      return findStep(trace, pass, step);
    if (step == "last")
      return trace.lastStep();
    bool isNumber = false;
    const StepIndex number = QString::fromStdString(step).toUInt(&isNumber);
    if (!isNumber || number > trace.lastStep())
      throw AddressError("without --pass, a step of " + trace.function + " is a number from 0 to " +
                         std::to_string(trace.lastStep()) + ", or last");
    return number;
  };
  const char* first = pass.empty() ? "0" : "1";
  const trace::StepRange range{find(from.empty() ? first : from), find(to.empty() ? "last" : to)};
  if (range.first > range.last)
    throw AddressError("the step '" + from + "' comes after the step '" + to + "'");
  return range;
}

std::vector<StepIndex> findListed(const trace::Trace& trace, std::string pass,
                                  const std::string& list) {
  std::vector<StepIndex> steps;
  for (const QString& word : QString::fromStdString(list).remove(' ').split(',')) {
    if (word.contains('/'))
      pass = word.section('/', 0, -2).toStdString();
    const QString ends = word.section('/', -1);
    if (ends.isEmpty())
      throw AddressError("'" + list + "' is no list of steps: a step is missing");
    const trace::StepRange range = findSteps(trace, pass, ends.section("..", 0, 0).toStdString(),
                                             ends.section("..", -1).toStdString());
    for (StepIndex step = range.first; step <= range.last; ++step)
      steps.push_back(step);
  }
  return steps;
}

std::optional<trace::GraphId> graphFor(const trace::Trace& trace, StepIndex step) {
  if (const auto own = trace.findGraph(trace.kindOf(step).graph))
    return own;
  for (auto chapter = &trace.chapterOf(step); chapter != trace.chapters.data(); --chapter)
    if (const auto graph = trace.findGraph(chapter->kind.graph))
      return graph;
  return trace.graphs.empty() ? std::nullopt : std::optional(trace::GraphId{});
}

} // namespace passlab::views
