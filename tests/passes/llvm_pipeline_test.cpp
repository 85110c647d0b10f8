// Any of LLVM's pipelines as a pass.
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/pass_table.h"
#include "engine/trace/replay.h"
#include "tests/support/peers.h"
#include "tests/support/programs.h"
#include "tests/support/shown.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* invariantProduct = R"(
  define i32 @f(i32 %a, i32 %n) noinline optnone {
  entry:
    br label %loop
  loop:
    %i = phi i32 [0, %entry], [%next, %loop]
    %square = mul i32 %a, %a
    %again = mul i32 %a, %a
    %step = add i32 %square, %again
    %next = add i32 %i, %step
    %more = icmp slt i32 %next, %n
    br i1 %more, label %loop, label %exit
  exit:
    ret i32 %n
  })";

constexpr const char* privateCallee = R"(
  define internal i32 @twice(ptr %p, i32 %unused) {
    %x = load i32, ptr %p
    %y = add i32 %x, %x
    ret i32 %y
  }
  define i32 @main(i32 %n) {
    %cell = alloca i32
    store i32 %n, ptr %cell
    %r = call i32 @twice(ptr %cell, i32 7)
    ret i32 %r
  })";

/// The names of LLVM's passes that have a step.
std::vector<std::string> passesWithSteps(const trace::Trace& trace) {
  std::vector<std::string> names;
  for (const trace::Chapter& chapter : trace.chapters)
    if (trace.kindOf(chapter.steps.first).name == "llvm-pass")
      names.push_back(chapter.kind.title);
  return names;
}

TEST(LlvmPipeline, OnlyCommasOutsideParenthesesSplitAList) {
  EXPECT_THAT(llvm_pipeline::splitList("loops, llvm(function(gvn,dce), inline),,ranges"),
              ElementsAre("loops", "llvm(function(gvn,dce),inline)", "ranges"));
}

TEST(LlvmPipeline, EachPassThatChangesTheFunctionIsAStep) {
  const trace::Trace trace = traceOf(irInput(invariantProduct), {"llvm(licm,sccp,gvn)"}, "f");
  EXPECT_THAT(passesWithSteps(trace), ElementsAre("licm", "gvn"));
  EXPECT_THAT(sentences(trace, "llvm-pass"),
              ElementsAre("LLVM runs licm on the loop of %loop. This pass moves code that does the "
                          "same in every iteration out of the loop. Here it moves 3 instructions.",
                          testing::EndsWith("Here it removes 1 instruction and rewrites 1.")));
  EXPECT_EQ(trace.passes.back().summary, "2 changes");
  EXPECT_EQ(traceOf(irInput(invariantProduct), {"llvm(sccp)"}, "f").passes.back().summary,
            "no change");
}

TEST(LlvmPipeline, OptnoneIsIgnoredEvenByPassesThatLookForIt) {
  Program program(irInput("define i32 @f() noinline optnone { ret i32 1 }"));
  runPasses(program, {{"llvm(function-attrs)"}});
  EXPECT_TRUE(program.function("f").doesNotAccessMemory());
}

TEST(LlvmPipeline, APassThatAdmitsNoChangeStillGetsItsStep) {
  const Input input = irInput("define i32 @f(i32) { %2 = add i32 %0, 0\n ret i32 %2 }");
  EXPECT_THAT(passesWithSteps(traceOf(input, {"llvm(instnamer,instsimplify)"}, "f")),
              ElementsAre("instnamer", "instsimplify"));
}

TEST(LlvmPipeline, TheResultIsThatOfOpt) {
  const Input input = fileInput("samples/local-refs/sum_even.c");
  Program ours(input);
  runPasses(ours, {{"llvm(default<O2>)"}});
  // Read back like opt's, since the order of a block's uses shows in a comment.
  const auto code = [](const llvm::Module& module) {
    return textOf(Program(irInput(textOf(module))).module());
  };
  EXPECT_EQ(code(ours.module()), code(Program(afterLlvm(input, "default<O2>")).module()));
  EXPECT_THAT(textOf(ours.module()), HasSubstr("vector.body"));
}

TEST(LlvmPipeline, ADeletedFunctionKeepsItsLastPictureThroughLaterPasses) {
  const std::vector<std::string> passes{"llvm(inline)", "local-refs", "llvm(gvn)", "ranges"};
  const trace::Trace trace = traceOf(irInput(privateCallee), passes, "twice");
  EXPECT_THAT(sentences(trace, "delete-function"), ElementsAre(HasSubstr("After inline,")));
  for (const trace::PassRun& pass : llvm::drop_begin(trace.passes))
    EXPECT_EQ(pass.summary, "function deleted");
  const trace::Replay replay(trace);
  EXPECT_TRUE(replay.stateAt(trace.lastStep()).listing == replay.stateAt(0).listing);

  Program program(irInput(privateCallee));
  const Outcome outcome = runPasses(program, {passes, {}, "twice", {}, ReportFormat::Json});
  EXPECT_EQ(parseJson(outcome.reports[0].module),
            parseJson(R"({"deleted": ["twice"], "added": []})"));
  for (const PassReport& report : outcome.reports)
    EXPECT_TRUE(report.functions.empty()) << report.pass;
}

