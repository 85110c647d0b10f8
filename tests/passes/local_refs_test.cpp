// What local refs promotes, what it refuses, and why.
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/IR/Verifier.h>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

/// A program after the pass, with all that the pass reported.
class Promoted {
public:
  explicit Promoted(const Input& input, SsaForm form = SsaForm::Pruned) : program_(input) {
    const Plan plan{
        {"local-refs"}, {.ssa = form}, "", Recording{.audit = true}, ReportFormat::Json};
    outcome_ = runPasses(program_, plan);
    EXPECT_FALSE(llvm::verifyModule(program_.module(), &llvm::errs()));
  }

  std::string text() const { return textOf(program_.module()); }
  int exitCode() const { return runModule(program_.module()).status; }

  llvm::json::Value field(const std::string& function, llvm::StringRef key) const {
    const auto& all = outcome_.reports.at(0).functions;
    const auto found = std::ranges::find(all, function, &FunctionReport::symbol);
    return *parseJson(all.at(found - all.begin()).result).getAsObject()->get(key);
  }
  llvm::json::Value moduleField(llvm::StringRef key) const {
    return *parseJson(outcome_.reports.at(0).module).getAsObject()->get(key);
  }

  std::vector<std::string> promoted(const std::string& function = "main") const {
    std::vector<std::string> names;
    const llvm::json::Value cells = field(function, "cells");
    for (const llvm::json::Value& cell : *cells.getAsArray())
      if (*cell.getAsObject()->getBoolean("promoted"))
        names.push_back(cell.getAsObject()->getString("name")->str());
    return names;
  }
  /// Empty for a cell that was promoted.
  std::string refusal(const std::string& name, const std::string& function = "main") const {
    const llvm::json::Value cells = field(function, "cells");
    for (const llvm::json::Value& entry : *cells.getAsArray())
      if (const llvm::json::Object& cell = *entry.getAsObject(); cell.getString("name") == name)
        return *cell.getBoolean("promoted") ? "" : cell.getString("reason")->str();
    throw std::runtime_error("there is no cell " + name);
  }
  /// "@total: one, moved" for each global.
  std::vector<std::string> globals() const {
    std::vector<std::string> lines;
    const llvm::json::Value all = moduleField("globals");
    for (const llvm::json::Value& entry : *all.getAsArray()) {
      const auto at = [&](const char* key) { return entry.getAsObject()->getString(key)->str(); };
      lines.push_back(at("name") + ": " + at("users") + ", " + at("verdict"));
    }
    return lines;
  }
  std::vector<std::string> steps(const std::string& function, const std::string& kind) const {
    const auto found = std::ranges::find(outcome_.traces, function, &trace::Trace::function);
    return sentences(outcome_.traces.at(found - outcome_.traces.begin()), kind);
  }

private:
  Program program_;
  Outcome outcome_;
};

Input pitfall(const std::string& name) {
  return fileInput("tests/pitfalls/local-refs/" + name);
}

TEST(LocalRefs, AGlobalWhoseAddressOutlivesTheCallStays) {
  const Promoted after(pitfall("address_outlives_call.c"));
  EXPECT_THAT(after.globals(), ElementsAre("@cell: one, address returned"));
  EXPECT_THAT(after.text(), HasSubstr("ret ptr @cell"));
}

TEST(LocalRefs, ACellThatRestartsInALoopNeedsNoPhi) {
  const Promoted after(pitfall("allocas_in_loop.ll"));
  EXPECT_THAT(after.promoted(), ElementsAre("%scoped", "%fresh"));
  EXPECT_THAT(after.refusal("%node"), HasSubstr("flows into %prev"));
  EXPECT_EQ(after.field("main", "phis"), parseJson("{}"));
}

TEST(LocalRefs, HeapCellsFollowTheirHolders) {
  const Promoted after(pitfall("heap_cells.c"));
  EXPECT_THAT(after.promoted(), IsSupersetOf({"%sum", "%tmp", "%call", "%call1"}));
  EXPECT_THAT(after.text(), Not(testing::ContainsRegex("= alloca|call (noalias )?(ptr|void) @")));
}

