#include "engine/passes/alias_sets/analysis.h"
#include "engine/passes/alias_sets/named_pointer.h"
#include "engine/program/names.h"
#include "engine/trace/replay.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::test {
namespace {

using namespace alias_sets;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Input pitfall(const std::string& name) {
  return fileInput("tests/pitfalls/alias-sets/" + name);
}

std::string answer(const Input& input, const std::string& symbol, AliasMode mode,
                   const std::string& a, const std::string& b) {
  const Program program(input);
  llvm::Function& function = program.function(symbol);
  const Names names(function);
  const auto named = [&](const std::string& name) {
    return std::get<NamedPointer>(findPointer(
        function, name, [&](std::string_view label) { return names.find(function, label); }));
  };
  Analysis analysis(mode);
  return std::string(
      nameOf(answerOf(compare(analysis.setsOf(function), named(a), named(b)).ground)));
}

/// Each claim reads "%p may %q" or "%p no %q", and must hold in both modes and both orders.
void expectAnswers(const Input& input, const std::string& function,
                   std::initializer_list<llvm::StringRef> claims) {
  for (const llvm::StringRef claim : claims) {
    llvm::SmallVector<llvm::StringRef> words;
    claim.split(words, ' ');
    for (const AliasMode mode : {AliasMode::Stratified, AliasMode::Steensgaard})
      for (const int first : {0, 2})
        EXPECT_EQ(answer(input, function, mode, words[first].str(), words[2 - first].str()),
                  words[1])
            << claim.str() << " in " << function;
  }
}

/// `@f(ptr %arg, i64 %n)`, with the stack objects %x, %y and %cell before the given body.
Input withBody(const std::string& body, const std::string& before = "") {
  return irInput(before + "\n@g = global ptr null\ndeclare void @keep(ptr)\ndeclare ptr @get()\n" +
                 "define void @f(ptr %arg, i64 %n) {\n%x = alloca i64\n%y = alloca i64\n" +
                 "%cell = alloca [2 x ptr]\n" + body + "\nret void\n}");
}

trace::Trace ask(const Input& input, const std::string& function, const std::string& a,
                 const std::string& b) {
  return traceOf(input, {"alias-sets"}, function, {.aliasQuestions = {{function, a, b}}});
}

TEST(AliasSets, CallSummaries) {
  expectAnswers(pitfall("call_summaries.ll"), "main",
                {"%p may %x", "%p no %y", "%q may %y", "%q no %x", "%r may @g", "%r no %x"});
}

TEST(AliasSets, EscapeThroughLibrary) {
  expectAnswers(pitfall("escape_through_library.c"), "main",
                {"end may text", "colon may %text", "end no quiet", "colon no %quiet"});
}

TEST(AliasSets, ManyArguments) {
  const Input input = pitfall("many_arguments.c");
  expectAnswers(input, "f", {"p34 may p35", "p34 no %local", "p35 no mine", "mine may %local"});
  EXPECT_THAT(sentences(ask(input, "f", "p34", "p35")).back(),
              AllOf(HasSubstr("argument 35"), HasSubstr("argument 36")));
}

TEST(AliasSets, MergeKeepsMarks) {
  expectAnswers(pitfall("merge_keeps_marks.ll"), "f", {"%left may @g", "%right may @g"});
}

TEST(AliasSets, PointerCopiedAsData) {
  const Input input = pitfall("pointer_copied_as_data.c");
  expectAnswers(input, "main", {"a may %x", "b may %y", "a no %y"});
  const Program program(input);
  std::string throughUnion;
  const Names names(program.function("main"));
  for (const Pointer address : accessedAddresses(program.function("main")))
    if (llvm::isa<llvm::LoadInst>(address))
      throughUnion = names(address);
  expectAnswers(input, "main", {throughUnion + " may %z", throughUnion + " no %x"});
}

TEST(AliasSets, SelfPointer) {
  const Input input = pitfall("self_pointer.ll");
  expectAnswers(input, "main", {"%p may %q", "%p may %r", "%p may %s", "%q may %s", "%p must %p"});
  EXPECT_EQ(resultOf(input, {"alias-sets"}, "main"), parseJson(R"({"sets": [
      {"id": 1, "members": ["%p", "%q", "%r", "%s", "%t"], "below": 1, "marks": []}]})"));
}