TEST(LlvmPipeline, AReplacedFunctionIsFollowed) {
  const Input input = irInput(privateCallee);
  const std::vector<std::string> passes{"llvm(deadargelim,argpromotion,instcombine)", "ranges"};
  const trace::Trace callee = traceOf(input, passes, "twice");
  EXPECT_THAT(passesWithSteps(callee), ElementsAre("deadargelim", "argpromotion", "instcombine"));
  EXPECT_THAT(sentences(callee, "llvm-pass").at(0),
              testing::EndsWith("Here it remakes the function with the type i32 (ptr)."));
  EXPECT_THAT(sentences(callee), Contains(HasSubstr("%p.0.val")));
  EXPECT_THAT(passesWithSteps(traceOf(input, passes, "main")),
              ElementsAre("deadargelim", "argpromotion", "instcombine"));
  EXPECT_THAT(testing::PrintToString(resultOf(input, passes, "twice")), HasSubstr("%p.0.val"));
}

TEST(LlvmPipeline, AnAddedFunctionGoesOnToLaterPasses) {
  Program program(fileInput("samples/loops/nested.c"));
  const Outcome outcome =
      runPasses(program, {.passes = {"llvm(loop-simplify,loop-extract)", "loops"},
                          .report = ReportFormat::Json});
  EXPECT_EQ(outcome.reports[0].functions.size(), 1U);
  EXPECT_GT(outcome.reports[1].functions.size(), 1U);
}

void expectListingsAreTheRealIr(const Input& input, const std::vector<std::string>& passes) {
  Program program(input);
  const Outcome stepped = runPasses(program, {.passes = passes, .recording = Recording{}});
  Program unrecorded(input);
  runPasses(unrecorded, {passes});
  EXPECT_EQ(textOf(program.module()), textOf(unrecorded.module()));
  const Outcome fresh = runPasses(program, {.recording = Recording{}});
  for (const trace::Trace& trace : stepped.traces) {
    const auto real = std::ranges::find(fresh.traces, trace.function, &trace::Trace::function);
    if (real == fresh.traces.end())
      EXPECT_EQ(trace.passes.back().summary, "function deleted") << trace.function;
    else
      EXPECT_EQ(canonicalListing(trace, trace::Replay(trace).stateAt(trace.lastStep())),
                canonicalListing(*real, trace::Replay(*real).stateAt(0)));
  }
}

TEST(LlvmPipeline, TheListingFollowsLlvmThroughEveryProgram) {
  for (const char* folder : {"samples", "tests/pitfalls"})
    for (const std::string& path : programsIn(folder)) {
      SCOPED_TRACE(path);
      const Input input = fileInput(path);
      expectListingsAreTheRealIr(input, {"llvm(default<O3>)"});
      expectListingsAreTheRealIr(
          input, {"local-refs", "llvm(loop-simplify,loop-extract,instnamer,mergefunc)", "indvars"});
    }
}

TEST(LlvmPipeline, AFaultIsAMessageAndStatusTwo) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"llvm(gvn,lcm)", "unknown pass name 'lcm'"},
      {"llvm()", "name some of LLVM's passes"},
      {"llvm(loop(licm))", "LLVM gave up in licm: LICM requires MemorySSA"},
      {"llvm(trigger-crash-function)", "LLVM crashed in trigger-crash-function"},
      {"llvm(trigger-verifier-error)", "it leaves invalid IR"}};
  for (const char* command : {"steps", "analyze", "compare"})
    for (const auto& [pass, message] : faults) {
      const Finished run = passlab(
          {command, "-", "--language", "llvm", "--passes", "loops," + pass}, invariantProduct);
      EXPECT_EQ(run.status, 2) << pass;
      EXPECT_EQ(run.output, "");
      EXPECT_THAT(run.errors,
                  StartsWith(llvm::formatv("passlab: error: {0}: {1}", pass, message).str()));
    }
}

TEST(LlvmPipeline, AStepCanBeExported) {
  const Scratch scratch;
  const Finished run = passlab({"export", scratch.write("f.ll", invariantProduct), "--passes",
                                "llvm(licm,gvn)", "--pass", "llvm(licm, gvn)", "--step",
                                "llvm-pass:2", "-o", scratch.path("gvn.svg")});
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(contentsOf(scratch.path("gvn.svg")), HasSubstr("%again"));
}

} // namespace
} // namespace passlab::test
