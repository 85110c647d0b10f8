#include "engine/pipeline/marking.h"

#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/driver.h"
#include "engine/pipeline/pass_table.h"

#include <llvm/ADT/StringExtras.h>

#include <ranges>

namespace passlab {
namespace {

using Pipeline = std::vector<std::string>;

constexpr std::size_t mostPasses = 64;
/// Each one reloads the program.
constexpr std::ptrdiff_t maxSeparateRecordings = 32;

/// Our results for the last pass of a plan, by symbol. The whole program's go by the empty one.
class Reference {
public:
  Reference(const Input& input, const Plan& plan) {
    Program program(input);
    read(program, plan);
  }
  /// For a pass that leaves the program as it is.
  Reference(Program& received, Plan plan) {
    plan.passes = {plan.passes.back()};
    read(received, plan);
  }

  JsonPart of(const std::string& symbol) const {
    static const std::string file = "our own results";
    const auto found = results_.find(symbol);
    return found == results_.end() ? JsonPart() : JsonPart(file, found->second);
  }

private:
  void read(Program& program, Plan plan) {
    plan.report = ReportFormat::Json;
    const PassReport report = std::move(runPasses(program, plan).reports.back());
    if (!report.module.empty())
      results_.emplace("", llvm::cantFail(llvm::json::parse(report.module)));
    for (const FunctionReport& function : report.functions)
      results_.emplace(function.symbol, llvm::cantFail(llvm::json::parse(function.result)));
  }

  std::map<std::string, llvm::json::Value> results_;
};

/// The program as a pass receives it. Passes that follow one another often receive the same.
class Received {
public:
  explicit Received(const MarkingRequest& request) : request_(request) {}

  /// It lasts until the next call.
  Program& by(Pipeline passes) {
    passes.pop_back();
    std::erase_if(passes, [](const std::string& pass) { return !findPass(pass).transforms; });
    if (!program_ || passes != done_) {
      program_.emplace(request_.input);
      done_ = passes;
      runPasses(*program_, {passes, request_.options});
    }
    return *program_;
  }

private:
  const MarkingRequest& request_;
  Pipeline done_;
  std::optional<Program> program_;
};

class PassMarking {
public:
  PassMarking(const MarkingRequest& request, const Pipeline& passes, Program& received)
      : request_(request),
        plan_{passes, request.options, request.function},
        received_(received),
        ours_(findPass(passes.back()).transforms ? Reference(request.input, plan_)
                                                 : Reference(received, plan_)) {}

  MarkedPass mark(const JsonPart& entry) && {
    const std::map<const llvm::Function*, JsonPart> given = resolveFunctions(entry["functions"]);
    if (ours_.of(""))
      markOne(nullptr, entry["module"]);
    else if (entry["module"])
      entry["module"].refuse("this pass has no result for the whole program");
    for (const llvm::Function& function : received_.module())
      if (const auto result = given.find(&function); ours_.of(symbolOf(function)))
        markOne(&function, result == given.end() ? JsonPart() : result->second);
    return {std::move(plan_), std::move(score_)};
  }

private:
  /// Records a difference for each key of `functions` that is not a defined function.
  std::map<const llvm::Function*, JsonPart> resolveFunctions(const JsonPart& functions) {
    NameResolver resolver(received_.module(), nullptr);
    std::map<const llvm::Function*, JsonPart> results;
    for (const auto& [symbol, result] : functions.entries()) {
      const auto* function = llvm::dyn_cast_or_null<llvm::Function>(resolver.findGlobal(symbol));
      if (!function || function->isDeclaration())
        score_.differences.push_back(
            {symbol, {.subject = "a function that the program does not define"}, nullptr, symbol});
      else if (!results.emplace(function, result).second)
        result.refuse("another key names the same function");
    }
    return results;
  }

  void markOne(const llvm::Function* function, const JsonPart& given) {
    const std::string symbol = function ? symbolOf(*function) : "";
    const auto variant = [&](const Options& options) {
      if (!variant_ || variant_->first != options)
        variant_.emplace(options,
                         Reference(request_.input, {plan_.passes, options, plan_.function}));
      return variant_->second.of(symbol);
    };
    Marker marker(received_.module(), function, plan_.options, request_.required, variant, score_);
    marker.ours = ours_.of(symbol);
    marker.given = given;
    std::vector<std::string> keys;
    for (const auto& [key, part] : marker.ours.entries())
      keys.push_back(key);
    given.allowOnly(keys);
    findPass(plan_.passes.back()).mark(marker);
  }

