// What must hold of every pass, tried on every pitfall and sample.
#include "engine/pipeline/pass_table.h"
#include "engine/trace/replay.h"
#include "engine/trace/wording.h"
#include "tests/support/programs.h"
#include "tests/support/shown.h"

#include <gmock/gmock.h>
#include <llvm/Support/Regex.h>

namespace passlab::test {
namespace {

using trace::StepIndex;

/// All the passes together, and each alone.
std::vector<Plan> plans() {
  std::vector<Plan> all{{defaultPasses()},
                        {defaultPasses(), {AliasMode::Steensgaard, SsaForm::Minimal}}};
  for (const std::string& pass : defaultPasses())
    all.push_back({{pass}});
  for (Plan& plan : all) {
    plan.report = ReportFormat::Json;
    plan.recording = Recording{.audit = true};
  }
  return all;
}

class EveryProgram : public testing::TestWithParam<std::string> {
protected:
  const Input input = fileInput(GetParam());
};

TEST_P(EveryProgram, RecordingChangesNothing) {
  for (Plan plan : plans()) {
    SCOPED_TRACE(testing::PrintToString(plan.passes));
    Program recorded(input);
    const Outcome withTrace = runPasses(recorded, plan);
    plan.recording.reset();
    Program unrecorded(input);
    const Outcome without = runPasses(unrecorded, plan);
    EXPECT_EQ(textOf(recorded.module()), textOf(unrecorded.module()));
    for (const auto& [a, b] : llvm::zip_equal(withTrace.reports, without.reports)) {
      EXPECT_EQ(parseJson(a.module.empty() ? "0" : a.module),
                parseJson(b.module.empty() ? "0" : b.module));
      EXPECT_EQ(a.functions.size(), withTrace.traces.size());
      EXPECT_TRUE(a.functions == b.functions) << a.pass;
    }
  }
}

TEST_P(EveryProgram, LastStateIsTheRealIr) {
  for (const Plan& plan : plans()) {
    SCOPED_TRACE(testing::PrintToString(plan.passes));
    Program program(input);
    const Outcome stepped = runPasses(program, plan);
    Program reloaded(irInput(textOf(program.module())));
    const Outcome fresh = runPasses(reloaded, {.recording = Recording{}});
    for (const auto& [a, b] : llvm::zip_equal(stepped.traces, fresh.traces))
      EXPECT_EQ(canonicalListing(a, trace::Replay(a).stateAt(a.lastStep())),
                canonicalListing(b, trace::Replay(b).stateAt(0)));
  }
}

TEST_P(EveryProgram, SeekingEqualsStepping) {
  for (const Plan& plan : plans()) {
    Program program(input);
    for (const trace::Trace& trace : runPasses(program, plan).traces) {
      const trace::Replay replay(trace);
      trace::State state;
      for (StepIndex step = 0; step <= trace.lastStep(); ++step) {
        replay.advance(state, step);
        ASSERT_TRUE(state == replay.stateAt(step)) << trace.function << ", step " << step;
      }
    }
  }
}

TEST_P(EveryProgram, TraceIsTheSameWhetherOrNotOtherFunctionsAreRecorded) {
  Program program(input);
  for (const trace::Trace& trace : runPasses(program, plans().front()).traces) {
    const trace::Trace alone = traceOf(input, defaultPasses(), trace.function);
    EXPECT_EQ(sentences(trace), sentences(alone));
    EXPECT_TRUE(trace::Replay(trace).stateAt(trace.lastStep()) ==
                trace::Replay(alone).stateAt(alone.lastStep()));
  }
}

void expectWellWorded(const trace::Trace& trace, StepIndex step) {
  const trace::StepKind& kind = trace.kindOf(step);
  const trace::ChapterKind& chapter = trace.chapterOf(step).kind;
  SCOPED_TRACE(trace.function + ": " + kind.name + " in " + chapter.title);
  for (const trace::Notation notation : {trace::Notation::Llvm, trace::Notation::Textbook}) {
    EXPECT_THAT(toString(titleOf(trace, step), trace.entities, notation),
                testing::MatchesRegex("[^ ].*[^. ]"));
    const std::string reason = toString(reasonOf(trace, step), trace.entities, notation);
    EXPECT_THAT(reason, testing::MatchesRegex("[^ ].*[.?]"));
    EXPECT_THAT(reason, testing::Not(testing::ContainsRegex("  | [.,] | \\.$")));
  }
  EXPECT_LE(kind.line, chapter.pseudocode.size());
  EXPECT_EQ(kind.line == 0, chapter.pseudocode.empty());
}

TEST_P(EveryProgram, EveryStepHasItsSentenceAndItsLine) {
  for (const Plan& plan : plans()) {
    Program program(input);
    for (const trace::Trace& trace : runPasses(program, plan).traces) {
      for (StepIndex step = 0; step <= trace.lastStep(); ++step)
        expectWellWorded(trace, step);
      for (const trace::PassRun& pass : llvm::drop_begin(trace.passes)) {
        EXPECT_EQ(trace.chapterOf(pass.steps.last).kind.title, "Result") << pass.name;
        EXPECT_NE(pass.summary, "") << pass.name;
      }
    }
  }
}

class EveryPitfall : public EveryProgram {};

TEST_P(EveryPitfall, KeepsItsExitCode) {
  const std::string source = contentsOf(projectFile(GetParam()));
  llvm::SmallVector<llvm::StringRef> stated;
  ASSERT_TRUE(llvm::Regex("[Ee]xit[ \n;/*]+code[ \n;/*]+([0-9]+)").match(source, &stated));
  for (const SsaForm ssa : {SsaForm::Pruned, SsaForm::Minimal}) {
    Program program(input);
    runPasses(program, {defaultPasses(), {.ssa = ssa}});
    EXPECT_EQ(std::to_string(runModule(program.module()).status), stated[1].str());
  }
}

std::string nameOf(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(info.param.find('/') + 1);
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Pitfalls, EveryProgram, testing::ValuesIn(programsIn("tests/pitfalls")),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(Samples, EveryProgram, testing::ValuesIn(programsIn("samples")), nameOf);
INSTANTIATE_TEST_SUITE_P(Pitfalls, EveryPitfall, testing::ValuesIn(programsIn("tests/pitfalls")),
                         nameOf);

} // namespace
} // namespace passlab::test
