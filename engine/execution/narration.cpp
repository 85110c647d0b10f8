#include "engine/execution/narration.h"

#include "engine/execution/behaviour.h"
#include "engine/execution/stage_narration.h"
#include "engine/execution/steps.h"
#include "engine/pipeline/driver.h"
#include "engine/recording/function_recorder.h"
#include "engine/recording/table.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab::execution {
namespace {

constexpr std::size_t mostLines = 200;
constexpr std::size_t mostColumns = 200;

template <class PerFunction>
const PerFunction* entryFor(const llvm::Function& function, const std::vector<PerFunction>& all) {
  const auto found = std::ranges::find(all, symbolOf(function), &PerFunction::symbol);
  return found == all.end() ? nullptr : &*found;
}

std::vector<std::string> linesOf(llvm::StringRef text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const auto [line, rest] = text.split('\n');
    lines.push_back(line.rtrim('\r').take_front(mostColumns).str() +
                    (line.size() > mostColumns ? "…" : ""));
    std::ranges::replace(lines.back(), '\t', ' ');
    text = rest;
  }
  return lines;
}

/// One column while the two runs agree; otherwise both, from just before they part.
void showStream(Tracer trace, std::optional<Table>& table, std::string_view title,
                const std::string& before, const std::string& after, bool agree) {
  std::vector<std::string> first = linesOf(before);
  std::vector<std::string> second = linesOf(after);
  agree |= first == second;
  if (agree && first.empty())
    return;
  using Columns = std::initializer_list<std::string_view>;
  std::size_t start = 0;
  if (agree) {
    table.emplace(trace, title, Columns{"Line", "Text"});
  } else {
    table.emplace(trace, title, Columns{"Line", "Before the passes", "After"});
    start =
        std::max<std::ptrdiff_t>(std::ranges::mismatch(first, second).in1 - first.begin() - 2, 0);
    first.resize(std::max(first.size(), second.size()));
  }
  second.resize(first.size());
  for (std::size_t line = start; line < std::min(first.size(), start + mostLines); ++line)
    table->set(line + 1, first[line], second[line]);
}

std::string inWords(const Tally& tally) {
  if (tally.checked == 0)
    return "none to check";
  return std::to_string(tally.checked) + " checked, " +
         (tally.violated == 0 ? "none" : std::to_string(tally.violated)) + " false";
}

class Narrator {
public:
  Narrator(Tracer trace, llvm::Function& function, const Findings& findings)
      : trace_(trace),
        function_(function),
        findings_(findings),
        counts_(entryFor(function, findings.counts)) {
    if (counts_ && counts_->blocks.size() != function.size())
      counts_ = nullptr;
  }

  void tell(const std::vector<StageNarration>& stages) const {
    trace_.recorder().recorder.beginPass(std::string(pseudoPass.name),
                                         std::string(pseudoPass.title));
    tellVerdict();
    if (counts_)
      tellCounts();
    for (const StageNarration& stage : stages)
      stage.tell();
    trace_.summary(summary());
  }

private:
  std::string summary() const {
    if (!findings_.violations.empty())
      return "found a fault";
    if (!findings_.failures.empty())
      return "incomplete";
    if (llvm::is_contained(llvm::map_range(findings_.undefined, std::mem_fn(&Remark::kind)),
                           "undefined"))
      return "undefined behaviour";
    if (findings_.before.ending != Ending::Exited)
      return wasCutShort(findings_.before) ? "did not finish" : "crashed";
    return findings_.behaviour == Behaviour::Same ? "no fault found" : "not comparable";
  }

  Text claimsSentence() const {
    const std::uint64_t violated =
        findings_.ranges.violated + findings_.aliases.violated + findings_.runsOnce.violated;
    if (violated > 0)
      return trace_.text("The run contradicts ", Count{violated, "claim"}, ".");
    if (!findings_.failures.empty())
      return trace_.text("The check is incomplete.");
    if (!findings_.undefined.empty())
      return findings_.behaviour == Behaviour::Undecided && !wasCutShort(findings_.before)
                 ? Text()
                 : trace_.text("The run met ", findings_.undefined.front().message, ".");
    const std::uint64_t checked =
        findings_.ranges.checked + findings_.aliases.checked + findings_.runsOnce.checked;
    return checked == 0 ? trace_.text("It put no claim to the test.")
                        : trace_.text("It tested ", Count{checked, "claim"},
                                      " and showed none to be false.");
  }