TEST(LocalRefs, AGlobalStaysWhileAnInitialiserNamesIt) {
  const Promoted after(pitfall("initialiser_refs.ll"));
  EXPECT_THAT(after.globals(),
              ElementsAre("@inner: one, moved", "@holder: one, moved",
                          "@kept: many, held by a global", "@idle: none, unused",
                          "@shared: many, held by a global", "@visible: one, visible outside"));
  EXPECT_THAT(after.refusal("@kept"), HasSubstr("@idle names @kept"));
  EXPECT_THAT(after.steps("main", "move-global"),
              ElementsAre(HasSubstr("@holder"), HasSubstr("@inner")));
}

TEST(LocalRefs, AGlobalMovesIntoAFunctionThatRunsOnce) {
  const Promoted after(pitfall("once_global.c"));
  EXPECT_THAT(after.globals(), ElementsAre("@total: one, moved"));
  EXPECT_EQ(after.moduleField("runs_once"), parseJson(R"(["accumulate", "main"])"));
  EXPECT_THAT(after.text(), AllOf(HasSubstr("%total.0 = phi i32 [ 7, %entry ]"),
                                  HasSubstr("#dbg_value(i32 %total.0"), Not(HasSubstr("@total"))));
}

TEST(LocalRefs, EachWayOfRunningAgainKeepsAGlobal) {
  const Promoted after(pitfall("runs_many_times.c"));
  EXPECT_THAT(after.globals(), AllOf(testing::SizeIs(6), Not(Contains(HasSubstr("moved")))));
  EXPECT_EQ(after.moduleField("runs_once"), parseJson(R"(["main"])"));
  const auto why = [&](const char* function) { return after.steps(function, "mark-multi-used"); };
  EXPECT_THAT(why("recursive"), ElementsAre(HasSubstr("cycle of the call graph")));
  EXPECT_THAT(why("indirect"), ElementsAre(HasSubstr("address of @indirect is taken")));
  EXPECT_THAT(why("early"), ElementsAre(HasSubstr("address of @early is taken")));
  EXPECT_THAT(why("leaf"), ElementsAre(HasSubstr("@middle is called from 2 places"),
                                       HasSubstr("is in @middle")));
  EXPECT_THAT(why("in_cycle"), ElementsAre(HasSubstr("lies on a cycle in @main")));
}

TEST(LocalRefs, OnlyACellBothChangedAndNeededAfterSetjmpStays) {
  const Promoted after(pitfall("setjmp_cells.c"));
  EXPECT_THAT(after.refusal("@written"), HasSubstr("returns again"));
  EXPECT_THAT(after.refusal("%call"), HasSubstr("returns again"));
  EXPECT_THAT(after.promoted(), IsSupersetOf({"@only_read", "%heap", "%result"}));
}

TEST(LocalRefs, ACallAfterSetjmpCanRunAgain) {
  const Promoted after(pitfall("setjmp_reruns_call.c"));
  EXPECT_THAT(after.globals(), Contains("@count: one, must outlive a call"));
  EXPECT_THAT(after.steps("next", "mark-multi-used"), ElementsAre(HasSubstr("after @_setjmp")));
}

TEST(LocalRefs, TheStoreAndTheReadMayFollowDifferentSetjmps) {
  EXPECT_THAT(Promoted(pitfall("two_setjmps.c")).globals(), Contains("@g: one, second return"));
}

