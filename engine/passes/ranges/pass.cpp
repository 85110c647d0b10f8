#include "engine/passes/ranges/pass.h"

#include "engine/passes/ranges/assumptions.h"
#include "engine/passes/ranges/ranges.h"
#include "engine/passes/ranges/result.h"
#include "engine/passes/ranges/steps.h"

namespace passlab::ranges {
namespace {

void showResult(const Result& result, Tracer trace) {
  if (result.empty()) {
    trace.step(steps::noIntegers);
    trace.idle("no integers");
    return;
  }
  const auto bounded =
      llvm::count_if(result, [](const ValueRange& entry) { return !entry.range.isFullSet(); });
  const std::size_t assumed =
      llvm::count_if(result, [](const ValueRange& entry) { return entry.basis != Basis::Proved; });
  const Count integers{result.size(), "integer"};
  if (assumed > 0)
    trace.step(steps::resultAssuming, bounded, integers, Count{assumed, "range"});
  else
    trace.step(steps::result, bounded, integers);
  trace.summary(bounded, " of ", result.size(), " bounded");
}

void run(PassContext& context) {
  const Narrowings narrowings = resolveAssumptions(context);
  for (llvm::Function* function : context.functions) {
    const Tracer trace = context.tracer(*function);
    Ranges ranges(*function, trace);
    ranges.beginChapter(steps::evaluating);
    Result result = evaluateAll(ranges, *function);
    if (const auto own = narrowings.find(function); own != narrowings.end())
      assume(ranges, own->second, result);
    ranges.beginResult();
    if (trace)
      showResult(result, trace);
    context.report.add(*function, result);
  }
}

} // namespace

Result evaluateAll(Ranges& ranges, llvm::Function& function) {
  Result result;
  for (llvm::Value* value : integersOf(function))
    result.push_back({value, *ranges.get(value)});
  return result;
}

void assume(Ranges& ranges, llvm::ArrayRef<Narrowing> narrowings, Result& result) {
  ranges.beginChapter(steps::assuming);
  llvm::SmallPtrSet<const llvm::Value*, 4> supplied;
  for (const auto& [value, range] : narrowings) {
    ranges.narrow(value, range);
    // At once, so that the next assumption does not seem to be the cause.
    ranges.get(value);
    if (!range.isFullSet())
      supplied.insert(value);
  }
  for (auto& [value, range, basis] : result) {
    const Range proved = std::exchange(range, *ranges.get(value));
    if (supplied.contains(value))
      basis = Basis::Assumed;
    else if (range != proved)
      basis = Basis::FollowsFromAssumption;
  }
}

const GraphKind treeGraph{.name = "expression-tree",
                          .title = "Expression",
                          .whenEmpty = "An integer's expression appears here while the ranges "
                                       "pass evaluates it.",
                          .validity = trace::Validity::UntilCodeChanges};

const PassDescription pass{
    .name = "ranges",
    .title = "Ranges",
    .question = "How small and how large can each integer get?",
    .about =
#include "engine/passes/ranges/about.md.inc"
        , .diagram = &treeGraph, .worksBestAfter = "local-refs", .run = run, .mark = mark};

} // namespace passlab::ranges
