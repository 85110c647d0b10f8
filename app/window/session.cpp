#include "app/window/session.h"

#include "engine/execution/narration.h"
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/pass_table.h"
#include "views/diagram/step_address.h"
#include "views/diagram/type.h"

namespace passlab {
namespace {

views::PassEntry entryFor(const std::string& name, bool isOn) {
  return {name, views::displayed(titleOfPass(name)), isOn};
}

/// The chosen passes in their order, with each of the others where it would usually run.
std::vector<views::PassEntry> entriesFor(const std::vector<std::string>& chosen) {
  std::vector<views::PassEntry> entries;
  entries.reserve(chosen.size());
  for (const std::string& name : chosen)
    entries.push_back(entryFor(name, true));
  auto place = entries.begin();
  for (const std::string& name : defaultPasses()) {
    const auto listed = std::ranges::find(entries, name, &views::PassEntry::name);
    place = (listed == entries.end() ? entries.insert(place, entryFor(name, false)) : listed) + 1;
  }
  return entries;
}

} // namespace

Session::Session(const QString& executable) : executable_(executable), worker_(executable) {}

bool Session::runs(std::string_view pass) const {
  return std::ranges::count(plan().passes, pass) > 0;
}

const FunctionInfo* Session::function() const {
  if (playhead_.isEmpty())
    return nullptr;
  const auto found =
      std::ranges::find(functions_, playhead_.trace().function, &FunctionInfo::symbol);
  return found == functions_.end() ? nullptr : &*found;
}

void Session::open(Input input, Plan plan, Destination destination) {
  passes_ = entriesFor(plan.passes);
  worker_.cancel();
  request_ = {std::move(input), request_.reading + 1, std::move(plan)};
  goodOptions_ = {request_.plan.options.aliasMode, request_.plan.options.ssa};
  functions_.clear();
  notes_.clear();
  errors_.clear();
  playhead_.load(nullptr, 0);
  run(std::move(destination));
}

void Session::setFile(std::size_t index, SourceFile file) {
  worker_.cancel();
  request_.input.files[index] = std::move(file);
  dropQuestions();
  run(destination_);
}

void Session::setFunction(const std::string& symbol) {
  request_.plan.function = symbol;
  dropQuestions();
  run({});
}

void Session::setOptions(Options options, Destination destination) {
  request_.plan.options = std::move(options);
  run(std::move(destination));
}

void Session::setDetails(bool details) {
  request_.plan.recording->details = details;
  run({});
}

void Session::togglePass(int index) {
  passes_[index].isOn = !passes_[index].isOn;
  dropQuestions();
  run({});
}

void Session::addPass(const std::string& name, int index) {
  const auto place = passes_.insert(passes_.begin() + index, entryFor(name, true));
  // The pass may be listed already.
  const auto earlier = std::count_if(passes_.begin(), place, [&](const views::PassEntry& pass) {
    return pass.isOn && pass.name == name;
  });
  dropQuestions();
  run([name, earlier](const trace::Trace& trace) {
    auto toSkip = earlier;
    for (const trace::PassRun& pass : trace.passes)
      if (pass.name == name && toSkip-- == 0)
        return pass.steps.first;
    return trace.lastStep();
  });
}

/// If the message blames one of LLVM's pipelines, says so and runs the other passes without it.
bool Session::leaveOutFaultyPipeline(const QString& message) {
  for (auto pass = passes_.begin(); pass != passes_.end(); ++pass) {
    const QString blame = pass->title + ": ";
    if (!pass->isOn || !llvm_pipeline::pipelineOf(pass->name) || !message.contains(blame))
      continue;
    refusal_ = "The pipeline " + pass->title + " is left out: " + message.section(blame, 1);
    // One that has worked stays in the list, since the fault may go with the next edit.
    if (!playhead_.isEmpty() && playhead_.trace().findPass(pass->name))
      pass->isOn = false;
    else
      passes_.erase(pass);
    run({});
    return true;
  }
  return false;
}

void Session::setPassOn(std::string_view name, bool isOn) {
  for (views::PassEntry& pass : passes_)
    if (pass.name == name)
      pass.isOn = isOn;
}

void Session::rerun() {
  worker_.cancel();
  ++request_.reading;
  request_.findings.reset();
  run(destination_);
}

void Session::addReadablePaths(const std::vector<std::string>& paths) {
  if (ReadablePaths& readable = request_.input.readablePaths)
    for (const std::string& path : paths)
      if (!std::ranges::contains(*readable, path))
        readable->push_back(path);
  rerun();
}

void Session::stop() {
  worker_.cancel();
  ++asked_;
  fail("Stopped. Press F5 to start again.");
}

bool Session::showFindings(const CheckRequest& checked, execution::Findings findings) {
  checked_ = checked;
  if (!isAsChecked())
    return false;
  // A function that did not run has little to show.
  const std::string& entry = checked.invocation.function;
  const auto counts =
      std::ranges::find(findings.counts, plan().function, &execution::FunctionCounts::symbol);
  if ((counts == findings.counts.end() || counts->blocks.front().count == 0) &&
      plan().options.assumptions.empty() && !entry.empty()) {
    request_.plan.function = entry;
    dropQuestions();
  }
  request_.findings = std::move(findings);
  // The check has read the headers afresh.
  ++request_.reading;
  run([](const trace::Trace& trace) {
    return views::findStep(trace, std::string(execution::pseudoPass.name), "1");
  });
  return true;
}

void Session::dropFindings() {
  request_.findings.reset();
  run({});
}

bool Session::isAsChecked() const {
  Options options = plan().options;
  options.aliasQuestions = checked_.plan.options.aliasQuestions;
  return request_.input == checked_.input && plan().passes == checked_.plan.passes &&
         options == checked_.plan.options;
}

void Session::dropQuestions() {
  for (Options* options : {&request_.plan.options, &goodOptions_}) {
    options->assumptions.clear();
    options->aliasQuestions.clear();
  }
}

void Session::run(Destination destination) {
  request_.plan.passes.clear();
  for (const views::PassEntry& pass : passes_)
    if (pass.isOn)
      request_.plan.passes.push_back(pass.name);
  if (!isAsChecked())
    request_.findings.reset();
  destination_ = std::move(destination);
  isBusy_ = true;
  ++asked_;
  worker_.ask(request_, [this](Worker::Answer answer) {
    if (auto* bytes = std::get_if<std::string>(&answer))
      unpack(std::move(*bytes));
    else if (!leaveOutFaultyPipeline(std::get<QString>(answer)))
      fail("The engine stopped: " + std::get<QString>(answer) +
           ". Your text is safe. Press F5 to try again.");
  });
  Q_EMIT changed();
}

/// On another thread, since a large function's trace takes many frames to read and index.
void Session::unpack(std::string bytes) {
  unpacking_.start([this, asked = asked_, bytes = std::move(bytes)]() mutable {
    Arrival arrival{decode<EngineReply>(std::move(bytes))};
    if (arrival.reply.trace)
      arrival.replay = std::make_shared<trace::Replay>(std::move(*arrival.reply.trace));
    QMetaObject::invokeMethod(this, [this, asked, arrival = std::move(arrival)]() mutable {
      if (asked == asked_)
        arrive(std::move(arrival));
    });
  });
}

void Session::arrive(Arrival arrival) {
  isBusy_ = false;
  errors_.clear();
  notes_ = std::move(arrival.reply.notes);
  if (arrival.reply.functions.empty()) {
    errors_ = std::move(arrival.reply.errors);
    Q_EMIT changed();
    if (!arrival.reply.deniedPath.empty())
      Q_EMIT readDenied(QString::fromStdString(arrival.reply.deniedPath));
    return;
  }

  functions_ = std::move(arrival.reply.functions);
  if (!arrival.replay) {
    if (leaveOutFaultyPipeline(views::displayed(arrival.reply.errors.front().message)))
      return;
    refusal_ = views::displayed(arrival.reply.errors.front().message);
    // The program is sound, so the fault lies in a question or in the function's name.
    if (request_.plan.options != goodOptions_) {
      setOptions(goodOptions_, playhead_.isEmpty() ? destination_ : nullptr);
    } else if (!request_.functionLine) {
      request_.functionLine = 0;
      run(destination_);
    } else {
      fail(std::exchange(refusal_, {}));
    }
    Q_EMIT changed();
    return;
  }

  const trace::Trace& trace = arrival.replay->trace();
  trace::StepIndex step =
      playhead_.isEmpty() ? 0 : views::likeStep(playhead_.trace(), playhead_.step(), trace);
  try {
    step = destination_ ? std::exchange(destination_, nullptr)(trace) : step;
  } catch (const views::AddressError& error) {
    refusal_ = views::displayed(error.what());
  }
  goodOptions_ = request_.plan.options;
  request_.plan.function = trace.function;
  playhead_.load(arrival.replay, step);
  request_.functionLine = function()->sourceLine;
  Q_EMIT changed();
  if (!refusal_.isEmpty())
    Q_EMIT refused(std::exchange(refusal_, {}));
}

void Session::fail(const QString& message) {
  isBusy_ = false;
  errors_ = {{.message = message.toStdString()}};
  Q_EMIT changed();
}

} // namespace passlab