  const MarkingRequest& request_;
  Plan plan_;
  const Program& received_;
  Reference ours_;
  std::optional<std::pair<Options, Reference>> variant_;
  Score score_;
};

/// The passes that `--passes` puts before the answers' pass at `index`, and that one.
Pipeline pipelineAsked(const Pipeline& asked, const Pipeline& named, std::size_t index,
                       const JsonPart& entry) {
  auto earlier = std::count(named.begin(), named.begin() + index, named[index]);
  for (auto pass = asked.begin(); pass != asked.end(); ++pass)
    if (*pass == named[index] && earlier-- == 0)
      return {asked.begin(), pass + 1};
  entry["pass"].refuse("--passes does not run this pass, or not so often");
}

/// A student's passes may each have read the program as given, or have run one after another,
/// in the order of the answers or in the usual one. Only transformations make a difference.
std::vector<Pipeline> pipelinesMeant(const Pipeline& named, std::size_t index) {
  const auto after = [&](Pipeline earlier) {
    std::erase_if(earlier, [&](const std::string& pass) {
      return !findPass(pass).transforms || !llvm::is_contained(named, pass);
    });
    earlier.push_back(named[index]);
    return earlier;
  };
  Pipeline usual = defaultPasses();
  usual.erase(std::ranges::find(usual, named[index]), usual.end());
  std::vector<Pipeline> pipelines;
  for (const Pipeline& each :
       {after({named.begin(), named.begin() + index}), after(usual), after({})})
    if (!llvm::is_contained(pipelines, each))
      pipelines.push_back(each);
  return pipelines;
}

MarkedPass markByBest(const MarkingRequest& request, const std::vector<Pipeline>& pipelines,
                      const JsonPart& entry, Received& received) {
  const auto faults = [](const MarkedPass& marked) {
    return std::pair(marked.score.count(Verdict::Wrong), marked.score.differences.size());
  };
  std::optional<MarkedPass> best;
  for (const Pipeline& pipeline : pipelines) {
    if (best && best->score.differences.empty())
      break;
    if (MarkedPass marked = PassMarking(request, pipeline, received.by(pipeline)).mark(entry);
        !best || faults(marked) < faults(*best))
      best = std::move(marked);
  }
  return *std::move(best);
}

/// A document may be one pass's entry by itself.
std::vector<JsonPart> entriesOf(const JsonPart& document) {
  if (document["format"] && document["format"].integer() != "1")
    document["format"].refuse("only format 1 exists");
  if (document["pass"])
    return {document};
  document.allowOnly({"format", "passes"});
  std::vector<JsonPart> entries = document.needed("passes").items();
  if (entries.size() > mostPasses)
    document["passes"].refuse("there can be at most " + std::to_string(mostPasses));
  return entries;
}

/// An LLVM pipeline can write files, so the answers alone never make one run.
std::string passOf(const JsonPart& entry, const MarkingRequest& request) {
  entry.allowOnly({"pass", "functions", "module", "ms", "format"});
  if (!llvm_pipeline::pipelineOf(entry.needed("pass").text()))
    return entry["pass"].word(defaultPasses());
  if (!request.passes)
    entry["pass"].refuse("an LLVM pipeline runs only if --passes names it");
  return entry["pass"].text();
}

void checkSomethingWasMarked(const MarkingRequest& request, const std::vector<MarkedPass>& passes,
                             const JsonPart& document) {
  std::set<std::string> keys;
  std::size_t claims = 0;
  for (const MarkedPass& pass : passes) {
    keys.insert(pass.score.keys.begin(), pass.score.keys.end());
    claims += pass.score.right + pass.score.differences.size();
  }
  for (const std::string& key : request.required)
    if (!keys.empty() && !keys.contains(key))
      document.refuse("--require asks for '" + key + "', but the passes here have only " +
                      llvm::join(keys, ", "));
  if (claims == 0)
    document.refuse("there is no result to mark");
}

/// Finds a trace's steps by their kinds and by what their arguments name.
class StepIndexer {
public:
  explicit StepIndexer(const trace::Trace& trace) : trace_(trace) {
    const trace::StepRange steps = trace.passes.back().steps;
    for (trace::StepIndex step = steps.first; step <= steps.last; ++step)
      for (const auto& [parameter, argument] :
           llvm::zip_equal(trace.kindOf(step).parameters, trace.steps[step].arguments))
        for (const trace::Mention& mention : trace[argument.text].mentions)
          steps_[{parameter.name, trace[mention.name.entity].llvmLabel}].push_back(step);
  }

