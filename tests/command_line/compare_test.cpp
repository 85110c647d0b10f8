// Our results beside LLVM's.
#include "engine/comparison/compare.h"
#include "engine/comparison/transformations.h"
#include "engine/pipeline/pass_table.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each row of one section, as "verdict subject: ours | llvm".
std::vector<std::string> rowsOf(const std::string& source, const std::string& language,
                                const std::string& passes, const std::string& section) {
  const Finished run = passlab(
      {"compare", "-", "--language", language, "--passes", passes, "--function", "main", "--json"},
      source);
  EXPECT_EQ(run.status, 0) << run.errors;
  const llvm::json::Value document = parseJson(run.output);
  std::vector<std::string> rows;
  for (const llvm::json::Value& entry : *document.getAsObject()
                                             ->getObject("functions")
                                             ->getObject("main")
                                             ->getObject(section)
                                             ->getArray("rows")) {
    const auto word = [&](llvm::StringRef key) {
      return entry.getAsObject()->getString(key)->str();
    };
    rows.push_back(word("verdict") + " " + word("subject") + ": " + word("ours") + " | " +
                   word("llvm"));
  }
  return rows;
}

TEST(Compare, CellsStandBesideMem2regs) {
  EXPECT_THAT(
      rowsOf(R"(
    @total = internal global i32 0
    declare i32 @setjmp(ptr) returns_twice
    define i32 @main() {
      %plain = alloca i32
      %buffer = alloca [64 x i64]
      %written = alloca i32
      store i32 1, ptr %plain
      store i32 1, ptr %written
      %t = load i32, ptr @total
      br label %later
    later:
      %late = alloca i32
      store i32 %t, ptr %late
      call i32 @setjmp(ptr %buffer)
      %w = load i32, ptr %written
      store i32 2, ptr %written
      ret i32 %w
    })",
             "llvm", "local-refs", "cells"),
      ElementsAre("ours %late: promoted | not promoted", "ours @total: promoted | not promoted",
                  "llvm %written: not promoted | promoted", "same %plain: promoted | promoted",
                  "same %buffer: not promoted | not promoted"));
}

TEST(Compare, LoopsStandBesideLoopInfos) {
  EXPECT_THAT(rowsOf(R"(
    define void @main(i1 %c) {
    entry: br label %self
    self: br i1 %c, label %self, label %fork
    fork: br i1 %c, label %a, label %b
    a: br label %b
    b: br label %a
    })",
                     "llvm", "loops", "loops"),
              ElementsAre("ours %a, %b: irreducible, 2 blocks | no loop",
                          "same %self: depth 1, 1 block, 1 exit | depth 1, 1 block, 1 exit"));
}

TEST(Compare, AliasAnswersStandBesideBasicAas) {
  const std::vector<std::string> rows = rowsOf(R"(
    define void @main() {
      %pair = alloca [2 x i32]
      %other = alloca i32
      %holder = alloca ptr
      %second = getelementptr i32, ptr %pair, i64 1
      store ptr %pair, ptr %holder
      %first = load ptr, ptr %holder
      store ptr %other, ptr @unused
      store i32 0, ptr %pair
      store i32 0, ptr %second
      store i32 0, ptr %first
      store i32 0, ptr %other
      ret void
    }
    @unused = global ptr null)",
                                               "llvm", "alias-sets", "aliases");
  EXPECT_EQ(rows.size(), 15U);
  EXPECT_THAT(rows, Contains("ours %first, %other: no alias | may alias"));
  EXPECT_THAT(rows, Contains("llvm %pair, %second: may alias | no alias"));
  EXPECT_THAT(rows, Contains("same %pair, %first: may alias | may alias"));
  EXPECT_THAT(rows, Contains("same %pair, %other: no alias | no alias"));
}

TEST(Compare, RangesStandBesideScalarEvolutions) {
  const std::vector<std::string> rows =
      rowsOf("int main(void) { unsigned p = 1; for (int i = 0; i < 4; i++) p *= 3; return p; }",
             "c", "local-refs,ranges", "ranges");
  EXPECT_THAT(rows, Contains("ours %p.0: 1..81 | any"));
  EXPECT_THAT(rows, Contains("same %i.0: 0..4 | 0..4"));
}

