// What a student sees of local refs.
#include "engine/trace/replay.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

/// What is on show at the nth step of a kind, counted from 1, in textbook notation.
class Moment {
public:
  Moment(const trace::Trace& trace, const std::string& kind, unsigned nth) : trace_(trace) {
    trace::StepIndex step = 0;
    while (trace.kinds[trace.steps.at(step).kind].name != kind || --nth > 0)
      ++step;
    state_ = trace::Replay(trace).stateAt(step);
  }

  Lines code() const {
    Lines lines;
    for (const trace::EntityId block : state_.listing.order)
      for (const trace::Line& line : state_.listing.blocks.at(block).lines)
        if (line.textbook != trace::TextId::Empty)
          lines.push_back(spell(line.textbook));
    return lines;
  }
  /// "Title key: item item".
  Lines rows(bool facts = false) const {
    Lines lines;
    for (const auto& [id, table] : state_.tables)
      for (const trace::Row& row : llvm::make_second_range(table.rows)) {
        if (trace_[id].facts != facts)
          continue;
        const std::string key = spell(row.key);
        lines.push_back(trace_[id].title + (key.empty() ? "" : " " + key) + ":");
        for (const trace::TextId item : row.items)
          lines.back() += " " + spell(item);
      }
    return lines;
  }
  Lines badges() const {
    Lines lines;
    for (const auto& [entity, text] : state_.badges)
      lines.push_back(trace_[entity].textbookLabel + ": " + spell(text));
    return lines;
  }
  /// "node: note" and "from → to: label".
  Lines graph(const std::string& name) const {
    const trace::Graph& graph = state_.graphs.at(*trace_.findGraph(name));
    Lines lines;
    for (const trace::Node& node : llvm::make_second_range(graph.nodes))
      lines.push_back(spell(node.label) + ": " + spell(node.note));
    for (const auto& [link, label] : graph.links)
      lines.push_back(trace_[link.from].textbookLabel + " → " + trace_[link.to].textbookLabel +
                      ": " + spell(label));
    return lines;
  }

private:
  std::string spell(trace::TextId text) const {
    return trace_.toString(text, trace::Notation::Textbook);
  }

  const trace::Trace& trace_;
  trace::State state_;
};

trace::Trace sumEven() {
  return traceOf(fileInput("samples/local-refs/sum_even.c"), {"local-refs"}, "sum_even");
}

TEST(LocalRefsSteps, PlacingAPhiLooksAsInATextbook) {
  const trace::Trace trace = sumEven();
  const Moment moment(trace, "place-phi", 2);
  EXPECT_THAT(moment.code(),
              ElementsAre("n ← argument n", "total ← 0", "i ← 0", "total ← φ(?, ?)", "if i < n",
                          "rem ← i % 2", "if rem = 0", "total ← total + i", "total ← φ(?, ?)",
                          "i ← i + 1", "return total"));
  EXPECT_THAT(moment.rows(),
              ElementsAre("Variable: total", "Worklist: for.cond", "Frontier of if.end: for.cond",
                          "Has a φ: if.end for.cond"));
  EXPECT_THAT(moment.badges(), IsSupersetOf({"if.then: defines total", "for.cond: new φ"}));
  EXPECT_THAT(moment.graph("domtree"), Contains("if.end → for.cond: frontier"));
  EXPECT_LT(trace.lastStep(), 60);
}

TEST(LocalRefsSteps, LiveSetsAndStacksAreOnShow) {
  const trace::Trace trace = sumEven();
  EXPECT_THAT(
      Moment(trace, "live-done", 1).rows(),
      IsSupersetOf({"Worklist:", "Live into for.end: total", "Live into if.end: i n total"}));
  EXPECT_THAT(
      Moment(trace, "pop", 1).rows(),
      ElementsAre("Stacks n: undef n", "Stacks total: undef 0 total₀", "Stacks i: undef 0 i₀"));
  EXPECT_THAT(Moment(trace, "remove-cells", 1).code(),
              IsSupersetOf({"total₀ ← φ(entry: 0, for.inc: total₁)", "add ← total₀ + i₀",
                            "inc ← i₀ + 1", "if i₀ < n"}));
}

TEST(LocalRefsSteps, ALoadIsNotFoldedPastAnAssignment) {
  const trace::Trace trace =
      traceOf(cInput("int f(int i) { int old = i++; return old + i; }"), {"local-refs"}, "f");
  EXPECT_THAT(Moment(trace, "rewrite", 2).code(),
              ElementsAre("i ← argument i", "t₀ ← i", "i ← t₀ + 1", "old ← t₀", "add ← old + i",
                          "return add"));
}

TEST(LocalRefsSteps, TheLastStateIsTheResult) {
  const trace::Trace trace = traceOf(cInput(R"(
    __attribute__((leaf)) void keep(int*);
    static int total;
    static int leaf(void) { return 1; }
    static int f(int n) { int kept; keep(&kept); total += n + leaf() + leaf(); return total; }
    int main(void) { return f(1); })"),
                                     {"local-refs"}, "f");
  const Moment last(trace, "result", 1);
  EXPECT_THAT(last.rows(), UnorderedElementsAre("Cells kept: address passed",
                                                "Cells total: promoted", "Cells n: promoted"));
  EXPECT_THAT(last.rows(true), Contains("Stays in memory kept: address passed"));
  EXPECT_THAT(last.graph("call-graph"),
              UnorderedElementsAre("main: at most once", "f: at most once", "leaf: multi-used",
                                   "main → f: 1 call", "f → leaf: 2 calls"));
  EXPECT_THAT(last.graph("domtree"), ElementsAre("entry: "));
  EXPECT_EQ(trace.passes.back().summary, "2 of 3 promoted");
}

TEST(LocalRefsSteps, APhiNamesBothDefinitionsAndTheReader) {
  EXPECT_THAT(
      sentences(sumEven(), "place-phi"),
      IsSupersetOf(
          {HasSubstr("%if.then defines total, and %if.end is in its dominance frontier: the "
                     "definition in %entry can reach it too, and %for.end goes on to read"),
           HasSubstr("%if.end defines total by its φ, and %for.cond is in")}));
}

TEST(LocalRefsSteps, NoTwoValuesReadTheSame) {
  const trace::Trace trace = traceOf(
      cInput("void get(int*); int f(void) { int n, t = 0; get(&n); while (t < n) t++; return t; }"),
      {"local-refs"}, "f");
  EXPECT_THAT(Moment(trace, "result", 1).code(),
              IsSupersetOf({"t₀ ← φ(entry: 0, while.body: inc)", "u₁ ← *n", "if t₀ < u₁"}));
  const trace::Trace twins = traceOf(irInput(R"(define i8 @f(i8 %x) {
      %n.0 = add i8 %x, 1
      %n.addr.0 = add i8 %n.0, 1
      ret i8 %n.addr.0 })"),
                                     {"local-refs"}, "f");
  EXPECT_THAT(Moment(twins, "result", 1).code(), Contains("n.addr.0 ← n₀ + 1"));
}

TEST(LocalRefsSteps, ACallThroughAPromotedPointerCanMakeACell) {
  const trace::Trace trace = traceOf(cInput(R"(void* malloc(unsigned long);
      int f(void) { void* (*make)(unsigned long) = malloc; int* p = make(4); *p = 7; return *p; })"),
                                     {"local-refs"}, "f");
  EXPECT_THAT(Moment(trace, "result", 1).code(), ElementsAre("return 7"));
}

} // namespace
} // namespace passlab::test
