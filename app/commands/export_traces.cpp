#include "app/commands/export_traces.h"

#include "app/commands/commands.h"
#include "app/commands/graph_input.h"
#include "app/commands/loading.h"
#include "app/commands/terminal.h"
#include "app/worker/engine_service.h"
#include "engine/pipeline/driver.h"
#include "engine/recording/budget.h"
#include "system/worker.h"

#include <iostream>

namespace passlab {
namespace {

std::vector<trace::Trace> recordInOrder(Program& program, const Plan& plan) {
  llvm::StringMap<std::size_t> indices;
  for (const FunctionInfo& function : program.functions())
    indices.try_emplace(function.symbol, indices.size());
  if (indices.empty())
    throw InputError("the program defines no function");
  std::vector<trace::Trace> traces = runPasses(program, plan).traces;
  std::ranges::sort(traces, {},
                    [&](const trace::Trace& trace) { return indices.lookup(trace.function); });
  return traces;
}

/// A recording past its limit aborts a pass halfway, so the passes start again without recording
/// that function.
std::vector<trace::Trace> recordAll(const Input& compiled, Plan plan) {
  while (true) {
    Program program(compiled);
    const std::size_t functionCount = program.functions().size();
    try {
      return recordInOrder(program, plan);
    } catch (const RecordingTooLarge& error) {
      plan.recording->excludedSymbols.push_back(error.symbol());
      if (plan.recording->excludedSymbols.size() == functionCount)
        throw;
      reportSkippedFunction(error.diagnostics().front().message);
    }
  }
}

std::vector<trace::Trace> recordForWindow(bool allFunctions) {
  os::watchWindow();
  auto request = std::get<EngineRequest>(
      decode<WorkerRequest>(std::string(std::istreambuf_iterator<char>(std::cin), {})));
  if (allFunctions) {
    request.plan.function.clear();
    return recordAll(compile(translateGraphs(std::move(request.input))), request.plan);
  }
  EngineReply reply = EngineService().answer(std::move(request));
  if (!reply.trace)
    throw InputError(std::move(reply.errors));
  std::vector<trace::Trace> traces;
  traces.push_back(std::move(*reply.trace));
  return traces;
}

} // namespace

void reportSkippedFunction(const std::string& reason) {
  printError(std::string(skippedFunctionPrefix) + reason);
}

std::vector<trace::Trace> tracesToExport(const Arguments& arguments) {
  if (arguments.exporting.forWindow)
    return recordForWindow(arguments.exporting.allFunctions);
  if (arguments.exporting.allFunctions)
    return recordAll(compileAloud(readInput(arguments)),
                     {.passes = arguments.passes,
                      .options = arguments.options,
                      .recording = Recording{.details = arguments.details}});
  std::vector<trace::Trace> traces;
  traces.push_back(recordOneFunction(arguments));
  return traces;
}

} // namespace passlab
