#include "engine/pipeline/driver.h"

#include "engine/passes/context.h"
#include "engine/passes/llvm_pipeline/narrator.h"
#include "engine/passes/llvm_pipeline/pass.h"
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/pass_table.h"
#include "engine/program/followed_function.h"
#include "engine/recording/function_recorder.h"
#include "engine/recording/table.h"

#include <llvm/IR/ModuleSlotTracker.h>

namespace passlab {
namespace {

const ChapterKind opening{.title = "The program"};
const StepKind asLoaded{
    .name = "load",
    .parameters = {{"function"}, {"blocks"}, {"instructions"}},
    .title = "The function {function}, before any pass",
    .reason = "It has {blocks} and {instructions}. Each step from here is one decision of a pass."};

const ChapterKind resultsAlone{.title = "Result",
                               .pseudocode = {"run the pass without recording its steps"}};
const StepKind unrecorded{
    .name = "unrecorded",
    .parameters = {{"function"}},
    .title = "This pass has run, but without its steps",
    .reason = "On {function} they pass the limit for a recording. The state pane has the start of "
              "the results, and the command passlab analyze prints them all."};

/// The recorders of one run.
class Recorders {
public:
  void open(const Program& program, std::span<llvm::Function* const> functions,
            const Recording& recording) {
    globals_.rememberGlobals(program.module());
    if (recording.details)
      slots_.emplace(&program.module());
    for (llvm::Function* function : functions) {
      if (llvm::is_contained(recording.excludedSymbols, symbolOf(*function)))
        continue;
      FunctionRecorder& on =
          recorders_.emplace_back(program, globals_, *function, slots_ ? &*slots_ : nullptr);
      on.audit = recording.audit;
      for (const PassDescription* pass : passTable())
        if (pass->diagram)
          on.recorder.openGraph(*pass->diagram);
      const Tracer trace(on);
      on.recorder.beginPass("", opening.title);
      trace.chapter(opening);
      trace.step(asLoaded, function, Count{function->size(), "block"},
                 Count{function->getInstructionCount(), "instruction"});
    }
  }

  /// The last pass may have deleted or replaced some.
  void followFunctions() {
    tracers_.clear();
    for (FunctionRecorder& on : recorders_)
      if (const llvm::Function* function = on.listing.function())
        tracers_[function] = Tracer(on);
  }

  void beginPass(const std::string& name) {
    for (FunctionRecorder& on : recorders_) {
      on.recorder.beginPass(name, titleOfPass(name));
      on.budget.open(on.recorder.trace());
      if (!on.listing.function())
        llvm_pipeline::showGone(Tracer(on));
    }
  }

  /// In place of the steps of a pass that has run unrecorded.
  void showResults(const PassReport& report) {
    constexpr std::size_t mostLines = 200;
    constexpr std::size_t mostLetters = 200;
    for (FunctionRecorder& on : recorders_) {
      const auto found = std::ranges::find(report.functions, on.recorder.trace().function,
                                           &FunctionReport::symbol);
      if (found == report.functions.end())
        continue;
      on.budget.close();
      const Tracer trace(on);
      trace.changedAll();
      trace.chapter(resultsAlone);
      const Table table(trace, "Results");
      llvm::StringRef rest = found->result;
      for (std::size_t row = 1; row <= mostLines && !rest.empty(); ++row) {
        const auto [line, others] = rest.split('\n');
        const std::size_t cut = line.find(' ', mostLetters);
        table.set(row, line.substr(0, cut).trim().str() + (cut < line.size() ? " …" : ""));
        rest = others;
      }
      trace.step(unrecorded, on.listing.function());
      trace.summary("results only");
    }
  }

  const llvm::DenseMap<const llvm::Function*, Tracer>& tracers() const { return tracers_; }