constexpr const char* twoStrides = R"(
  define i32 @main(i32 %n, i32 %"the gap") {
  entry:
    br label %loop
  loop:
    %i = phi i32 [0, %entry], [%i.next, %loop]
    %x = phi i32 [5, %entry], [%x.next, %loop]
    %x.next = sub i32 %x, %"the gap"
    %i.next = add i32 %i, 1
    call void @use(i32 %x, i32 %i)
    %more = icmp ne i32 %i.next, %n
    br i1 %more, label %loop, label %exit
  exit:
    ret i32 0
  }
  declare void @use(i32, i32))";

TEST(Compare, CountersStandBesideIndvars) {
  EXPECT_THAT(rowsOf(twoStrides, "llvm", "indvars", "counters"),
              ElementsAre("ours %loop: 1 phi | 2 phis"));
  EXPECT_THAT(rowsOf(twoStrides, "llvm", "indvars", "recurrences"),
              ElementsAre("same %i: from 0 by 1 | from 0 by 1",
                          R"(same %x: from 5 by -%"the gap" | from 5 by (-1 * %"the gap"))"));
}

TEST(Compare, AWrongStepIsADifference) {
  const Program program(irInput(twoStrides));
  const llvm::json::Value planted =
      parseJson(R"({"loops": [{"variables": [{"name": "%i", "start": "0", "step": "2"}]}]})");
  const comparison::Section section =
      comparison::compareRecurrences(program.function("main"), *planted.getAsObject(),
                                     llvm::TargetLibraryInfoImpl(llvm::Triple()));
  EXPECT_EQ(section.tally[comparison::Verdict::Different], 1U);
}

TEST(Compare, DifferencesComeFirst) {
  const Finished run = passlab({"compare", projectFile("samples/indvars/every_path.c")});
  ASSERT_EQ(run.status, 0) << run.errors;
  ASSERT_THAT(run.output, HasSubstr("that differ from"));
  ASSERT_THAT(run.output, HasSubstr("that agree with"));
  EXPECT_LT(run.output.rfind("that differ from"), run.output.find("that agree with"));
}

TEST(Compare, AFunctionThatLlvmDeletesIsComparedUntilThen) {
  Program program(irInput("define internal void @f() { ret void }"));
  const auto comparisons =
      comparison::compareWithLlvm(program, {{"loops", "llvm(globaldce)", "indvars"}, {}, "f"});
  ASSERT_EQ(comparisons.size(), 1U);
  EXPECT_THAT(comparisons[0].sections,
              ElementsAre(testing::Field(&comparison::Section::name, "loops")));
}

TEST(Compare, RowsMentionTheEntitiesOfThePlainTrace) {
  // Promotion removes %1 and %2, so that LLVM comes to call the masked value %1.
  const Input input = irInput(R"(
    define i32 @f(i32 %n) {
      %1 = alloca i32
      store i32 %n, ptr %1
      %2 = load i32, ptr %1
      %3 = and i32 %2, 7
      ret i32 %3
    })");
  const Plan plan{defaultPasses(), {}, "f", Recording{}};
  Program compared(input);
  const comparison::Comparison result = comparison::compareWithLlvm(compared, plan).at(0);
  Program plain(input);
  const trace::Trace trace = runPasses(plain, plan).traces.at(0);
  EXPECT_EQ(result.fingerprint, comparison::fingerprintOf(trace));
  const auto ranges = std::ranges::find(result.sections, "ranges", &comparison::Section::name);
  EXPECT_EQ(toString(ranges->rows.at(0).subject, trace.entities, trace::Notation::Llvm), "%3");
}

TEST(Compare, NothingContradictsLlvmInAnyProgram) {
  for (const char* folder : {"samples", "tests/pitfalls"})
    for (const std::string& path : programsIn(folder)) {
      SCOPED_TRACE(path);
      const Input input = fileInput(path);
      const Plan plan{.passes = defaultPasses(), .recording = Recording{}};
      Program compared(input);
      Program plain(input);
      const std::vector<trace::Trace> traces = runPasses(plain, plan).traces;
      for (const auto& [result, trace] :
           llvm::zip_equal(comparison::compareWithLlvm(compared, plan), traces)) {
        EXPECT_EQ(result.fingerprint, comparison::fingerprintOf(trace));
        for (const comparison::Section& section : result.sections)
          if (section.name != "ranges" && section.name != "counters") {
            EXPECT_EQ(section.tally[comparison::Verdict::Different], 0U) << section.name;
          }
      }
    }
}

} // namespace
} // namespace passlab::test
