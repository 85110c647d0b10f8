#include "app/commands/commands.h"
#include "app/commands/terminal.h"
#include "engine/trace/wording.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace passlab {
namespace {

using trace::StepIndex;

struct Wording {
  std::string title;
  std::string reason;
  /// Within its pass, from 1, as `--step` takes it.
  StepIndex number;
};

Wording wordingOf(const trace::Trace& trace, StepIndex step, trace::Notation notation) {
  return {trace::toString(trace::titleOf(trace, step), trace.entities, notation),
          trace::toString(trace::reasonOf(trace, step), trace.entities, notation),
          step - trace.passOf(step).steps.first + 1};
}

void printJson(const trace::Trace& trace, trace::StepRange steps, trace::Notation notation) {
  llvm::json::OStream json(getJsonOutput());
  json.object([&] {
    json.attribute("format", jsonFormat);
    json.attribute("function", llvm::json::fixUTF8(trace.function));
    json.attributeArray("steps", [&] {
      for (StepIndex step = steps.first; step <= steps.last; ++step)
        json.object([&] {
          const Wording wording = wordingOf(trace, step, notation);
          json.attribute("pass", llvm::json::fixUTF8(trace.passOf(step).name));
          json.attribute("number", wording.number);
          json.attribute("chapter", llvm::json::fixUTF8(trace.chapterOf(step).kind.title));
          json.attribute("kind", trace.kindOf(step).name);
          json.attribute("title", llvm::json::fixUTF8(wording.title));
          json.attribute("reason", llvm::json::fixUTF8(wording.reason));
        });
    });
  });
  printLine();
}

void printText(const trace::Trace& trace, trace::StepRange steps, trace::Notation notation) {
  for (StepIndex step = steps.first; step <= steps.last; ++step) {
    if (const trace::PassRun& pass = trace.passOf(step); pass.steps.first == step) {
      if (step > steps.first)
        printLine();
      printLine(pass.title, ": ", pass.summary);
    }
    if (const trace::Chapter& chapter = trace.chapterOf(step); chapter.steps.first == step)
      printLine("  ", chapter.kind.title);
    const Wording wording = wordingOf(trace, step, notation);
    printLine(llvm::formatv("{0,6}  {1}. {2} [{3}]", wording.number, wording.title, wording.reason,
                            trace.kindOf(step).name));
  }
}

} // namespace

void steps(const Arguments& arguments) {
  const trace::Trace trace = recordOneFunction(arguments);
  const trace::PassRun* pass = trace.findPass(arguments.onlyPass);
  if (!pass)
    throw InputError("the pass '" + arguments.onlyPass + "' is not among those that run");
  const auto print = arguments.json ? printJson : printText;
  print(trace, arguments.onlyPass.empty() ? trace::StepRange{1, trace.lastStep()} : pass->steps,
        arguments.notation.value_or(trace::Notation::Llvm));
}

} // namespace passlab