  std::vector<trace::Trace> finish() && {
    std::vector<trace::Trace> traces;
    for (; !recorders_.empty(); recorders_.pop_front())
      traces.push_back(std::move(recorders_.front().recorder).finish());
    return traces;
  }

private:
  Names globals_;
  std::optional<llvm::ModuleSlotTracker> slots_;
  std::deque<FunctionRecorder> recorders_;
  llvm::DenseMap<const llvm::Function*, Tracer> tracers_;
};

/// The definitions of one moment, since LLVM's passes can delete, replace and add functions.
class Functions {
public:
  Functions(const Program& program, const std::string& only) : module_(program.module()) {
    if (!only.empty())
      only_.emplace(program.function(only));
  }

  std::vector<llvm::Function*> defined() const { return definitionsIn(module_); }

  /// None if the user asked about one, and that is gone.
  std::vector<llvm::Function*> wanted() {
    if (!only_)
      return defined();
    return only_->get() ? std::vector{only_->get()} : std::vector<llvm::Function*>();
  }

  bool wantsOnlyOne() const { return only_.has_value(); }

private:
  llvm::Module& module_;
  std::optional<FollowedFunction> only_;
};

PassReport runPass(const std::string& name, bool isLast, llvm::Module& module, const Plan& plan,
                   Functions& functions, const Recorders& recorders, PassObserver* observer) {
  const PassDescription& pass = findPass(name);
  const std::optional<std::string_view> pipeline = llvm_pipeline::pipelineOf(name);
  const std::vector<llvm::Function*> wanted = functions.wanted();
  // A recording of one function has no use for what the last pass would make of the others.
  const bool onlyStepsCount = plan.recording && isLast && pass.isLocal;
  const std::vector<llvm::Function*> given =
      pass.transforms && !onlyStepsCount ? functions.defined() : wanted;
  // A function that is gone, or may be replaced, cannot be told by its address.
  const bool picksByName = functions.wantsOnlyOne() && (pipeline || wanted.empty());
  const llvm::Function* only = functions.wantsOnlyOne() && !picksByName ? wanted.front() : nullptr;
  Report report(module, plan.report, only);
  PassContext context{module, given, plan.options, report, recorders.tracers()};
  if (observer)
    observer->before(name, context, wanted);
  // An analysis that nobody will see has no effect.
  if (pipeline)
    llvm_pipeline::run(context, *pipeline);
  else if (pass.transforms || plan.report != ReportFormat::None || !recorders.tracers().empty())
    pass.run(context);

  PassReport finished = std::move(report).finish(name);
  if (picksByName)
    std::erase_if(finished.functions, [left = functions.wanted()](const FunctionReport& each) {
      return left.empty() || each.symbol != symbolOf(*left.front());
    });
  if (observer)
    observer->after(finished);
  return finished;
}

} // namespace

Outcome runPasses(Program& program, const Plan& plan, PassObserver* observer,
                  llvm::function_ref<void(const Pause&)> atPause) {
  std::vector<const PassDescription*> passes;
  passes.reserve(plan.passes.size());
  for (const std::string& name : plan.passes)
    passes.push_back(&findPass(name));

  Functions functions(program, plan.function);
  Outcome outcome;
  Recorders recorders;
  for (std::size_t done = 0;; ++done) {
    if (plan.recording && plan.recording->skippedPasses == done) {
      if (functions.wantsOnlyOne() && functions.wanted().empty())
        throw InputError("LLVM has deleted the function '" + plan.function + "'");
      recorders.open(program, functions.wanted(), *plan.recording);
    }
    recorders.followFunctions();
    if (atPause)
      atPause({passes, static_cast<std::uint32_t>(done), recorders.tracers()});
    if (done == plan.passes.size())
      break;
    const std::string& name = plan.passes[done];
    recorders.beginPass(name);
    if (plan.recording && llvm::is_contained(plan.recording->resultsOnly, name)) {
      const Plan plain{.options = plan.options, .report = ReportFormat::Text};
      recorders.showResults(outcome.reports.emplace_back(
          runPass(name, false, program.module(), plain, functions, {}, observer)));
      continue;
    }
    outcome.reports.push_back(runPass(name, done + 1 == plan.passes.size(), program.module(), plan,
                                      functions, recorders, observer));
  }
  outcome.traces = std::move(recorders).finish();
  return outcome;
}

} // namespace passlab
