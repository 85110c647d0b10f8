// The listing's two notations.
#include "engine/trace/replay.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using trace::Notation;

std::vector<std::string> linesOf(const trace::Trace& trace, Notation notation) {
  const trace::State state = trace::Replay(trace).stateAt(0);
  std::vector<std::string> lines;
  for (const trace::EntityId block : state.listing.order)
    for (const trace::Line& line : state.listing.blocks.at(block).lines)
      lines.push_back(notation == Notation::Llvm ? trace.toString(line.llvm, notation)
                                                 : trace.toString(line.textbook, notation) +
                                                       trace.toString(line.jump, notation));
  return lines;
}

TEST(Notation, LlvmLinesReadAsLlvmWritesThem) {
  const std::vector<std::string> lines{
      "%1 = alloca [4 x i32], i32 %0",
      "%2 = getelementptr inbounds nuw [4 x i32], ptr %1, i64 0, i64 2",
      "store volatile i32 -7, ptr %2",
      "%\"a b\" = load i32, ptr @g",
      "%3 = add nuw nsw i32 %\"a b\", %0",
      "%4 = or disjoint i32 %3, 1",
      "%5 = zext nneg i32 %4 to i64",
      "%6 = icmp samesign ult i64 %5, 9",
      "%7 = select i1 %6, i32 %3, i32 poison",
      "%8 = sdiv exact i32 %7, 2",
      "%9 = fadd fast double 1.500000e+00, undef",
      "%10 = insertvalue { i32, ptr } zeroinitializer, ptr null, 1",
      "%11 = atomicrmw add ptr @g, i32 1 seq_cst",
      "%12 = cmpxchg ptr @g, i32 1, i32 2 acq_rel monotonic",
      "%13 = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> undef, <2 x i32> <i32 1, i32 0>",
      "%14 = tail call i32 (ptr, ...) @printf(ptr @g, i1 true)",
      "ret i32 %14"};
  const Input input = irInput("@g = global i32 0\ndeclare i32 @printf(ptr, ...)\n"
                              "define i32 @f(i32 %0) {\nentry:\n" +
                              llvm::join(lines, "\n") + "\n}\n");
  EXPECT_EQ(linesOf(traceOf(input, {}, "f"), Notation::Llvm), lines);
}

TEST(Notation, AVersionIsASubscript) {
  const Input input = irInput("define i32 @f(i32 %n.addr.0, i32 %a.b) {\n"
                              "  %n.addr.0.offset = mul i32 %n.addr.0, %a.b\n  ret i32 0\n}");
  EXPECT_EQ(linesOf(traceOf(input, {}, "f"), Notation::Textbook).front(), "n₀.offset ← n₀ * a.b");
}

constexpr const char* loop = R"(
define i32 @f(ptr noundef %p, i32 %n) {
entry:
  br label %head
head:
  %i.0 = phi i32 [ 0, %entry ], [ %0, %head ]
  %at = getelementptr i32, ptr %p, i32 %i.0
  store i32 %n, ptr %at, align 4, !nontemporal !0
  %0 = udiv i32 %i.0, 3
  %more = icmp sle i32 %0, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %0
}
!0 = !{i32 1})";

TEST(Notation, TextbookLinesAreThreeAddressCode) {
  EXPECT_THAT(linesOf(traceOf(irInput(loop), {}, "f"), Notation::Textbook),
              testing::ElementsAre("goto head", "i₀ ← φ(entry: 0, head: t₀)", "at ← &p[i₀]",
                                   "*at ← n", "t₀ ← i₀ /u 3", "", "if t₀ ≤ n goto head else done",
                                   "return t₀"));
}

TEST(Notation, DetailsShowOnlyWhenAskedFor) {
  EXPECT_THAT(linesOf(traceOf(irInput(loop), {}, "f"), Notation::Llvm),
              testing::Contains("store i32 %n, ptr %at"));
  Program program(irInput(loop));
  const Outcome detailed = runPasses(program, {.recording = Recording{.details = true}});
  EXPECT_THAT(linesOf(detailed.traces.front(), Notation::Llvm),
              testing::Contains("store i32 %n, ptr %at, align 4, !nontemporal !0"));
}

} // namespace
} // namespace passlab::test
