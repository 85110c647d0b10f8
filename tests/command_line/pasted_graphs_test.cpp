// DOT that Graphviz alone would misread: pasted characters, line numbers, warnings and edge order.
#include "engine/program/limits.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/IR/CFG.h>

#include <format>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct ReadGraph {
  /// Each block and its successors, as in "A>B B>C,D C D"; empty after an error.
  std::string edges;
  std::string errors;
};

ReadGraph readGraph(const std::string& dot) {
  const Finished run =
      passlab({"transform", "-", "--language", "dot", "--passes", "", "-o", "-"}, dot);
  if (run.status != 0)
    return {"", run.errors};
  const Program program(irInput(run.output));
  std::vector<std::string> blocks;
  for (const llvm::BasicBlock& block : program.function("")) {
    std::string& text = blocks.emplace_back(block.getName());
    for (const auto [index, successor] : llvm::enumerate(llvm::successors(&block)))
      text += (index == 0 ? ">" : ",") + successor->getName().str();
  }
  return {llvm::join(blocks, " "), run.errors};
}

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(PastedGraph, IsRepairedWithANote) {
  for (const auto& [dot, note] : Cases{
           {"digraph {\n\u00A0\u00A0A -> B;\n\u00A0\u00A0B -> C;\nC -> B }", ":2:1: note: U+00A0"},
           {"digraph {\n\xA0 A -> B; B -> C; C -> B }", "U+00A0"},
           {"digraph\u3000{ A\u2009->\u202FB -> C -> B }", "U+3000"},
           {"digraph { A -> B\u200B; B -> C; \uFEFFC -> B }", "U+200B"},
           {"digraph {\nA → B;\nB→C;\nC ⟶ B;\n}", ":2:3: note: U+2192"},
           {"digraph {\n2 A -> B\n3 B -> C\n4\n5 C -> B\n6 }", "line numbers 2 to 6"},
           {"9: digraph {\n10: A -> B\n11: B -> C -> B\n12: }", "line numbers 9 to 12"},
           {"digraph {\n1. A -> B\n2. B -> C -> B\n}", "line numbers 1 to 2"},
           {"1 | digraph {\n2 | A -> B -> C -> B\n3 | }", "line numbers 1 to 3"},
           {"digraph {\n2\nA -> B\n3\nB -> C -> B\n4\n}", "line numbers 2 to 4"},
           {"The graph:\n```dot\ndigraph { A -> B -> C -> B }\n```\nIt's a \"loop.", "Markdown"},
           {"\x1B[1mdigraph\x1B[0m { A -> B -> C -> B }", "ANSI"}}) {
    const ReadGraph graph = readGraph(dot);
    EXPECT_EQ(graph.edges, "A>B B>C C>B") << dot;
    EXPECT_THAT(graph.errors, HasSubstr(note));
  }
  EXPECT_EQ(readGraph("digraph {\n2  1 -> 2\n3  2 -> 3\n4  }").edges, "1>2 2>3 3");
}

TEST(PastedGraph, ValidDotIsNotRepaired) {
  for (const auto& [dot, edges] :
       Cases{{"digraph { \"a→b\" -> é -> B₁ -> ⊥ [label=\"“x” @ 2a\"] /* → */ // \"\n# <\n}",
              "a→b>é é>B₁ B₁>⊥ ⊥"},
             {"digraph {\n1\n1 -> 2\n2\n2 -> 3\n3\n}", "1>2 2>3 3"},
             {"digraph {\n1:s -> 2\n2:s -> 3\n}", "1>2 2>3 3"},
             {"digraph {\n1 2\n2 3\n1 -> -1.5 [weight=.5]\n}", "1>-1.5 2 3 -1.5"},
             {"digraph { a->b [label=\"\n```\n\"] }", "a>b b"}}) {
    const ReadGraph graph = readGraph(dot);
    EXPECT_EQ(graph.edges, edges);
    EXPECT_EQ(graph.errors, "");
  }
}