TEST(AliasSets, SharedTarget) {
  const Input input = pitfall("shared_target.ll");
  expectAnswers(input, "main", {"%u may %x", "%v may %x", "%u no %y", "%v no %y"});
  EXPECT_EQ(answer(input, "main", AliasMode::Stratified, "%pa", "%pb"), "may");
  EXPECT_EQ(answer(input, "main", AliasMode::Steensgaard, "%pa", "%pb"), "no");
}

TEST(AliasSets, TwoNodeRing) {
  const Input input = pitfall("two_node_ring.ll");
  expectAnswers(input, "main", {"%two may %a", "%three may %b", "%four may %a"});
  EXPECT_EQ(answer(input, "main", AliasMode::Steensgaard, "%a", "%b"), "no");
}

TEST(AliasSets, UnknownSources) {
  const Input input = fileInput("tests/inputs/alias-unknown-sources.c");
  expectAnswers(input, "outside",
                {"p may q", "p may got", "q may got", "mine no p", "mine no q", "mine no got"});
  EXPECT_THAT(
      sentences(ask(input, "merge", "%x", "%y")).back(),
      testing::MatchesRegex("%x and %y may alias.* joined by store ptr %[0-9]+, ptr %either.*"));
}

TEST(AliasSets, FollowsAggregatesVectorsAndAtomics) {
  expectAnswers(withBody(R"(%pair = insertvalue {ptr, ptr} poison, ptr %x, 0
                            store {ptr, ptr} %pair, ptr %cell
                            %both = load <2 x ptr>, ptr %cell
                            %p = extractelement <2 x ptr> %both, i64 %n
                            %unknown = call ptr @get())"),
                "f", {"%p may %x", "%p no %y", "%p no %unknown"});
  expectAnswers(withBody(R"(store ptr %x, ptr %cell
                            %mixed = load {i64, ptr}, ptr %cell
                            %unknown = call ptr @get())"),
                "f", {"%x may %unknown", "%y no %unknown"});
  expectAnswers(withBody(R"(%old = atomicrmw xchg ptr %cell, ptr %x seq_cst
                            %swap = cmpxchg ptr %cell, ptr null, ptr %y seq_cst seq_cst
                            %p = extractvalue {ptr, i1} %swap, 0)"),
                "f", {"%old may %y", "%p may %x", "%p no %arg"});
  expectAnswers(withBody(R"(%bits = atomicrmw xchg ptr %cell, i64 %n seq_cst
                            %p = load ptr, ptr %cell)"),
                "f", {"%p may %arg"});
}

TEST(AliasSets, FollowsConstants) {
  expectAnswers(
      withBody(R"(store [2 x ptr] [ptr getelementptr (i8, ptr @g, i64 4), ptr null], ptr %cell
                            %p = load ptr, ptr %cell
                            %q = freeze ptr @other
                            %r = freeze ptr inttoptr (i64 4096 to ptr)
                            %s = getelementptr i8, ptr null, i64 %n
                            %t = freeze ptr null
                            store i8 0, ptr @h)",
               "@h = global i8 0\n@other = alias i8, ptr @h"),
      "f", {"%p may @g", "%p no @h", "%q may @h", "%r may @g", "%s may %arg", "%t no @g"});
}

TEST(AliasSets, OnlyZeroIsSurelyNoPointer) {
  const std::string load = "\n%p = load ptr, ptr %cell";
  const std::string fill = "call void @llvm.memset.p0.i64(ptr %cell, i8 {0}, i64 8, i1 0)";
  expectAnswers(withBody("store i64 0, ptr %cell" + load), "f", {"%p no %arg"});
  expectAnswers(withBody("store i64 undef, ptr %cell" + load), "f", {"%p no %arg"});
  expectAnswers(withBody("store [2 x i64] zeroinitializer, ptr %cell" + load), "f", {"%p no %arg"});
  expectAnswers(withBody("store i64 ptrtoint (ptr @g to i64), ptr %cell" + load), "f",
                {"%p may %arg"});
  expectAnswers(withBody(llvm::formatv(fill.c_str(), 0).str() + load), "f", {"%p no %arg"});
  expectAnswers(
      withBody("%byte = trunc i64 %n to i8\n" + llvm::formatv(fill.c_str(), "%byte").str() + load),
      "f", {"%p may %arg"});
}

