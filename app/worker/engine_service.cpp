#include "app/worker/engine_service.h"

#include "app/commands/graph_input.h"
#include "engine/execution/narration.h"
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/driver.h"
#include "engine/program/notes.h"
#include "engine/program/read_access.h"
#include "engine/recording/budget.h"
#include "system/process.h"

namespace passlab {

EngineService::EngineService() = default;
EngineService::~EngineService() = default;

EngineReply EngineService::answer(EngineRequest request) {
  EngineReply reply;
  try {
    if (!source_ || source_->first != request.input || source_->second != request.reading) {
      source_.reset();
      program_.reset();
      notes_.clear();
      compiled_ = compile(translateGraphs(request.input, notes_), notes_);
      program_ = std::make_unique<Program>(compiled_);
      isFresh_ = true;
      functions_ = program_->functions();
      if (functions_.empty())
        throw InputError(Diagnostic{.file = request.input.files.front().path,
                                    .message = "the program defines no function"});
      source_.emplace(std::move(request.input), request.reading);
    }
    reply.functions = functions_;
    chooseFunction(request);
    reply.notes = notes_;
    reply.trace = record(request);
  } catch (const ReadDenied& error) {
    reply.errors = error.diagnostics();
    reply.deniedPath = error.path();
  } catch (const InputError& error) {
    reply.errors = error.diagnostics();
  }
  return reply;
}

/// A pass whose recording proves too large is run again for its results alone.
trace::Trace EngineService::record(EngineRequest& request) {
  Plan& plan = request.plan;
  while (true)
    try {
      Outcome outcome = request.findings
                            ? execution::runPassesAndTell(takeProgram(), plan, *request.findings)
                            : runPasses(takeProgram(), plan);
      return std::move(outcome.traces.front());
    } catch (const RecordingTooLarge& error) {
      // Questions are answered by steps, and LLVM's passes have no results but their steps.
      if (!plan.options.assumptions.empty() || !plan.options.aliasQuestions.empty() ||
          llvm_pipeline::pipelineOf(error.pass()) || !llvm::is_contained(plan.passes, error.pass()))
        throw;
      plan.recording->resultsOnly.push_back(error.pass());
    }
}

void EngineService::chooseFunction(EngineRequest& request) const {
  std::string& name = request.plan.function;
  if (request.functionLine && std::ranges::count(functions_, name, &FunctionInfo::symbol) == 0)
    name = std::ranges::min_element(functions_, {}, [&](const FunctionInfo& function) {
             return std::pair(function.sourceLine == 0,
                              std::abs(std::int64_t{function.sourceLine} - *request.functionLine));
           })->symbol;
  name = name.empty() ? functions_.front().symbol : findFunction(functions_, name).symbol;
}

void EngineService::loadAhead() {
  if (!source_ || isFresh_)
    return;
  program_.reset();
  program_ = std::make_unique<Program>(compiled_);
  isFresh_ = true;
  // Recording a large function leaves the heap full of holes.
  os::releaseFreeMemory();
}

Program& EngineService::takeProgram() {
  loadAhead();
  isFresh_ = false;
  return *program_;
}

} // namespace passlab