TEST(PastedGraph, AnErrorNamesTheCauseAndTheLine) {
  for (const auto& [statement, message] : Cases{{"“a b” -> c", "U+201C is a typographic quote"},
                                                {"\x93p\x94 -> c", "U+0093 is a typographic quote"},
                                                {"a –> b", "U+2013 is a typographic dash"},
                                                {"a ← b", "U+2190 is an arrow"},
                                                {"a -> b；b -> c", "U+FF1B is full-width"},
                                                {"1 -> 2a", "badly delimited number '2a'"},
                                                {"a -> 1.2.3", "badly delimited number"},
                                                {"B.1 -> B.2", "write \"B.1\""},
                                                {"bb-1 -> bb-2", "write \"bb-1\""},
                                                {"a <-> b", "no edge operator"},
                                                {"a <- b", "an edge is written A -> B"},
                                                {"a } @ digraph { b", "near '@'"},
                                                {"a } /* b", "no closing */"},
                                                {"a } \"b", "no closing \""}}) {
    const ReadGraph graph = readGraph("digraph {\n" + statement + "\n}\n");
    EXPECT_EQ(graph.edges, "");
    EXPECT_THAT(graph.errors, AllOf(StartsWith("<stdin>:2:"), HasSubstr(message)));
  }
  EXPECT_THAT(readGraph("digraph {\n2 a -> b\n3 b -> c\n7 c -> d }").errors,
              AllOf(StartsWith("<stdin>:4:"), HasSubstr("pasted line numbers")));
}

TEST(PastedGraph, AnUnclosedCommentIsAnErrorInItsOwnFile) {
  const Scratch scratch;
  const std::string first = scratch.write("a.dot", "digraph a { A -> B }\n/* not closed\n");
  EXPECT_THAT(passlab({"analyze", first, scratch.write("b.dot", "digraph b { A }")}).errors,
              StartsWith(first + ":2:"));
}

TEST(GraphEdges, AreInTheOrderOfTheText) {
  for (const auto& [statements, edges] :
       Cases{{"A -> {C B}", "A>C,B B C"},
             {"A -> C, B", "A>C,B B C"},
             {"A -> {C B C}", "A>C,B B C"},
             {"A -> {C B} -> C", "A>C,B B>C C>C"},
             {"A -> {rank=same; node [x=B] \"C\":n <B>}", "A>C,B B C"},
             {"A -> SubGraph s {{C} -> B}", "A>C,B B C>B"},
             {"subgraph s {C} A -> subgraph s {B}", "A>C,B B C"},
             {"{C B} A -> B, C", "A>B,C B C"},
             {"A -> C; A -> {\"D\" + \"\\\n1\" B}; A -> C", "A>C,D1,B,C B C D1"},
             {"{B A} -> {D C}", "A>D,C B>D,C C D"}})
    EXPECT_EQ(readGraph("digraph { A; B; C; " + statements + " }").edges, edges) << statements;
  EXPECT_EQ(readGraph("strict digraph { A; B; C; A -> {C B}; A -> C }").edges, "A>C,B B C");
}

std::string listNodes(std::string_view prefix, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index)
    text += std::format(" {}{}", prefix, index);
  return "{" + text + " }";
}

TEST(GraphEdges, AreCountedBeforeTheyAreExpanded) {
  const std::string nodes = listNodes("n", 50'000);
  EXPECT_THAT(readGraph("digraph {\n" + nodes + " -> " + nodes + " }").errors,
              AllOf(StartsWith("<stdin>:2:"), HasSubstr("2500000000 edges"),
                    HasSubstr(std::format("the limit is {}", limits::edgeCount))));
}

TEST(GraphEdges, ADrawingWithTooManySegmentsIsRefused) {
  const Scratch scratch;
  std::string dot = "digraph {";
  for (int node = 0; node < 4000; ++node)
    dot += std::format(" n{0} -> n{1} n{0} -> n{2}", node, node + 1, node + 2000);
  const Finished run = passlab(
      {"export", scratch.write("a.dot", dot + "}"), "--passes", "", "-o", scratch.path("a.svg")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("more than 500000 segments"));
}

TEST(GraphEdges, TheLimitHoldsForIr) {
  const auto loadFunction = [](std::size_t edgeCount) {
    std::string text = "define void @f(ptr %p) {\nindirectbr ptr %p, [label %end";
    for (std::size_t edge = 1; edge < edgeCount; ++edge)
      text += ", label %end";
    const Program program(irInput(text + "]\nend: ret void\n}\n"));
  };
  EXPECT_NO_THROW(loadFunction(limits::edgeCount));
  EXPECT_THAT([&] { loadFunction(limits::edgeCount + 1); },
              testing::ThrowsMessage<InputError>(
                  HasSubstr(std::format("'f' has {} control-flow edges", limits::edgeCount + 1))));
}

} // namespace
} // namespace passlab::test