TEST(AliasSets, ALiteralCanBeAnAddress) {
  expectAnswers(fileInput("tests/inputs/literal-address.c"), "f", {"p may q"});
  const std::string callees = R"(
    @table = private constant i64 4096
    define void @fill(ptr %to) {
      store i64 4096, ptr %to
      ret void
    }
    define void @relay(ptr %to) {
      call void @fill(ptr %to)
      ret void
    })";
  for (const llvm::StringRef write :
       {"store i64 4096, ptr CELL", "store i8 16, ptr CELL", "store double 1.0, ptr CELL",
        "store double -0.0, ptr CELL", "store <2 x i32> <i32 4096, i32 0>, ptr CELL",
        "store [1 x i64] [i64 4096], ptr CELL", "store {i32, i32} {i32 4096, i32 undef}, ptr CELL",
        "store <{i64, ptr}> <{i64 4096, ptr null}>, ptr CELL",
        "store ptr inttoptr (i64 4096 to ptr), ptr CELL",
        "store atomic i64 4096, ptr CELL seq_cst, align 8",
        "atomicrmw xchg ptr CELL, i64 4096 seq_cst", "atomicrmw or ptr CELL, i64 4096 seq_cst",
        "atomicrmw nand ptr CELL, i64 0 seq_cst",
        "cmpxchg ptr CELL, i64 0, i64 4096 seq_cst seq_cst",
        "call void @llvm.memset.p0.i64(ptr CELL, i8 16, i64 4, i1 0)",
        "call void @llvm.memcpy.p0.p0.i64(ptr CELL, ptr @table, i64 8, i1 0)",
        "call void @fill(ptr CELL)", "call void @relay(ptr CELL)"}) {
    SCOPED_TRACE(write.str());
    const auto writeTo = [&](const char* cell) {
      return llvm::join(llvm::split(write, "CELL"), cell) + "\n";
    };
    expectAnswers(withBody("%other = alloca [2 x ptr]\n" + writeTo("%cell") + writeTo("%other") +
                               "%p = load ptr, ptr %cell\n%q = load ptr, ptr %other\n"
                               "%r = load ptr, ptr @table",
                           callees),
                  "f", {"%p may %q", "%p may %r", "%p may %arg", "%p no %x"});
  }
}

TEST(AliasSets, NullIsAnAddressWhereTheFunctionSaysSo) {
  const auto makeInput = [](const std::string& attribute) {
    return irInput("define void @f(i1 %c) " + attribute + R"({
      %x = alloca ptr
      %y = alloca ptr
      store i64 0, ptr %x
      %p = load ptr, ptr %x
      %q = select i1 %c, ptr null, ptr %y
      ret void
    })");
  };
  expectAnswers(makeInput(""), "f", {"%p no %q"});
  expectAnswers(makeInput("null_pointer_is_valid"), "f", {"%p may %q", "%p no %x"});
  EXPECT_THAT(sentences(traceOf(makeInput("null_pointer_is_valid"), {"alias-sets"}, "f")),
              Contains(HasSubstr("%p may be null, which is a valid address here")));
}

TEST(AliasSets, ACopyFromOutsideLeavesTheAddressesApart) {
  const std::string copy = "call void @llvm.memcpy.p0.p0.i64(ptr {0}, ptr {1}, i64 8, i1 0)\n";
  const Input in =
      withBody(llvm::formatv(copy.c_str(), "%cell", "%arg").str() + "%p = load ptr, ptr %cell");
  expectAnswers(in, "f", {"%cell no %arg", "%p may %arg", "%p no %x"});
  EXPECT_THAT(sentences(traceOf(in, {"alias-sets"}, "f"), "mark"),
              ElementsAre(HasSubstr("Bytes are copied between %cell and %arg")));
  expectAnswers(withBody(llvm::formatv(copy.c_str(), "%arg", "%cell").str() +
                         "store ptr %x, ptr %cell\n%unknown = call ptr @get()"),
                "f", {"%cell no %unknown", "%x may %unknown"});
}

