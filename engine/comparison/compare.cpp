#include "engine/comparison/compare.h"

#include "engine/comparison/analyses.h"
#include "engine/comparison/mentions.h"
#include "engine/comparison/transformations.h"
#include "engine/passes/alias_sets/analysis.h"
#include "engine/passes/alias_sets/pass.h"
#include "engine/passes/context.h"
#include "engine/passes/indvars/pass.h"
#include "engine/passes/local_refs/pass.h"
#include "engine/passes/loops/pass.h"
#include "engine/passes/ranges/pass.h"
#include "engine/pipeline/driver.h"
#include "system/last_words.h"

#include <set>

namespace passlab::comparison {
namespace {

/// A function as the present pass received it.
struct Subject {
  llvm::Function* function;
  std::string symbol;
  Names names;
  Mentions mentions;
};

struct StayPut : llvm::ValueMapConfig<const llvm::Function*> {
  enum { FollowRAUW = false };
};

class Comparer final : public PassObserver {
public:
  explicit Comparer(const llvm::Module& module) : library_(module.getTargetTriple()) {}

  void before(std::string_view pass, const PassContext& context,
              std::span<llvm::Function* const> wanted) override {
    if (!seen_.emplace(pass).second)
      return;
    const os::LastWords lastWords("comparing " + std::string(pass));
    subjects_.clear();
    for (llvm::Function* function : wanted) {
      const Names names = context.report.namesOf(*function);
      // The number of an unnamed function can shift between passes.
      const std::string& symbol = symbols_.insert({function, symbolOf(*function)}).first->second;
      subjects_.push_back(
          {function, symbol, names, Mentions(*function, names, context.tracer(*function))});
    }
    if (pass == local_refs::pass.name)
      beginCells(context.module, wanted);
    else if (pass == indvars::pass.name)
      beginCounters(context.module, wanted);
    else
      compareAnalysis(pass, context.options);
  }

  void after(const PassReport& report) override {
    if (!copy_)
      return;
    const os::LastWords lastWords("comparing " + report.pass);
    // Each transformation reports on the wanted functions, in their order.
    std::vector<llvm::json::Object> results;
    results.reserve(report.functions.size());
    for (const FunctionReport& function : report.functions)
      results.push_back(
          std::move(*llvm::cantFail(llvm::json::parse(function.result)).getAsObject()));
    if (report.pass == local_refs::pass.name)
      concludeCells(results);
    else
      concludeCounters(results);
    copy_.reset();
  }

  std::vector<Comparison> finish(std::span<const trace::Trace> traces) && {
    for (const trace::Trace& trace : traces)
      comparisonOf(trace.function).fingerprint = fingerprintOf(trace);
    return std::move(comparisons_);
  }

private:
  void compareAnalysis(std::string_view pass, const Options& options) {
    alias_sets::Analysis aliases(options.aliasMode);
    for (const Subject& subject : subjects_) {
      llvm::Function& function = *subject.function;
      if (pass == loops::pass.name)
        keep(subject, compareLoops(function, subject.names));
      else if (pass == alias_sets::pass.name)
        keep(subject, compareAliases(function, aliases.setsOf(function), library_, subject.names));
      else if (pass == ranges::pass.name)
        keep(subject, noteAssumptions(compareRanges(function, library_, subject.names), options));
    }
  }

  /// LLVM cannot be given them, so neither side has them.
  static Section noteAssumptions(Section section, const Options& options) {
    if (!options.assumptions.empty())
      section.title += ", without your assumptions";
    return section;
  }

  void beginCells(const llvm::Module& module, std::span<llvm::Function* const> wanted) {
    copy_.emplace(module, wanted);
    for (const auto& [index, subject] : llvm::enumerate(subjects_))
      cells_.emplace_back(*subject.function, copy_->function(index), subject.names);
  }

  void concludeCells(std::span<const llvm::json::Object> results) {
    copy_->run("mem2reg");
    for (const auto& [subject, cells, result] : llvm::zip(subjects_, cells_, results))
      keep(subject, cells.conclude(result));
  }

  void beginCounters(const llvm::Module& module, std::span<llvm::Function* const> wanted) {
    copy_.emplace(module, wanted);
    for (const auto& [index, subject] : llvm::enumerate(subjects_))
      if (std::string obstacle = obstacleToEvolution(*subject.function); obstacle.empty())
        counters_.emplace_back(*subject.function, copy_->function(index), subject.names);
      else
        counters_.emplace_back(std::move(obstacle));
  }

  void concludeCounters(std::span<const llvm::json::Object> results) {
    std::vector<Section> recurrences;
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
      recurrences.push_back(compareRecurrences(copy_->function(index), results[index], library_));
      if (!recurrences.back().skipped.empty())
        copy_->leaveOut(index);
    }
    copy_->run("indvars");
    for (std::size_t index = 0; index < subjects_.size(); ++index) {
      keep(subjects_[index], counters_[index].conclude(results[index]));
      keep(subjects_[index], std::move(recurrences[index]));
    }
  }

  void keep(const Subject& subject, Section section) {
    std::vector<Row> rows;
    for (const Verdict verdict : {Verdict::Different, Verdict::Ours, Verdict::Llvm, Verdict::Same})
      for (Row& row : section.rows)
        if (row.verdict == verdict)
          subject.mentions.link(rows.emplace_back(std::move(row)));
    section.rows = std::move(rows);
    comparisonOf(subject.symbol).sections.push_back(std::move(section));
  }

  Comparison& comparisonOf(const std::string& symbol) {
    const auto [place, isNew] = places_.try_emplace(symbol, comparisons_.size());
    return isNew ? comparisons_.emplace_back(Comparison{symbol}) : comparisons_[place->second];
  }

  llvm::TargetLibraryInfoImpl library_;
  std::set<std::string> seen_;
  llvm::ValueMap<const llvm::Function*, std::string, StayPut> symbols_;
  std::vector<Subject> subjects_;
  /// Only while a transformation is being compared.
  std::optional<PeerCopy> copy_;
  // One for each subject.
  std::vector<CellComparison> cells_;
  std::vector<CounterComparison> counters_;

  std::vector<Comparison> comparisons_;
  llvm::StringMap<std::size_t> places_;
};

} // namespace

std::vector<Comparison> compareWithLlvm(Program& program, Plan plan) {
  plan.report = ReportFormat::Json;
  Comparer comparer(program.module());
  const Outcome outcome = runPasses(program, plan, &comparer);
  return std::move(comparer).finish(outcome.traces);
}

} // namespace passlab::comparison
