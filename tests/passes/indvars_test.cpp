#include "tests/support/peers.h"
#include "tests/support/programs.h"
#include "tests/support/shown.h"

#include <gmock/gmock.h>
#include <llvm/IR/Verifier.h>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// What the pass made of one function. The result must verify, and a second run must leave it be.
struct Rewritten {
  explicit Rewritten(const Input& input, const std::string& function = "f") : program(input) {
    const Plan plan{{"indvars"}, {}, function, Recording{.audit = true}, ReportFormat::Json};
    const Outcome outcome = runPasses(program, plan);
    trace = outcome.traces.at(0);
    result = *parseJson(outcome.reports.at(0).functions.at(0).result).getAsObject();
    llvm::raw_string_ostream(code) << program.function(function);
    EXPECT_FALSE(llvm::verifyModule(program.module(), &llvm::errs()));

    const std::string once = textOf(program.module());
    EXPECT_THAT(runPasses(program, plan).reports.at(0).functions.at(0).result,
                HasSubstr("\"changed\":false"));
    EXPECT_EQ(textOf(program.module()), once);
  }

  const llvm::json::Object& loop(std::size_t index = 0) const {
    return *(*result.getArray("loops"))[index].getAsObject();
  }
  /// "%x: linear, 5, %step" for each phi of a loop.
  std::vector<std::string> variables(std::size_t index = 0) const {
    std::vector<std::string> lines;
    for (const llvm::json::Value& each : *loop(index).getArray("variables")) {
      const auto field = [&](const char* key) { return each.getAsObject()->getString(key); };
      lines.push_back((*field("name") + ": " + *field("class")).str());
      if (field("step"))
        lines.back() += (", " + *field("start") + ", " + *field("step")).str();
    }
    return lines;
  }
  /// The exit code. Mistakes with poison show only once the optimiser has been at them.
  int runOptimised() const { return runModule(program.module(), "-O2").status; }

  Program program;
  trace::Trace trace;
  llvm::json::Object result;
  std::string code;
};

Input pitfall(const std::string& name) {
  const Input input = fileInput("tests/pitfalls/indvars/" + name);
  return name.ends_with(".c") ? afterLlvm(input, "mem2reg") : input;
}

Input promoted(const std::string& source) {
  return afterLlvm(cInput(source), "mem2reg");
}

/// A loop of one block, which ends when `@more` says so.
Input loopOf(const std::string& body) {
  return irInput("declare i1 @more(...)\n"
                 "define void @f(i32 noundef %n, i32 %m, i1 %c, ptr %base) {\n"
                 "entry:\n br label %loop\nloop:\n" +
                 body +
                 "\n %again = call i1 (...) @more()\n br i1 %again, label %loop, label %exit\n"
                 "exit:\n ret void\n}");
}

/// The same, for a phi `%x` that starts at 5 and is updated by `%next`.
Input updateOf(const std::string& body) {
  return loopOf("%x = phi i32 [5, %entry], [%next, %loop]\n" + body);
}

TEST(Indvars, ReusedCounterLosesItsFlags) {
  const Rewritten main(pitfall("counter_with_flags.ll"), "main");
  EXPECT_EQ(main.loop().getString("counter"), "%k");
  EXPECT_EQ(main.loop().getBoolean("inserted"), false);
  EXPECT_THAT(main.code,
              AllOf(HasSubstr("%k.next = add i8 %k, 1"), HasSubstr("%x = mul i8 %k, 3")));
  EXPECT_EQ(main.runOptimised(), 88);
}