TEST(LocalRefs, SecondReturnsAreFoundByNameAndWithinABlock) {
  const Promoted after(irInput(R"(
    declare i32 @vfork()
    define i32 @main() {
      %before = alloca i32
      %overwritten = alloca i32
      %counted = alloca i32
      store i32 1, ptr %before
      store i32 1, ptr %overwritten
      store i32 1, ptr %counted
      %child = call i32 @vfork()
      store i32 2, ptr %overwritten
      %a = load i32, ptr %before
      %b = load i32, ptr %overwritten
      %c = load i32, ptr %counted
      store i32 %b, ptr %counted
      ret i32 %a
    })"));
  EXPECT_THAT(after.steps("main", "second-return"),
              ElementsAre(HasSubstr("finds %before unchanged"),
                          HasSubstr("No second return needs %overwritten"),
                          HasSubstr("%counted stays"),
                          HasSubstr("No second return needs %counted")));
}

TEST(LocalRefs, AtomicAccessesAreFineButNotVolatileOrMixedOnes) {
  const Promoted after(pitfall("unpromotable_accesses.ll"));
  EXPECT_THAT(after.promoted(), ElementsAre("%plain", "%atomic"));
  EXPECT_THAT(after.refusal("%mixed"), HasSubstr("in %c8 with another type"));
  EXPECT_THAT(after.refusal("%vol"), HasSubstr("volatile"));
  EXPECT_THAT(after.refusal("%self"), HasSubstr("escapes in the store"));
}

TEST(LocalRefs, EachRefusalBlamesItsOwnInstruction) {
  const Promoted after(fileInput("tests/inputs/not-promotable.ll"));
  EXPECT_THAT(after.promoted("slots"), ElementsAre("%plain", "%late"));
  EXPECT_THAT(after.steps("slots", "classify-use"),
              IsSupersetOf({HasSubstr("%punned is accessed in %f = load float"),
                            HasSubstr("%leaked escapes in call void @keep(ptr %leaked)"),
                            HasSubstr("%watched is accessed as volatile in store volatile"),
                            HasSubstr("%pair in %second = getelementptr")}));
}

TEST(LocalRefs, OptnoneIsMentionedAndIgnored) {
  const Promoted after(fileInput("tests/inputs/optnone.ll"));
  EXPECT_THAT(after.steps("larger", "ignore-optnone"), ElementsAre(HasSubstr("@larger is marked")));
  EXPECT_EQ(after.field("larger", "phis"), parseJson(R"({"%join": ["%best"]})"));
}

TEST(LocalRefs, OnlySmallBuiltInAllocationsAreCells) {
  const Promoted after(irInput(R"(
    declare ptr @malloc(i64)
    declare ptr @calloc(i64, i64)
    declare void @_ZdlPv(ptr)
    declare ptr @_ZnwmPv(i64, ptr)
    define ptr @_Znam(i64 %size) { ret ptr null }
    define void @main(i64 %n, ptr %p) {
      %fine = call ptr @calloc(i64 2, i64 4)
      store i64 1, ptr %fine
      %unknown = call ptr @malloc(i64 %n)
      %wraps = call ptr @calloc(i64 4294967296, i64 4294967296)
      %small = call ptr @malloc(i64 2)
      store i32 1, ptr %small
      %marked = call ptr @malloc(i64 4) nobuiltin
      %own = call ptr @_Znam(i64 4)
      %mismatched = call ptr @malloc(i64 4)
      call void @_ZdlPv(ptr %mismatched)
      %placed = call ptr @_ZnwmPv(i64 4, ptr %p)
      ret void
    })"));
  EXPECT_THAT(after.promoted(), ElementsAre("%fine"));
  EXPECT_THAT(after.refusal("%unknown"), HasSubstr("not a constant"));
  EXPECT_THAT(after.refusal("%wraps"), HasSubstr("more than 256 bytes"));
  EXPECT_THAT(after.refusal("%small"), HasSubstr("fewer bytes"));
  EXPECT_THAT(after.refusal("%marked"), HasSubstr("built-in"));
  EXPECT_THAT(after.refusal("%own"), HasSubstr("defined in this program"));
  EXPECT_THAT(after.refusal("%mismatched"), HasSubstr("the call of @_ZdlPv"));
  EXPECT_THAT(after.text(), HasSubstr("%placed = call"));
}

TEST(LocalRefs, AnInvokedNewBecomesABranch) {
  const Promoted after(compile({{{"test.cpp", Language::Cpp, R"(
    int main(int argc, char**) {
      int answer = 1;
      try {
        int* cell = new int(40);
        if (argc > 0) *cell += 2;
        answer = *cell;
        delete cell;
      } catch (...) {
        int* unborn = new int(2);
        answer = *unborn;
      }
      return answer;
    })"}}}));
  EXPECT_THAT(after.text(),
              Not(testing::ContainsRegex("invoke|landingpad|= alloca|call [^\n]*@_Z[nd]")));
  EXPECT_EQ(after.exitCode(), 42);
}

TEST(LocalRefs, AGlobalsDefinitionOrUsersCanRuleItOut) {
  const Promoted after(irInput(R"(
    @own = internal thread_local global i32 0
    @placed = internal global i32 0, section "counters"
    @set = internal externally_initialized global i32 0
    @wide = internal global i64 0
    @pair = internal global [2 x i32] zeroinitializer
    @used = internal global i32 0
    @aliased = internal global i32 0
    @both = internal global i32 0
    @far = internal addrspace(1) global i32 0
    @llvm.used = appending global [1 x ptr] [ptr @used]
    @alias = alias i32, ptr @aliased
    define internal void @uncalled() {
      store i32 1, ptr @both
      ret void
    }
    define void @main() {
      store i32 1, ptr @own
      store i32 1, ptr @placed
      store i32 1, ptr @set
      store i32 1, ptr @wide
      store i32 1, ptr getelementptr (i8, ptr @pair, i64 4)
      store i32 1, ptr @used
      store i32 1, ptr @aliased
      store i32 1, ptr @both
      store i32 1, ptr addrspace(1) @far
      ret void
    })"));
  EXPECT_THAT(after.globals(),
              ElementsAre("@own: one, thread-local", "@placed: one, in a named section",
                          "@set: one, initialised outside", "@wide: one, accessed as another type",
                          "@pair: one, indexed", "@used: many, held by a global",
                          "@aliased: many, held by a global", "@both: many, several users",
                          "@far: one, moved"));
  EXPECT_THAT(after.refusal("@both"), HasSubstr("@uncalled also uses"));
  EXPECT_THAT(after.refusal("@both", "uncalled"), HasSubstr("@main also uses"));
}

TEST(LocalRefs, DeadCodeKeepsNothingInMemory) {
  const Promoted after(cInput(R"(
    void keep(int*);
    static int seen = 3;
    static int get(void) { return seen++; }
    int main(void) {
      int x = 4, debug = 0;
      if (debug) { keep(&x); while (x) get(); }
      goto done;
      never: keep(&debug); goto never;
      done: return x + get();
    })"));
  EXPECT_THAT(after.promoted(), UnorderedElementsAre("%retval", "%x", "%debug"));
  EXPECT_THAT(after.globals(), ElementsAre("@seen: one, moved"));
  EXPECT_EQ(after.exitCode(), 7);
}

TEST(LocalRefs, ResultsKeepTheNumbersOfTheInput) {
  const Promoted after(irInput(R"(
    define i32 @main(i32 %0) {
      %2 = alloca i32
      %3 = alloca i32
      store i32 0, ptr %2
      switch i32 %0, label %5 [ i32 1, label %6  i32 2, label %6 ]
    4:
      br label %6
    5:
      store i32 %0, ptr %2
      store i32 %0, ptr %3
      br label %6
    6:
      %7 = load i32, ptr %2
      ret i32 %7
    })"),
                       SsaForm::Minimal);
  EXPECT_EQ(after.field("main", "phis"), parseJson(R"({"%6": ["%2", "%3"]})"));
  EXPECT_THAT(after.text(), HasSubstr("phi i32 [ 0, %1 ], [ 0, %1 ], [ %0, %2 ]"));
}

TEST(LocalRefs, ShrinkingLeavesUndefinedBehaviourInView) {
  const Promoted after(
      cInput("int main(void) { int zero = 0, unset; return 1 / zero + unset * 0; }"));
  EXPECT_THAT(after.text(), AllOf(HasSubstr("sdiv i32 1, 0"), HasSubstr("mul nsw i32 undef, 0")));
}

TEST(LocalRefs, ADeadBlockMayHaveItsAddressTaken) {
  const Promoted after(cInput(R"(
    void keep(void*);
    int main(void) { int x = 1; keep(&&never); return x; never: return 2; })"));
  EXPECT_THAT(after.text(), HasSubstr("ret i32 1"));
}

TEST(LocalRefs, DeclarationsBecomeValuesInTheOrderOfTheAssignments) {
  const Promoted after(
      cInput("int f(int n) { int x = 1; x = 2; x = x + 1; if (n) x = 4; return x; }"));
  EXPECT_THAT(after.text(), testing::ContainsRegex("#dbg_value\\(i32 %n.*#dbg_value\\(i32 1,.*"
                                                   "#dbg_value\\(i32 2,.*#dbg_value\\(i32 3,.*"
                                                   "#dbg_value\\(i32 4,.*#dbg_value\\(i32 %x.0,"));
  EXPECT_THAT(after.text(), Not(HasSubstr("#dbg_declare")));
}

TEST(LocalRefs, AFunctionWithoutCellsSaysSo) {
  const Promoted after(irInput("define void @main() { ret void }"));
  EXPECT_THAT(after.promoted(), IsEmpty());
  EXPECT_THAT(after.steps("main", "result"), ElementsAre(HasSubstr("No local refs")));
}

} // namespace
} // namespace passlab::test
