#include "app/commands/commands.h"
#include "app/commands/link.h"
#include "app/commands/loading.h"
#include "app/commands/terminal.h"
#include "engine/pipeline/marking.h"
#include "engine/pipeline/pass_table.h"
#include "engine/program/program.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab {
namespace {

struct Finding {
  const std::string* pass = nullptr;
  const Difference* difference = nullptr;
  trace::StepIndex step = 0;
  /// Empty if no link can lead there.
  std::string link;
};

/// A link runs no LLVM pipeline, and leads into the first run of its pass.
bool canBeLinked(const Plan& plan) {
  return std::ranges::count(plan.passes, plan.passes.back()) == 1 &&
         llvm::all_of(plan.passes, [usual = defaultPasses()](const std::string& pass) {
           return llvm::is_contained(usual, pass);
         });
}

/// By the step's number, since counting the steps of its kind for each of many differences would
/// take quadratic time.
std::string linkText(const std::string& file, const Plan& plan, const trace::Trace& trace,
                     trace::StepIndex step) {
  const trace::StepRange pass = trace.passOf(step).steps;
  Link link = linkTo(file, plan, trace, pass.last);
  link.step = std::to_string(step - pass.first + 1);
  return toString(link);
}

/// Empty if a link cannot name the program.
std::string fileForLinks(const Arguments& arguments) {
  const std::string& file = arguments.files.front();
  const bool isWhole = arguments.files.size() == 1 && arguments.compilerFlags.empty() &&
                       file != "-" &&
                       (!arguments.language || arguments.language == languageOf(file));
  return isWhole ? file : "";
}

/// By pass, then by function, then in the order of the steps: a first mistake often causes the
/// rest.
std::vector<Finding> findingsOf(const std::vector<MarkedPass>& passes, const Input& input,
                                const std::string& file) {
  std::vector<Finding> findings;
  for (const MarkedPass& marked : passes) {
    const std::ptrdiff_t first = std::ssize(findings);
    const bool hasLinks = !file.empty() && canBeLinked(marked.plan);
    for (const Difference& difference : marked.score.differences)
      findings.push_back({&marked.plan.passes.back(), &difference});
    findDecidingSteps(
        input, marked,
        [&](const Difference& difference, const trace::Trace& trace, trace::StepIndex step) {
          Finding& finding = findings[first + (&difference - marked.score.differences.data())];
          finding.step = step;
          finding.link = hasLinks ? linkText(file, marked.plan, trace, step) : "";
        });
    std::ranges::sort(findings.begin() + first, findings.end(), {}, [](const Finding& finding) {
      return std::tie(finding.difference->function, finding.step, finding.difference);
    });
  }
  return findings;
}

struct Totals {
  std::size_t right = 0;
  std::map<Verdict, std::size_t> differences{
      {Verdict::Wrong, 0}, {Verdict::Looser, 0}, {Verdict::Unproven, 0}};
};

Totals totalsOf(const std::vector<MarkedPass>& passes) {
  Totals totals;
  for (const MarkedPass& marked : passes) {
    totals.right += marked.score.right;
    for (auto& [verdict, count] : totals.differences)
      count += marked.score.count(verdict);
  }
  return totals;
}

llvm::json::Value orNull(const std::string& text) {
  return text.empty() ? llvm::json::Value(nullptr) : llvm::json::fixUTF8(text);
}

void printJson(const Totals& totals, const std::vector<Finding>& findings) {
  llvm::json::OStream json(getJsonOutput());
  json.object([&] {
    json.attribute("format", jsonFormat);
    json.attribute("right", totals.right);
    for (const auto& [verdict, count] : llvm::reverse(totals.differences))
      json.attribute(nameOf(verdict), count);
    json.attributeArray("differences", [&] {
      for (const Finding& finding : findings)
        json.object([&] {
          json.attribute("pass", *finding.pass);
          json.attribute("function", orNull(finding.difference->function));
          json.attribute("subject", orNull(finding.difference->claim.subject));
          json.attribute("expected", finding.difference->expected);
          json.attribute("found", finding.difference->found);
          json.attribute("verdict", llvm::StringRef(nameOf(finding.difference->verdict)));
          json.attribute("link", orNull(finding.link));
        });
    });
  });
  printLine();
}

void printText(const Totals& totals, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    const Difference& difference = *finding.difference;
    printLine(nameOf(difference.verdict), ": ", *finding.pass, ", ",
              difference.function.empty() ? "the whole program" : difference.function, ": ",
              difference.claim.subject);
    printLine("  expected ", difference.expected);
    printLine("  found    ", difference.found);
    if (!finding.link.empty())
      printLine("  see      ", finding.link);
  }
  std::string summary = llvm::formatv("{0} right", totals.right);
  for (const auto& [verdict, count] : llvm::reverse(totals.differences))
    summary += llvm::formatv(", {0} {1}", count, nameOf(verdict));
  printLine(summary);
}

} // namespace

int mark(const Arguments& arguments) {
  const SourceFile answers = readSourceFile(arguments.answers, Language::Ir);
  const llvm::json::Value document = parseAnswers(answers.path, answers.contents);

  MarkingRequest request{.input = compileAloud(readInput(arguments)),
                         .required = {arguments.required.begin(), arguments.required.end()}};
  const Plan plan = planOf(arguments, Program(request.input));
  request.options = plan.options;
  request.function = plan.function;
  if (arguments.hasChosenPasses)
    request.passes = plan.passes;

  const std::vector<MarkedPass> passes = markAnswers(request, JsonPart(answers.path, document));
  const std::vector<Finding> findings = findingsOf(passes, request.input, fileForLinks(arguments));
  (arguments.json ? printJson : printText)(totalsOf(passes), findings);
  return findings.empty() ? 0 : 1;
}

} // namespace passlab