TEST(Indvars, LookAlikesKeepTheirPhis) {
  const Rewritten main(pitfall("look_alikes.c"), "main");
  EXPECT_THAT(main.variables(0), Contains("%i.0: canonical, 0, 1"));
  EXPECT_THAT(main.variables(1),
              UnorderedElementsAre("%j.0: linear, %i.0, %add6", "%flip.1: unknown",
                                   "%twice.1: unknown", "%tri.1: unknown", "%f.1: unknown"));
  EXPECT_THAT(main.code, HasSubstr("%step = add i32 %i.0, 1"));
  for (const std::string kept : {"%flip.1", "%twice.1", "%tri.1", "%f.1"})
    EXPECT_THAT(main.code, HasSubstr(kept + " = phi"));
  EXPECT_EQ(main.runOptimised(), 0);
}

TEST(Indvars, NarrowCounterDrivesNothingWider) {
  const Rewritten main(pitfall("narrow_counter.ll"), "main");
  EXPECT_THAT(main.variables(),
              ElementsAre("%small: canonical, 0, 1", "%wide: simple linear, 7, 5000000000"));
  EXPECT_THAT(main.code, ContainsRegex("loop:[^\n]*\n  %counter = phi i64[^\n]*\n"
                                       "  %small = trunc i64 %counter to i8"));
  EXPECT_EQ(main.result.getInteger("counters_inserted"), 1);
  EXPECT_EQ(main.result.getInteger("variables_removed"), 2);
  EXPECT_EQ(main.runOptimised(), 43);
}

TEST(Indvars, PointersStayPointers) {
  const Rewritten main(pitfall("pointer_strides.c"), "main");
  EXPECT_THAT(main.variables(),
              UnorderedElementsAre("%p.0: linear, %arraydecay1, 12", "%q.0: linear, %add.ptr, -4",
                                   "%sum.0: unknown"));
  EXPECT_THAT(main.code, AllOf(HasSubstr("%p.0.offset = mul i64 %counter, 12"),
                               HasSubstr("%p.0 = getelementptr i8, ptr %arraydecay1, i64 %p.0.off"),
                               HasSubstr("%q.0 = getelementptr i8, ptr %add.ptr, i64 %q.0.offset"),
                               Not(ContainsRegex("ptrtoint|inttoptr"))));
  EXPECT_EQ(main.runOptimised(), 38);
}

TEST(Indvars, StepThatMayBePoisonIsFrozen) {
  const Rewritten f(pitfall("poison_step.ll"));
  EXPECT_THAT(f.code, AllOf(HasSubstr("entry:\n  %frozen = freeze i32 %step"),
                            HasSubstr("mul i32 %i, %frozen")));
  EXPECT_EQ(f.runOptimised(), 5);
  EXPECT_THAT(Rewritten(updateOf("%next = add i32 %x, undef")).code, HasSubstr("freeze"));
  EXPECT_THAT(Rewritten(updateOf("%next = add i32 %x, %n")).code, Not(HasSubstr("freeze")));
}

TEST(Indvars, NewArithmeticHasNoFlags) {
  const Rewritten main(pitfall("scale_overflows.ll"), "main");
  EXPECT_THAT(main.code, AllOf(HasSubstr("%x.offset = mul i32 %counter, 1000000000"),
                               HasSubstr("%x = add i32 -2000000000, %x.offset"),
                               HasSubstr("%counter.next = add i32 %counter, 1")));
  EXPECT_EQ(main.runOptimised(), 20);
}

TEST(Indvars, SeveralEdgesAreJoined) {
  const Rewritten f(pitfall("several_edges.ll"));
  EXPECT_THAT(f.variables(), ElementsAre("%x: linear, %x.preheader, 3", "%y: unknown"));
  EXPECT_THAT(f.code, AllOf(HasSubstr("%x.preheader = phi i32"), HasSubstr("[ 1, %entry ]"),
                            HasSubstr("[ 2, %other ]"), HasSubstr("%y = phi")));
  EXPECT_EQ(sentences(f.trace, "prepare").size(), 2U);
  EXPECT_EQ(f.runOptimised(), 48);
}

