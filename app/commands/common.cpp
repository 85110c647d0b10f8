#include "app/commands/commands.h"
#include "app/commands/graph_input.h"
#include "app/commands/link.h"
#include "app/commands/loading.h"
#include "engine/pipeline/driver.h"
#include "engine/program/names.h"

#include <llvm/Support/FileSystem.h>

namespace passlab {
namespace {

Input translateGraphsAndPrintNotes(Input input) {
  Notes notes;
  Input translated = translateGraphs(std::move(input), notes);
  printNotes(notes);
  return translated;
}

} // namespace

Arguments followLink(Arguments arguments) {
  if (arguments.files.size() != 1 || arguments.files.front().find('#') == std::string::npos ||
      llvm::sys::fs::exists(arguments.files.front()))
    return arguments;
  const Link link = parseLink(arguments.files.front());
  const auto take = [](auto& option, const auto& value) {
    if (value != std::remove_cvref_t<decltype(value)>())
      option = value;
  };
  arguments.files = {link.file};
  arguments.passes = link.passes.value_or(arguments.passes);
  arguments.hasChosenPasses |= link.passes.has_value();
  take(arguments.function, link.function);
  arguments.options.ssa = link.ssa.value_or(arguments.options.ssa);
  arguments.options.aliasMode = link.aliasMode.value_or(arguments.options.aliasMode);
  take(arguments.options.assumptions, link.assumptions);
  take(arguments.options.aliasQuestions, link.aliasQuestions);
  take(arguments.pass, link.pass);
  take(arguments.step, link.step);
  take(arguments.view, link.view);
  take(arguments.notation, link.notation);
  take(arguments.theme, link.theme);
  return arguments;
}

Input readFiles(const Arguments& arguments) {
  Input input{.compilerFlags = arguments.compilerFlags};
  for (const std::string& path : arguments.files)
    input.files.push_back(readSourceFile(path, arguments.language));
  return input;
}

Input readInput(const Arguments& arguments) {
  return translateGraphsAndPrintNotes(readFiles(arguments));
}

Plan planOf(const Arguments& arguments, const Program& program) {
  Plan plan{.passes = arguments.passes, .options = arguments.options};
  if (!arguments.function.empty())
    plan.function = symbolOf(program.function(arguments.function));
  for (Assumption& assumption : plan.options.assumptions)
    assumption.function = plan.function;
  return plan;
}

trace::Trace recordOneFunction(const Arguments& arguments) {
  return recordOneFunction(arguments, readFiles(arguments));
}

trace::Trace recordOneFunction(const Arguments& arguments, Input input) {
  Program program(compileAloud(translateGraphsAndPrintNotes(std::move(input))));
  Arguments chosen = arguments;
  chosen.function = symbolOf(program.function(arguments.function));
  Plan plan = planOf(chosen, program);
  plan.recording = Recording{.details = arguments.details};
  return std::move(runPasses(program, plan).traces.front());
}

} // namespace passlab
