// The ranges pass on whole programs: its results, its operations and its steps.
#include "engine/passes/ranges/ranges.h"
#include "engine/passes/ranges/spelling.h"
#include "engine/program/names.h"
#include "engine/trace/replay.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::ranges {
namespace {

using namespace test;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using Expected = std::vector<std::pair<std::string, std::string>>;

/// The ranges of one function after local refs, by name.
class Analysed {
public:
  explicit Analysed(const Input& input, const std::string& name = "f")
      : program_(input), function_(program_.function(name)) {
    if (input.files.front().language != Language::Ir || function_.getSubprogram())
      runPasses(program_, {{"local-refs"}});
    ranges_.emplace(function_);
  }

  Ranges* operator->() { return &*ranges_; }
  llvm::Function& function() const { return function_; }
  llvm::Value* operator[](llvm::StringRef name) const {
    llvm::Value* value = function_.getValueSymbolTable()->lookup(name);
    if (!value)
      throw std::logic_error("no " + name.str() + " in\n" + textOf(program_.module()));
    return value;
  }
  /// "i", or "i in body", or "result" for what the last block returns.
  std::string range(llvm::StringRef question) {
    if (question == "result")
      return inBrief(*ranges_->get(function_.back().back().getOperand(0), &function_.back()));
    const auto [value, block] = question.split(" in ");
    return inBrief(block.empty()
                       ? *ranges_->get((*this)[value])
                       : *ranges_->get((*this)[value], cast<llvm::BasicBlock>((*this)[block])));
  }
  void expect(const Expected& expected) {
    for (const auto& [question, answer] : expected)
      EXPECT_EQ(range(question), answer) << question;
  }
  std::string printed() {
    std::string text;
    llvm::raw_string_ostream out(text);
    ranges_->print(out);
    return text;
  }

private:
  Program program_;
  llvm::Function& function_;
  std::optional<Ranges> ranges_;
};

Input pitfall(const std::string& name) {
  return fileInput("tests/pitfalls/ranges/" + name);
}

Range int32(int low, int high) {
  return between(llvm::APInt(32, low, true), llvm::APInt(32, high, true));
}

TEST(Ranges, PitfallsHaveTheirStatedResults) {
  Analysed(pitfall("count_down.ll"), "main")
      .expect({{"down", "23..50"}, {"cross", "-5..4"}, {"r", "18"}});
  Analysed(pitfall("count_wider_than_value.ll"), "main").expect({{"b", "any"}, {"i", "0..259"}});
  Analysed(pitfall("mul_across_zero.ll"), "main")
      .expect({{"x", "-2..2"}, {"bit", "0..1"}, {"gated", "-2..2"}, {"square", "0..4"}});
  Analysed(pitfall("nested_counts.ll"), "main")
      .expect({{"i", "0..99"},
               {"j", "0..2"},
               {"scaled", "0..198"},
               {"sum", "0..101"},
               {"result", "101"}});
  Analysed(pitfall("non_affine.ll"), "main")
      .expect({{"tri", "0..36"}, {"pow", "1..19683"}, {"arc", "-9..16"}});
  Analysed(pitfall("udiv_bounds.ll"), "main")
      .expect({{"i", "0..9"}, {"third", "0..3"}, {"zero", "0"}});
  Analysed(pitfall("unknown_is_full.ll"))
      .expect({{"n", "any"}, {"v", "any"}, {"before", "any"}, {"masked", "0..15"}});
  Analysed(pitfall("coupled_phis.c"), "main").expect({{"a.0", "1..9901"}, {"b.0", "0..100"}});
  // The stated bound on %hits is 0..20. Each trip knows whether %i is odd, which halves that.
  Analysed(pitfall("guards_and_early_exit.ll"))
      .expect({{"i in body", "0..19"},
               {"i in head", "0..20"},
               {"i", "0..20"},
               {"double", "0..38"},
               {"hits", "0..10"}});
}

TEST(Ranges, LoopsThatScalarEvolutionGetsWrong) {
  Analysed(pitfall("countdown_large_stride.c"), "main")
      .expect({{"trips.0", "0..2"},
               {"level.0", "-2000000000..2000000000"},
               {"level.0 in while.end", "-2000000000"}});
  Analysed(pitfall("exit_needs_both_conditions.ll"), "run").expect({{"slot", "any"}});
  Analysed(pitfall("congruent_counters_with_flags.ll"), "main")
      .expect({{"plain", "0..199"}, {"flagged", "0..127"}, {"result", "200"}});
}

TEST(Ranges, CountsFollowFromTheExitTests) {
  // Each loop, its count, and the end of the sentence that derives it.
  const std::vector<std::array<std::string, 3>> loops{
      {"for (int i = 0; i < 10; i += 3)", "0..4", "fails after holding at most 4 times."},
      {"for (int i = 1; i <= *p; i++)", "0..2³¹-2", "signed overflow is undefined (nsw)."},
      {"for (unsigned i = 0; i <= (n & 7); i++)", "0..8", "at most 8 times."},
      {"for (unsigned i = 0; i <= n; i++)", "any", "reaches a value that fails the test."},
      {"for (int i = 0; i < 9; i += n & 1)", "any", "the test may hold forever."},
      {"for (unsigned char c = 1; c != 0; c += 5)", "0..51", "at most 51 times."},
      {"for (unsigned i = 0; i != 21; i += 2)", "any", "reaches a value that fails the test."},
      {"for (unsigned i = 0, j = 9; i < j; i++, j--)", "0..5", "at most 5 times."},
      {"for (int i = n; i < n + 8; i++)", "0..8", "times."},
      {"for (int* q = p; q != p + 6; q++)", "0..6", "times."},
      {"for (; n != 0; n >>= 1)", "0..32", "at most 32 times before it fails."},
      {"for (int i = 1; i * i < 50; i++)", "0..7", "at most 7 times before it fails."},
      {"for (unsigned i = 1000; i > 0; i -= 2)", "0..500", "at most 500 times."},
      {"for (int i = 5; i < 5; i++)", "0", "fails on the first iteration."}};
  for (const auto& [loop, range, ending] : loops) {
    const Input input =
        cInput("int f(unsigned n, int* p) { unsigned k = 0; " + loop + " k++; return k; }");
    EXPECT_EQ(Analysed(input).range("k.0"), range) << loop;
    EXPECT_THAT(sentences(traceOf(input, {"local-refs", "ranges"}, "f"), "exit-test"),
                Contains(testing::EndsWith(ending)))
        << loop;
  }
}

TEST(Ranges, TheWorkBudgetCountsBits) {
  const auto findBudgetSteps = [](unsigned bitWidth) {
    const Input input = cInput(std::format(
        "int f() {{ _BitInt({}) x = 1; for (int i = 0; i < 1000; i++) x = x * 3 + i; return x; }}",
        bitWidth));
    return sentences(traceOf(input, {"local-refs", "ranges"}, "f"), "budget");
  };
  EXPECT_THAT(findBudgetSteps(64), IsEmpty());
  EXPECT_THAT(findBudgetSteps(4096), Contains(HasSubstr("Too much work to follow each trip")));
  EXPECT_THAT([&] { findBudgetSteps(65600); },
              testing::ThrowsMessage<InputError>(HasSubstr("f has an integer of 65600 bits")));
}

TEST(Ranges, BoundsWhatCProgramsReturn) {
  const Expected programs{
      {"if (n < 3 || n > 7) n = 5; return n;", "3..7"},
      {"switch (n) { case 2: case 4: break; default: n = 3; } return n;", "2..4"},
      {"signed char c = *p; if (c < 48 || c > 57) c = 48; return c - 48;", "0..9"},
      {"int i = 0; while (i < 10 && p[i]) i++; return i;", "0..10"},
      {"int s = 0; while (*p++) s = s < 9 ? s + 1 : 0; return s;", "0..9"},
      {"int s = 0; for (int i = 0; i < n; i++) if (p[i]) s++; return s;", "0..2³¹-1"},
      {"int s = 0; for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) if (p[j]) s++; return "
       "s;",
       "0..64"},
      {"int s = 0; for (int i = 0; i < 4096; i++) if (p[i]) s++; return s;", "0..4096"},
      {"int s = 0; if (n < 6) for (int i = 0; i < n; i++) s += p[i] & 3; return s;", "0..15"},
      {"int s = 0; for (int i = 0; i < 5000; i++) { if (p[i]) break; s += i; } return s;",
       "0..12497500"},
      {"int i = 0, j = 0; while (i < 10 && p[i]) i++; while (j < i) j++; return j;", "0..10"},
      {"static const int days[] = {31, 28, 30}; return days[n];", "28..31"},
      {"extern int days[]; return days[n];", "any"},
      {"static const short days[] = {1, 2}; return *(const signed char*)&days[n];", "-128..127"},
      {"int x; if (n) x = 1; return x;", "any"},
      {"return __builtin_popcount(n);", "0..32"}};
  for (const auto& [body, range] : programs)
    EXPECT_EQ(Analysed(cInput("int f(int n, int* p) {" + body + "}")).range("result"), range)
        << body;
}

TEST(Ranges, PoisonUndefAndAnnotations) {
  Analysed f(irInput(R"(
    define void @f(i32 %n, i32 noundef range(i32 1, 5) %small, ptr %p) {
      %masked = and i32 %n, 7
      %frozen = freeze i32 %masked
      %kept = freeze i32 %small
      %loaded = load i32, ptr %p, !range !{i32 10, i32 20}
      %vague = add i32 undef, 1
      %never = udiv i32 %n, 0
      %address = ptrtoint ptr %p to i64
      %scale = call i64 @llvm.vscale.i64()
      %wide = zext i32 %small to i200
      ret void
    dead:
      %self = add i32 %self, 1
      br label %dead
    })"));
  f.expect({{"frozen", "any"},
            {"kept", "1..4"},
            {"loaded", "10..19"},
            {"vague", "any"},
            {"never", "none"},
            {"address", "any"},
            {"scale", "any"},
            {"wide", "1..4"},
            {"self", "none"},
            {"n in dead", "none"}});
  EXPECT_FALSE(f->get(f["p"]));
  EXPECT_THAT(f.printed(),
              testing::StartsWith("%n: i32, full\n%small: i32, signed 1..4, unsigned 1..4\n"));
}

TEST(Ranges, NarrowingGivesTheSameBeforeAndAfterAQuery) {
  for (const std::string& path : programsIn("samples/ranges")) {
    const Input input = fileInput(path);
    Analysed after(input, "");
    const std::string plain = after.printed();
    for (const auto [place, value] : llvm::enumerate(integersOf(after.function()))) {
      const unsigned bits = value->getType()->getIntegerBitWidth();
      const Range low = between(llvm::APInt(bits, 0), llvm::APInt(bits, bits > 1 ? 5 : 0));
      Analysed before(input, "");
      before->narrow(integersOf(before.function())[place], low);
      after->narrow(value, low);
      EXPECT_EQ(before.printed(), after.printed()) << path;
      after->remove(value);
      after->narrow(value, Range::getFull(bits));
      EXPECT_EQ(after.printed(), plain) << path;
    }
  }
}

TEST(Ranges, RemoveForgetsDependentsAndClearForgetsAll) {
  Analysed f(pitfall("guards_and_early_exit.ll"));
  f->narrow(f["i"], int32(0, 5));
  f.expect({{"double", "0..10"}, {"limit", "any"}});
  f->remove(f["i"]);
  EXPECT_FALSE(f->isCached(f["double"]));
  EXPECT_TRUE(f->isCached(f["limit"]));
  f.expect({{"double", "0..38"}});
  f->narrow(f["i"], int32(0, 5));
  f->narrow(f["i"], int32(3, 9));
  f.expect({{"i", "3..5"}});
  f->clear();
  EXPECT_FALSE(f->isCached(f["limit"]));
  f.expect({{"i", "0..20"}});
}

TEST(Ranges, LongChainsAndDeepNestsAreSafe) {
  std::string chain = "define i32 @f(i1 %c) {\nentry: br label %loop\nloop:\n"
                      "%v0 = phi i32 [1, %entry], [%v60000, %loop]\n";
  for (int link = 0; link < 60000; ++link)
    chain += llvm::formatv("%v{0} = {1} i32 %v{2}, 3\n", link + 1, link % 2 ? "udiv" : "add", link);
  Analysed(irInput(chain + "br i1 %c, label %loop, label %exit\nexit: ret i32 %v60000\n}"))
      .expect({{"result", "1"}});

  std::string nest;
  for (int depth = 0; depth < 130; ++depth)
    nest += llvm::formatv("for (int i{0} = 0; i{0} < 4000; i{0}++) if (p[i{0}]) s++; else ", depth);
  Program program(cInput("int f(int* p) { int s = 0;" + nest + "; return s; }"));
  const Outcome outcome =
      runPasses(program, {.passes = {"local-refs", "ranges"}, .recording = Recording{1}});
  EXPECT_THAT(sentences(outcome.traces.front(), "give-up"), Contains(HasSubstr("nest too deep")));
  EXPECT_THAT(sentences(outcome.traces.front(), "count"),
              testing::AllOf(testing::SizeIs(130), testing::Each(HasSubstr("at most 4000 times"))));
}

TEST(Ranges, AStepSaysWhenTheBudgetRunsOut) {
  const Input input = cInput(R"(int f(int* p) {
    int s = 0;
    for (int i = 0; i < 4000; i++) for (int j = 0; j < 4000; j++) if (p[j]) s++;
    return s; })");
  EXPECT_THAT(sentences(traceOf(input, {"local-refs", "ranges"}, "f"), "budget"),
              Contains(HasSubstr("work budget")));
  EXPECT_EQ(Analysed(input).range("result"), "0..2³¹-1");
}

std::vector<std::string> titledRows(const trace::Trace& trace, const std::string& title) {
  std::vector<std::string> rows;
  const trace::State state = trace::Replay(trace).stateAt(trace.lastStep());
  for (const auto& [id, table] : state.tables)
    if (trace[id].title == title)
      for (const auto& [arrival, row] : table.rows)
        rows.push_back(trace.toString(row.key, trace::Notation::Llvm) + " " +
                       trace.toString(row.items.front(), trace::Notation::Llvm));
  return rows;
}

TEST(Ranges, LastStateShowsTheResult) {
  for (const std::string& path : programsIn("samples/ranges")) {
    const Input input = fileInput(path);
    Analysed f(input, "");
    std::vector<std::string> expected;
    for (llvm::Value* value : integersOf(f.function()))
      expected.push_back(Names(f.function())(value) + " " + inBrief(*f->get(value)));
    Program promoted(input);
    runPasses(promoted, {{"local-refs"}});
    const trace::Trace trace =
        traceOf(irInput(textOf(promoted.module())), {"ranges"}, f.function().getName().str());
    EXPECT_THAT(titledRows(trace, "Cache"), testing::UnorderedElementsAreArray(expected));
    EXPECT_THAT(titledRows(trace, "Range"), testing::UnorderedElementsAreArray(expected));
    EXPECT_LT(trace.findPass("ranges")->steps.size(), 80U);

    const trace::State state = trace::Replay(trace).stateAt(trace.lastStep());
    const trace::Graph& tree = state.graphs.at(*trace.findGraph("expression-tree"));
    const auto& [root, node] = *tree.nodes.begin();
    EXPECT_GT(tree.nodes.size(), 2U);
    EXPECT_THAT(expected, Contains(trace[root].llvmLabel + " " +
                                   trace.toString(node.note, trace::Notation::Llvm)));
  }
}

TEST(Ranges, AssumptionsAreShownAsSuch) {
  const Input input = fileInput("samples/ranges/assume.c");
  const Options options{.assumptions = {{"", "n", "1", "10"}}};
  const trace::Trace trace = traceOf(input, {"local-refs", "ranges"}, "last_offset", options);
  EXPECT_THAT(sentences(trace, "narrow"),
              testing::ElementsAre(HasSubstr("Assume that %n is 1..10")));
  EXPECT_THAT(titledRows(trace, "Range"),
              testing::IsSupersetOf(
                  {"%n 1..10, assumed", "%add 8..368, if the assumptions hold", "%cmp any"}));
  const llvm::json::Value result =
      resultOf(input, {"local-refs", "ranges"}, "last_offset", options);
  EXPECT_EQ(*result.getAsObject()->getObject("values")->get("%add"),
            parseJson(R"({"bits": 32, "size": "361", "unsigned": ["8", "368"],
                          "signed": ["8", "368"], "assumption": "follows"})"));
}

TEST(Ranges, ABareNameMeansASourceVariable) {
  const Input input = cInput("int g(void); int f(int n) { int x = g(); return x / 2 + n; }");
  const Options options{.assumptions = {{"f", "x", "-4", "8"}, {"f", "n", "1", "1"}}};
  for (const std::vector<std::string>& passes :
       {std::vector<std::string>{"ranges"}, {"local-refs", "ranges"}})
    EXPECT_THAT(titledRows(traceOf(input, passes, "f", options), "Range"),
                Contains("%add -1..5, if the assumptions hold"));
}

TEST(Ranges, BadAssumptionsAreExplained) {
  const Input input = irInput("define i8 @f(i8 %n, ptr %p) { ret i8 %n }");
  const auto complaint = [&](const Assumption& assumption) -> std::string {
    try {
      resultOf(input, {"ranges"}, "f", {.assumptions = {assumption}});
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(complaint({"", "%n", "0", "255"}), IsEmpty());
  EXPECT_THAT(complaint({"f", "n", "-128", "-0"}), IsEmpty());
  EXPECT_THAT(complaint({"", "%n", "", "1"}), HasSubstr("not a whole number"));
  EXPECT_THAT(complaint({"", "%n", "0", "1x"}), HasSubstr("'1x' is not a whole number"));
  EXPECT_THAT(complaint({"", "%n", "2", "1"}), HasSubstr("above the upper"));
  EXPECT_THAT(complaint({"", "%n", "-1", "200"}), HasSubstr("-128..127 or 0..255"));
  EXPECT_THAT(complaint({"", "%n", "0", std::string(50, '9')}), HasSubstr("has 8 bits"));
  EXPECT_THAT(complaint({"", "p", "0", "1"}), HasSubstr("p is not an integer"));
  EXPECT_THAT(complaint({"", "%m", "0", "1"}), HasSubstr("f has no value or variable %m"));
  EXPECT_THAT(complaint({"g", "%n", "0", "1"}), HasSubstr("no function g"));
}

TEST(Ranges, JsonOfFullAndEmptyRanges) {
  EXPECT_EQ(resultOf(irInput("define i64 @f(i64 %n) { %q = udiv i64 %n, 0\n ret i64 %q }"),
                     {"ranges"}, "f"),
            parseJson(R"({"values": {
              "%n": {"bits": 64, "size": "18446744073709551616",
                     "unsigned": ["0", "18446744073709551615"],
                     "signed": ["-9223372036854775808", "9223372036854775807"]},
              "%q": {"bits": 64, "size": "0", "unsigned": null, "signed": null}}})"));
}

} // namespace
} // namespace passlab::ranges