TEST(Indvars, StepFromMemoryIsNotInvariant) {
  const Rewritten main(pitfall("step_from_memory.c"), "main");
  EXPECT_THAT(main.variables(), UnorderedElementsAre("%x.0: unknown", "%i.0: canonical, 0, 1"));
  EXPECT_THAT(sentences(main.trace, "classify"), Contains(HasSubstr("load i32, ptr @g")));
  // Nothing depends on the counter, so it keeps its flags. Moving it to the front is a change.
  EXPECT_THAT(main.code, AllOf(HasSubstr("%x.0 = phi"), HasSubstr("add nsw i32 %i.0, 1"),
                               ContainsRegex("for.cond:[^\n]*\n  %i.0 = phi")));
  EXPECT_EQ(main.result.getBoolean("changed"), true);
  EXPECT_EQ(main.runOptimised(), 15);
}

TEST(Indvars, StrideBecomesACounterAndKeepsItsDebugRecord) {
  const Input source = fileInput("tests/inputs/indvars-not-canonical.c");
  const Rewritten stride(afterLlvm(source, "mem2reg"), "stride");
  EXPECT_THAT(stride.variables(), ElementsAre("%k.0: simple linear, 5, 3"));
  EXPECT_THAT(stride.code, AllOf(ContainsRegex("%k.0 = add i32 5, %k.0.offset[^\n]*\n"
                                               " *#dbg_value.i32 %k.0,"),
                                 HasSubstr("icmp slt i32 %k.0, 40"), Not(HasSubstr("poison"))));
  EXPECT_THAT(sentences(stride.trace, "result"), ElementsAre(HasSubstr("LLVM's own indvars")));
  EXPECT_THAT(sentences(Rewritten(source, "stride").trace, "skip"),
              ElementsAre(AllOf(HasSubstr("updates %k in memory"), HasSubstr("must come first"))));
}

TEST(Indvars, DeclinesAnIrreducibleCycle) {
  const Rewritten doors(afterLlvm(fileInput("tests/inputs/irreducible.c"), "mem2reg"), "two_doors");
  EXPECT_THAT(sentences(doors.trace, "skip"),
              ElementsAre(HasSubstr("irreducible: control can enter it at %shrink and %tally")));
  EXPECT_EQ(doors.result.getInteger("irreducible_regions"), 1);
  EXPECT_EQ(doors.result.getBoolean("changed"), false);
}

TEST(Indvars, SumsWhatIsAddedOnTheWay) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"%next = add i32 7, %x", "simple linear, 5, 7"},
      {"%next = or disjoint i32 %x, 8", "simple linear, 5, 8"},
      {"%a = add i32 %x, %m\n %next = sub i32 %a, %m", "simple linear, 5, 0"},
      {"%a = sub i32 %x, %n\n %b = sub i32 %a, %n\n %next = add i32 %b, 2",
       "linear, 5, -2 * %n + 2"},
      {"%s = mul i32 3, 4\n %next = add i32 %x, %s", "simple linear, 5, 12"},
      {"%s = udiv i32 %n, 3\n %next = add i32 %x, %s", "linear, 5, %s"},
      {"%w = zext i32 %x to i64\n %a = add i64 %w, 4294967298\n %next = trunc i64 %a to i32",
       "simple linear, 5, 2"},
      {"%s = mul nsw i32 %n, %m\n %t = mul i32 %n, %m\n %a = add i32 %x, %s\n %b = add i32 %x, %t\n"
       "%next = select i1 %c, i32 %a, i32 %b",
       "linear, 5, %s"}};
  for (const auto& [body, expected] : cases)
    EXPECT_THAT(Rewritten(updateOf(body)).variables(), ElementsAre("%x: " + expected)) << body;
}