  /// A mention that takes the source pane to the line.
  Text placeOf(const Remark& remark) const {
    if (remark.line == 0)
      return {};
    const std::string label = "line " + std::to_string(remark.line);
    return trace_.text(
        " at ", trace_.recorder().recorder.addEntity(
                    {.llvmLabel = label, .textbookLabel = label, .sourceLine = remark.line}));
  }

  void tellVerdict() const {
    trace_.chapter(steps::verdict);
    showCounts();
    const bool agree = findings_.behaviour == Behaviour::Same || wasCutShort(findings_.before);
    std::optional<Table> output;
    std::optional<Table> errors;
    showStream(trace_, output, "Output", findings_.before.output, findings_.after.output, agree);
    showStream(trace_, errors, "Error output", findings_.before.errors, findings_.after.errors,
               agree);
    const Table table(trace_, "The whole program", {"Check", "Outcome"});
    table.set("Before", outcomeOf(findings_.before));
    table.set("After", outcomeOf(findings_.after));
    table.set("Ranges", inWords(findings_.ranges));
    table.set("No alias", inWords(findings_.aliases));
    table.set("Runs once", inWords(findings_.runsOnce));
    trace_.step(steps::ran, findings_.call, outcomeOf(findings_.before), findings_.comparison,
                claimsSentence());

    for (const Remark& remark : findings_.violations)
      if (remark.kind != "behaviour")
        trace_.step(steps::violation, remark.message, placeOf(remark));
    for (const Remark& remark : findings_.undefined)
      trace_.step(remark.kind == "poison" ? steps::poison : steps::undefined, remark.message,
                  placeOf(remark));
    for (const std::string& failure : findings_.failures)
      trace_.step(steps::note, failure);
    for (const std::string& note : findings_.notes)
      trace_.step(steps::note, note);
  }

  void showCounts() const {
    if (!counts_)
      return;
    for (const auto& [block, counted] : llvm::zip(function_, counts_->blocks)) {
      trace_.badge(&block, counted.count == 0 ? "never ran" : "ran " + timesInWords(counted.count));
      unsigned index = 0;
      for (const auto& [to, edge] : llvm::zip(llvm::successors(&block), counted.edges))
        trace_.badge(Edge{&block, to, index++}, edge.count, "×");
    }
  }

  void tellCounts() const {
    trace_.chapter(steps::counting);
    showCounts();
    const std::vector<BlockCount>& counts = counts_->blocks;
    const Table table(trace_, "Blocks", {"Block", "Times run"});
    const Facts facts(trace_, "Times run", trace::Validity::UntilEdgesChange);
    std::vector<Block> unused;
    for (const auto& [block, counted] : llvm::zip(function_, counts)) {
      table.set(&block, counted.count);
      facts.set(&block, counted.count);
      if (counted.count == 0)
        unused.push_back(&block);
    }
    if (counts.front().count == 0) {
      trace_.step(steps::neverCalled, &function_, findings_.call);
      return;
    }
    const auto busiest = std::ranges::max_element(counts, {}, &BlockCount::count);
    trace_.step(steps::counted, &function_, timesInWords(counts.front().count),
                &*std::next(function_.begin(), busiest - counts.begin()),
                timesInWords(busiest->count),
                unused.empty() ? trace_.text("Every block ran.")
                               : trace_.text("This run never reached ", unused, "."));
  }

  Tracer trace_;
  llvm::Function& function_;
  const Findings& findings_;
  const FunctionCounts* counts_;
};

} // namespace

const PassDescription pseudoPass{.name = "check",
                                 .title = "Run and check",
                                 .question = "Does a real run agree with the passes?",
                                 .about =
#include "engine/execution/about.md.inc"
};

Outcome runPassesAndTell(Program& program, const Plan& plan, const Findings& findings) {
  // By recorder, since one of LLVM's passes may replace the function.
  llvm::DenseMap<const FunctionRecorder*, std::vector<StageNarration>> stages;
  return runPasses(program, plan, nullptr, [&](const Pause& pause) {
    const auto stage = std::ranges::find(findings.stages, pause.done, &Stage::passesDone);
    for (llvm::Function& function : program.module()) {
      const Tracer trace = pause.tracers.lookup(&function);
      if (!trace || function.isDeclaration())
        continue;
      if (stage != findings.stages.end())
        if (const ObservedFunction* observed = entryFor(function, stage->functions))
          stages[&trace.recorder()].emplace_back(trace, function, *stage, *observed);
      if (pause.done == pause.passes.size())
        Narrator(trace, function, findings).tell(stages[&trace.recorder()]);
    }
  });
}

} // namespace passlab::execution