  trace::StepIndex find(const std::vector<StepQuery>& queries) {
    for (const StepQuery& query : queries) {
      const auto matches = [&](trace::StepIndex step) {
        return llvm::is_contained(query.kinds, trace_.kindOf(step).name) &&
               llvm::all_of(query.naming, [&](const auto& naming) {
                 return std::ranges::binary_search(steps_[naming], step);
               });
      };
      const auto rarest = std::ranges::min_element(
          query.naming, {}, [&](const auto& naming) { return steps_[naming].size(); });
      for (const trace::StepIndex step : llvm::reverse(steps_[*rarest]))
        if (matches(step))
          return step;
    }
    return trace_.lastStep();
  }

private:
  const trace::Trace& trace_;
  std::map<std::pair<std::string, std::string>, std::vector<trace::StepIndex>> steps_;
};

/// Records the last pass of `plan` on `function`, or on every function if that is empty. The trace
/// opens only at that pass, so that it numbers unnamed values as the results do. Returns nothing
/// if a recording exceeds its limit, or an LLVM pipeline has deleted `function`.
std::optional<std::vector<trace::Trace>> tryRecordLastPass(Program& program, Plan plan,
                                                           const std::string& function) {
  plan.function = function;
  plan.recording = Recording{.skippedPasses = static_cast<std::uint32_t>(plan.passes.size() - 1)};
  try {
    return runPasses(program, plan).traces;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

} // namespace

std::vector<MarkedPass> markAnswers(const MarkingRequest& request, const JsonPart& document) {
  const std::vector<JsonPart> entries = entriesOf(document);
  Pipeline named;
  for (const JsonPart& entry : entries)
    named.push_back(passOf(entry, request));

  std::vector<MarkedPass> passes;
  Received received(request);
  for (const auto& [index, entry] : llvm::enumerate(entries))
    if (findPass(named[index]).mark)
      passes.push_back(markByBest(request,
                                  request.passes ? std::vector<Pipeline>{pipelineAsked(
                                                       *request.passes, named, index, entry)}
                                                 : pipelinesMeant(named, index),
                                  entry, received));
    else if (!llvm_pipeline::pipelineOf(named[index]))
      entry["pass"].refuse("PassLab cannot mark this pass; leave it out");
  checkSomethingWasMarked(request, passes, document);
  return passes;
}

void findDecidingSteps(
    const Input& input, const MarkedPass& marked,
    llvm::function_ref<void(const Difference&, const trace::Trace&, trace::StepIndex)> found) {
  if (marked.score.differences.empty())
    return;
  Program program(input);
  std::set<std::string> defined;
  for (const FunctionInfo& function : program.functions())
    defined.insert(function.symbol);
  const std::string first = symbolOf(program.function(marked.plan.function));
  std::map<std::string, std::vector<const Difference*>> byFunction;
  for (const Difference& difference : marked.score.differences) {
    const std::string& own =
        difference.function.empty() ? difference.claim.function : difference.function;
    byFunction[defined.contains(own) ? own : first].push_back(&difference);
  }

  const auto reportSteps = [&](Program& loaded, const std::string& function) {
    const auto traces = tryRecordLastPass(loaded, marked.plan, function);
    if (!traces)
      return false;
    for (const trace::Trace& trace : *traces)
      if (const auto differences = byFunction.find(trace.function); differences != byFunction.end())
        for (StepIndexer steps(trace); const Difference* difference : differences->second)
          found(*difference, trace, steps.find(difference->claim.decidedBy));
    return true;
  };
  if (reportSteps(program, byFunction.size() == 1 ? byFunction.begin()->first : "") ||
      byFunction.size() == 1)
    return;
  // One function has failed the joint recording, so the others are recorded separately.
  for (const std::string& function :
       byFunction | std::views::keys | std::views::take(maxSeparateRecordings)) {
    Program reloaded(input);
    reportSteps(reloaded, function);
  }
}

} // namespace passlab