TEST(Indvars, EachRefusalQuotesTheInstructionToBlame) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"%next = or i32 %x, 8", "or i32 %x, 8, which is not an addition"},
      {"%next = sub i32 %n, %x", "sub i32 %n, %x, which turns the sign of %x"},
      {"%next = add i32 %x, %x", "It comes from %x = phi"},
      {"%s = udiv i32 %n, %m\n %next = add i32 %x, %s", "udiv i32 %n, %m, which cannot be"},
      {"%s = freeze i32 %m\n %next = add i32 %x, %s", "freeze i32 %m, which cannot be"},
      {"%a = add i32 %x, 1\n %next = select i1 %c, i32 %a, i32 %x", "%x + 1 on one path and %x on"},
      {"%a = add i32 %x, 1\n %next = select i1 %c, i32 %a, i32 0", "from 0, through %next = sel"},
      {"%a = trunc i32 %x to i8\n %next = zext i8 %a to i32", "%a has too few bits"},
      {"%y = phi i32 [0, %entry], [%x, %loop]\n %next = add i32 %y, 1", "another phi"}};
  for (const auto& [body, expected] : cases) {
    const Rewritten f(updateOf(body));
    EXPECT_THAT(sentences(f.trace, "classify").at(0), HasSubstr(expected));
    EXPECT_EQ(f.result.getBoolean("changed"), false) << body;
    EXPECT_EQ(f.loop().getString("counter"), std::nullopt) << body;
  }
}

TEST(Indvars, VectorsAreUnknown) {
  EXPECT_THAT(Rewritten(loopOf("%v = phi <2 x i8> [zeroinitializer, %entry], [%w, %loop]\n"
                               "%p = phi ptr [%base, %entry], [%q, %loop]\n"
                               "%w = add <2 x i8> %v, splat (i8 1)\n"
                               "%q = getelementptr <vscale x 2 x i8>, ptr %p, i64 1"))
                  .variables(),
              ElementsAre("%v: unknown", "%p: unknown"));
}

TEST(Indvars, PointerCountsAtItsIndexWidth) {
  Input input = loopOf("%p = phi ptr [%base, %entry], [%q, %loop]\n"
                       "%q = getelementptr inbounds [3 x i16], ptr %p, i32 %n, i32 1");
  const Rewritten wide(input);
  EXPECT_THAT(wide.variables(), ElementsAre("%p: linear, %base, 6 * %n + 2"));
  EXPECT_THAT(wide.code, AllOf(HasSubstr("sext i32 %n to i64"), HasSubstr("%counter = phi i64")));
  input.files[0].contents.insert(0, "target datalayout = \"p:64:64:64:32\"\n");
  EXPECT_THAT(Rewritten(input).code, HasSubstr("%counter = phi i32"));
}

TEST(Indvars, CounterWithARoundaboutUpdateGetsAPlainOne) {
  const Rewritten f(updateOf("%k = phi i32 [0, %entry], [%k.next, %loop]\n"
                             "%k.next = or disjoint i32 %k, 1\n %next = add i32 %x, 3"));
  EXPECT_THAT(f.code, AllOf(HasSubstr("%k = phi i32 [ 0, %entry ], [ %counter.next, %loop ]"),
                            HasSubstr("%counter.next = add i32 %k, 1")));
}

TEST(Indvars, LooksAgainOnceTwoPhisProveEqual) {
  const Rewritten f(promoted("void use(int); void f(int n) {"
                             "  for (int i = 0, twin = 0; i < n; i++, twin++)"
                             "    for (int x = 0; x < n; x = x & 1 ? x + i : x + twin) use(x); }"));
  EXPECT_THAT(f.variables(1), ElementsAre(testing::StartsWith("%x.0: linear, 0, ")));
  EXPECT_THAT(sentences(f.trace, "visit"), Contains(HasSubstr("again")).Times(1));
}

TEST(Indvars, OuterPhiMayPassThroughAnInnerLoop) {
  const Rewritten f(irInput(R"(define i32 @f(i1 %c) {
    entry: br label %outer
    outer: %x = phi i32 [0, %entry], [%next, %latch]
           br label %inner
    inner: %y = phi i32 [%x, %outer], [%y, %inner]
           br i1 %c, label %inner, label %latch
    latch: %next = add i32 %y, 2
           br i1 %c, label %outer, label %exit
    exit:  ret i32 %next })"));
  EXPECT_THAT(f.variables(0), ElementsAre("%x: simple linear, 0, 2"));
  EXPECT_THAT(f.variables(1), ElementsAre("%y: linear, %x, 0"));
}

