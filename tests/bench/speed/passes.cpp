// The unrecorded passes beside LLVM's, each on a freshly loaded module.
#include "engine/passes/alias_sets/analysis.h"
#include "engine/passes/loops/loops.h"
#include "engine/pipeline/driver.h"
#include "engine/pipeline/pass_table.h"
#include "tests/bench/speed/bench.h"

#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>

#include <cstdio>

namespace passlab::bench {
namespace {

constexpr int runs = 15;

/// One run, in milliseconds.
using Measure = std::function<double()>;

struct Llvm {
  Llvm() {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(callGraphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  }

  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraphs;
  llvm::ModuleAnalysisManager modules;
};

Measure timeOfOurs(const Input& input, const std::string& pass) {
  return [=] {
    Program program(input);
    // An analysis runs only if its result is wanted. Writing that out is not counted.
    const auto report = findPass(pass).transforms ? ReportFormat::None : ReportFormat::Json;
    return runPasses(program, {.passes = {pass}, .report = report}).reports[0].milliseconds;
  };
}

Measure timeOfPipeline(const Input& input, const char* pipeline) {
  return [=] {
    const Program program(input);
    Llvm peer;
    llvm::ModulePassManager passes;
    llvm::cantFail(peer.builder.parsePassPipeline(passes, pipeline));
    return timeOf([&] { passes.run(program.module(), peer.modules); });
  };
}

Measure timeOnEachFunction(const Input& input, void (*work)(llvm::Function&, Llvm&)) {
  return [=] {
    const Program program(input);
    Llvm peer;
    return timeOf([&] {
      for (llvm::Function& function : program.module())
        if (!function.isDeclaration())
          work(function, peer);
    });
  };
}

Measure timeOfAliasSets(const Input& input) {
  return [=] {
    const Program program(input);
    alias_sets::Analysis analysis(AliasMode::Stratified);
    return timeOf([&] {
      for (const llvm::Function& function : program.module())
        if (!function.isDeclaration())
          analysis.setsOf(function);
    });
  };
}

void findOurLoops(llvm::Function& function, Llvm& /*peer*/) {
  loops::findLoops(FlowGraph(function));
}

void findLlvmsLoops(llvm::Function& function, Llvm& /*peer*/) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
}

void findLlvmsRanges(llvm::Function& function, Llvm& peer) {
  auto& evolution = peer.functions.getResult<llvm::ScalarEvolutionAnalysis>(function);
  auto& lazy = peer.functions.getResult<llvm::LazyValueAnalysis>(function);
  for (llvm::Instruction& value : llvm::instructions(function))
    if (value.getType()->isIntegerTy()) {
      std::ignore = evolution.getUnsignedRange(evolution.getSCEV(&value));
      std::ignore = evolution.getSignedRange(evolution.getSCEV(&value));
      std::ignore = lazy.getConstantRange(&value, value.getParent()->getTerminator(), false);
    }
  peer.functions.clear();
}

void measureProgram(const char* name) {
  const auto row = [&](const char* work, const char* peer, const Measure& us, const Measure& them) {
    // In turns, so that a busy spell of the machine slows both.
    double ours = us();
    double theirs = them();
    for (int run = 1; run < runs; ++run) {
      ours = std::min(ours, us());
      theirs = std::min(theirs, them());
    }
    std::printf("| %s | %s | %s | %.1f ms | %.1f ms | %.2f× |\n", name, work, peer, theirs, ours,
                theirs / ours);
  };
  const test::Scratch scratch;
  const Input loaded{{readSourceFile(bitcodeOf(name))}};
  costOf({test::llvmTool("opt"), "-passes=mem2reg", bitcodeOf(name), "-o", scratch.path("ssa.bc")},
         1);
  const Input promoted{{readSourceFile(scratch.path("ssa.bc"))}};

  row("Dominators with loops", "`DominatorTree`, `LoopInfo`",
      timeOnEachFunction(loaded, findOurLoops), timeOnEachFunction(loaded, findLlvmsLoops));
  row("Local refs", "`mem2reg,instsimplify,simplifycfg`", timeOfOurs(loaded, "local-refs"),
      timeOfPipeline(loaded, "function(mem2reg,instsimplify,simplifycfg)"));
  row("Alias sets", "`mem2reg`", timeOfAliasSets(promoted),
      timeOfPipeline(loaded, "function(mem2reg)"));
  row("Ranges", "`ScalarEvolution`, `LazyValueInfo`", timeOfOurs(promoted, "ranges"),
      timeOnEachFunction(promoted, findLlvmsRanges));
  row("Induction variables", "`loop-simplify,indvars`", timeOfOurs(promoted, "indvars"),
      timeOfPipeline(promoted, "function(loop-simplify,loop(indvars))"));
}

} // namespace

void measurePasses() {
  std::puts("| Program | Work | Peer | Peer's time | Ours | Ratio |\n|---|---|---|--:|--:|--:|");
  measureProgram("stb_image");
  measureProgram("duktape");

  const test::Scratch scratch;
  const Cost ours = costOf(
      {test::buildFile("passlab"), "transform", bitcodeOf("duktape"), "-o", scratch.path("a.bc")},
      runs);
  const Cost theirs = costOf({test::llvmTool("opt"),
                              "-passes=mem2reg,instsimplify,simplifycfg,loop-simplify,indvars",
                              bitcodeOf("duktape"), "-o", scratch.path("b.bc")},
                             runs);
  std::printf("| duktape | `transform`, whole process | `opt` with those five passes | %.0f ms, "
              "%.0f MB | %.0f ms, %.0f MB | %.2f× |\n",
              theirs.milliseconds, theirs.megabytes, ours.milliseconds, ours.megabytes,
              theirs.milliseconds / ours.milliseconds);
}

} // namespace passlab::bench