TEST(AliasSets, KnowsTheAllocators) {
  const Input input = compile({{{"test.cpp", Language::Cpp, R"(
      #include <stdlib.h>
      void f(int* given) {
        int *made = new int, *heap = (int*)malloc(4), *old = (int*)calloc(1, 4);
        int *grown = (int*)realloc(old, 8);
        delete made;
        free(heap);
      })"}}});
  expectAnswers(input, "f", {"made no grown", "heap no grown", "old may grown", "old no given"});
}

TEST(AliasSets, SummariesCarryStoresMarksAndPlainData) {
  const std::string callees = R"(
      define internal void @put(ptr %to, ptr %value) { store ptr %value, ptr %to  ret void }
      define internal void @leak(ptr %value) { call void @put(ptr @g, ptr %value)  ret void }
      define internal i64 @bits(ptr %from) { %n = load i64, ptr %from  ret i64 %n }
      define internal ptr @none() { ret ptr null })";
  const std::string unknown = "\n%unknown = call ptr @get()";
  expectAnswers(
      withBody("call void @put(ptr %cell, ptr %x)\n%p = load ptr, ptr %cell" + unknown, callees),
      "f", {"%p may %x", "%p no %y", "%x no %unknown"});
  expectAnswers(withBody("call void @leak(ptr %x)\n%p = call ptr @none()" + unknown, callees), "f",
                {"%x may %unknown", "%p no %unknown"});
  expectAnswers(withBody("call i64 @bits(ptr %cell)\nstore ptr %x, ptr %cell" + unknown, callees),
                "f", {"%x may %unknown", "%cell no %unknown"});
}

TEST(AliasSets, SaysWhyACallHasNoSummary) {
  std::string callees = R"(
      define weak void @weak(ptr %p) { ret void }
      define void @variadic(ptr %p, ...) { ret void }
      define void @even(ptr %p) { call void @odd(ptr %p)  ret void }
      define void @odd(ptr %p) { call void @even(ptr %p)  ret void }
      define ptr @deep0(ptr %p) { %q = load ptr, ptr %p  ret ptr %q })";
  for (int level = 1; level <= 60; ++level)
    callees += llvm::formatv("define ptr @deep{0}(ptr %p) {{ %q = call ptr @deep{1}(ptr %p)\n"
                             "%r = call ptr @deep{1}(ptr %q)  ret ptr %r }\n",
                             level, level - 1);
  const std::map<std::string, std::string> reasons{
      {"void @keep(ptr %x)", "The body of @keep is not in this program"},
      {"void %arg(ptr %x)", "does not follow a call through %arg"},
      {R"(void asm "", "r"(ptr %x))", "cannot read assembly"},
      {"void @weak(ptr %x)", "another definition of @weak"},
      {"void (ptr, ...) @variadic(ptr %x)", "any number of arguments"},
      {"void @odd(ptr %x)", "@odd is recursive"},
      {"i8 @deep0(ptr %x)", "a type that is not its own"},
      {"ptr @deep7(ptr %x)", "too many sets"}};
  for (const auto& [call, reason] : reasons)
    EXPECT_THAT(sentences(traceOf(withBody("call " + call, callees), {"alias-sets"}, "f"), "mark"),
                Contains(AllOf(HasSubstr(reason), HasSubstr("%x escapes"))));
  expectAnswers(withBody("%p = call ptr @deep60(ptr %x)", callees), "f", {"%p no %y"});
}

TEST(AliasSets, ForgettingAFunctionForgetsItsCallers) {
  const Program program(withBody("%p = call ptr @outer(ptr %x, ptr %y)", R"(
      define ptr @inner(ptr %a, ptr %b) { ret ptr %a }
      define ptr @outer(ptr %a, ptr %b) { %r = call ptr @inner(ptr %a, ptr %b)  ret ptr %r })"));
  llvm::Function& f = program.function("f");
  llvm::Function& inner = program.function("inner");
  const Pointer p = Names(f).find(f, "%p");
  const Pointer y = Names(f).find(f, "%y");
  Analysis analysis(AliasMode::Stratified);
  EXPECT_EQ(alias(analysis.setsOf(f), p, y), Answer::No);
  inner.back().getTerminator()->setOperand(0, inner.getArg(1));
  analysis.forget(inner);
  EXPECT_EQ(alias(analysis.setsOf(f), p, y), Answer::May);
}

TEST(AliasSets, BlamesOnlyWhatIsNeeded) {
  const Input input = withBody(R"(store ptr %y, ptr %arg
                                  store ptr %x, ptr %cell
                                  %noise = getelementptr i8, ptr %x, i64 1
                                  call void @keep(ptr %cell)
                                  %p = load ptr, ptr %cell
                                  %got = call ptr @get())");
  EXPECT_THAT(sentences(ask(input, "f", "%p", "%x"), "evidence"),
              ElementsAre(HasSubstr("%x is stored through %cell"),
                          HasSubstr("%p is loaded through %cell")));
  const trace::Trace byMarks = ask(input, "f", "%cell", "%got");
  EXPECT_EQ(sentences(byMarks, "evidence").size(), 2U);
  EXPECT_THAT(sentences(byMarks).back(),
              AllOf(HasSubstr("unknown, because of %got = call ptr @get()"),
                    HasSubstr("escaped, because of call void @keep(ptr %cell)")));
  EXPECT_THAT(sentences(ask(input, "f", "%cell", "%arg")).back(),
              AllOf(HasSubstr("do not alias"), HasSubstr("created during this call")));
  EXPECT_THAT(sentences(ask(input, "f", "%y", "%arg")).back(),
              HasSubstr("its place below a set marked by the parameter %arg"));
  EXPECT_THAT(sentences(ask(input, "f", "%x", "@g")).back(), HasSubstr("No set holds @g"));
}

TEST(AliasSets, RejectsANameThatIsNoPointer) {
  const Input input = cInput("int f(int *p) { int n = *p; return n; }");
  const auto fails = [&](const std::string& name, const std::string& message) {
    EXPECT_THAT([&] { ask(input, "f", "p", name); },
                testing::ThrowsMessage<InputError>(HasSubstr(message)));
  };
  fails("n", "is not a pointer; its address is %n");
  fails("%1", "%1 in f is not a pointer");
  fails("%nothing", "f has no value %nothing");
  fails("p.addr", "write %p.addr");
}

TEST(AliasSets, IsIdleWithoutPointers) {
  const trace::Trace trace =
      traceOf(irInput("define i8 @f(i8 %n) { ret i8 %n }"), {"alias-sets"}, "f");
  EXPECT_TRUE(trace.passes.back().idle);
}

/// Holds the last step's graph and facts against the reported sets.
void expectPictureOf(const llvm::json::Array& sets, const trace::Trace& trace) {
  const trace::State state = trace::Replay(trace).stateAt(trace.lastStep());
  if (sets.empty())
    return;
  const auto spelled = [&](trace::TextId text) {
    return trace.toString(text, trace::Notation::Llvm);
  };
  const trace::Graph& graph = state.graphs.at(*trace.findGraph("alias-sets"));
  const trace::Table& facts = state.tables.rbegin()->second;
  ASSERT_EQ(graph.nodes.size(), sets.size());
  std::map<std::string, std::string> below;
  for (const auto& [link, label] : graph.links)
    EXPECT_TRUE(below
                    .emplace(spelled(graph.nodes.at(link.from).label),
                             spelled(graph.nodes.at(link.to).label))
                    .second);

  for (const auto& [drawn, reported] :
       llvm::zip_equal(llvm::make_second_range(graph.nodes), sets)) {
    const llvm::json::Object& set = *reported.getAsObject();
    const auto strings = [&](llvm::StringRef key) {
      std::vector<std::string> all;
      for (const llvm::json::Value& item : *set.getArray(key))
        all.push_back(item.getAsString()->str());
      return all;
    };
    const std::string label = "S" + std::to_string(*set.getInteger("id"));
    EXPECT_EQ(spelled(drawn.label), label);
    EXPECT_EQ(spelled(drawn.note), llvm::join(strings("marks"), ", "));
    EXPECT_EQ(below[label],
              set.getInteger("below") ? "S" + std::to_string(*set.getInteger("below")) : "");
    EXPECT_EQ(drawn.members.size(), strings("members").size());
    for (const trace::TextId member : drawn.members) {
      // The picture abbreviates a constant offset from a global.
      if (spelled(member).find('+') == std::string::npos) {
        EXPECT_THAT(strings("members"), Contains(spelled(member)));
      }
      EXPECT_THAT(spelled(facts.find(member)->items.at(0)),
                  testing::MatchesRegex(label + "(,.*)?"));
    }
  }
}

TEST(AliasSets, LastStateIsTheResult) {
  std::vector<std::string> paths = programsIn("tests/pitfalls/alias-sets");
  llvm::append_range(paths, programsIn("samples/alias-sets"));
  for (const std::string& path : paths) {
    SCOPED_TRACE(path);
    Program program(fileInput(path));
    for (const AliasMode mode : {AliasMode::Stratified, AliasMode::Steensgaard}) {
      const Outcome outcome =
          runPasses(program, {{"alias-sets"}, {mode}, "", Recording{}, ReportFormat::Json});
      for (const auto& [trace, report] :
           llvm::zip_equal(outcome.traces, outcome.reports[0].functions))
        expectPictureOf(*parseJson(report.result).getAsObject()->getArray("sets"), trace);
    }
  }
}

} // namespace
} // namespace passlab::test