TEST(Indvars, ReportsUnnamedValuesByTheNumbersTheyHad) {
  const Rewritten f(irInput(R"(define i32 @f(i32 %0, i1 %1) {
       br i1 %1, label %3, label %8
    3: %4 = phi i32 [%0, %2], [%6, %3]
       %5 = phi i32 [0, %2], [%7, %3]
       %6 = add i32 %4, %0
       %7 = add i32 %5, 1
       br i1 %1, label %3, label %8
    8: ret i32 0 })"));
  EXPECT_EQ(f.loop().getString("header"), "%3");
  EXPECT_EQ(f.loop().getString("counter"), "%5");
  EXPECT_THAT(f.variables(), ElementsAre("%4: linear, %0, %0", "%5: canonical, 0, 1"));
}

TEST(Indvars, SkipsLoopsWhoseEdgesCannotMove) {
  const Rewritten jump(irInput(R"(define void @f(ptr %to) {
    entry: indirectbr ptr %to, [label %loop, label %exit]
    loop:  %x = phi i32 [5, %entry], [%next, %loop]
           %next = add i32 %x, 1
           br label %loop
    exit:  ret void })"));
  const Rewritten handler(irInput(R"(declare void @g()
    define void @f() personality ptr @g {
    entry: invoke void @g() to label %exit unwind label %loop
    loop:  %x = phi i32 [5, %entry], [%next, %loop]
           %pad = landingpad { ptr, i32 } cleanup
           %next = add i32 %x, 1
           invoke void @g() to label %exit unwind label %loop
    exit:  ret void })"));
  EXPECT_THAT(sentences(jump.trace, "skip"), ElementsAre(HasSubstr("indirectbr ptr %to")));
  EXPECT_THAT(sentences(handler.trace, "skip"), ElementsAre(HasSubstr("%pad = landingpad")));
  for (const Rewritten* f : {&jump, &handler}) {
    EXPECT_EQ(f->loop().getBoolean("skipped"), true);
    EXPECT_EQ(f->result.getBoolean("changed"), false);
  }
}

TEST(Indvars, LastStateShowsTheResultAndCurrentTrees) {
  const Rewritten f(pitfall("several_edges.ll"));
  const Shown last(f.trace);
  const std::string values = "%x.preheader, %x.preheader + 3, %x.preheader + 6, …";
  EXPECT_EQ(last.rows("Classified phis"),
            (Lists{{"%counter", {"canonical", "0", "1", "0, 1, 2, 3, …"}},
                   {"%x", {"linear", "%x.preheader", "3", values}},
                   {"%y", {"unknown", "0", "", ""}}}));
  EXPECT_THAT(last.rows("Induction").at("%x"), ElementsAre("linear", "step 3", values));
  EXPECT_THAT(last.members("loop-tree").at("%head"), Contains("%head.latch"));
  EXPECT_EQ(last.parents("domtree").at("%head"), "%head.preheader");
  for (trace::StepIndex step = 1; step <= f.trace.lastStep(); ++step)
    EXPECT_THAT(Shown(f.trace, step).members("loop-tree"), Not(IsEmpty()));
}

TEST(IndvarsSteps, AnUpdateThatSometimesKeepsThePhiIsNotSaidNeverTo) {
  const Input input = cInput(R"(int f(int n) {
      int last = 0;
      for (int j = 0; j < n; j++) if (j % 3) last = j;
      return last; })");
  EXPECT_THAT(sentences(traceOf(input, {"local-refs", "indvars"}, "f"), "classify"),
              testing::Contains(testing::HasSubstr(
                  "%last.0 is of unknown class. Its update can come from %j.0")));
}

} // namespace
} // namespace passlab::test
