// Bare graphs in DOT, as every command reads them.
#include "tests/support/programs.h"

#include <gmock/gmock.h>

namespace passlab::test {
namespace {

using testing::HasSubstr;

class GraphInput : public testing::Test {
protected:
  Finished run(const std::string& dot, std::vector<std::string> words) {
    words.insert(words.begin() + 1, scratch.write("g.dot", dot));
    return passlab(words);
  }

  llvm::json::Value result(const std::string& dot, const std::string& pass, const char* key,
                           const char* function = "graph") {
    const Finished finished = run(dot, {"analyze", "--json", "--passes", pass});
    EXPECT_EQ(finished.status, 0) << finished.errors;
    const llvm::json::Value all = parseJson(finished.output);
    const llvm::json::Object& first = *all.getAsObject()->getArray("passes")->front().getAsObject();
    return *first.getObject("functions")->getObject(function)->get(key);
  }

  const Scratch scratch;
};

TEST_F(GraphInput, OpensAsAFunction) {
  const std::string dot = "digraph { A -> B -> A; B -> C }";
  EXPECT_EQ(result(dot, "dominators", "idom"),
            parseJson(R"({"%A": "%entry", "%B": "%A", "%C": "%B"})"));
  EXPECT_EQ(result(dot, "loops", "loops"), parseJson(R"([{"header": "%A", "depth": 1,
      "parent": null, "blocks": ["%A", "%B"], "back_edges": [["%B", "%A"]],
      "entry_edges": [["%entry", "%A"]], "exit_edges": [["%B", "%C"]]}])"));
}

TEST_F(GraphInput, BeginsAtItsRootItsEntryOrItsFirstNode) {
  EXPECT_EQ(result("digraph { b -> c; a -> b }", "dominators", "unreachable"),
            parseJson(R"(["%a"])"));
  EXPECT_EQ(result("digraph { b -> c; ENTRY -> b }", "dominators", "idom"),
            parseJson(R"({"%b": "%ENTRY", "%c": "%b"})"));
  EXPECT_EQ(result("digraph { root=a; start -> c; a -> start }", "dominators", "idom"),
            parseJson(R"({"%start": "%a", "%c": "%start"})"));
}

TEST_F(GraphInput, TakesAllOfTheLanguage) {
  const std::string dot = R"(digraph first { x }
    /* A comment. */ strict digraph second {
      node [shape=box]; a -> { b "%c" d } [color=red]
      subgraph cluster { b:s -> "p." + "1" [label=<<b>x</b>>] } })";
  EXPECT_EQ(result(dot, "dominators", "idom", "second"),
            parseJson(R"({"%b": "%a", "%\"%c\"": "%a", "%d": "%a", "%p.1": "%b"})"));
}

TEST_F(GraphInput, KeepsTheOrderOfEdgesUnlessLabelsSayOtherwise) {
  const std::string ir =
      run("digraph { a; b; c; a -> c; a -> b; b -> c [label=no]; b -> d; c -> d; c -> d }",
          {"transform", "--passes", "loops", "-o", "-"})
          .output;
  EXPECT_THAT(ir, HasSubstr("br i1 %p.1, label %c, label %b"));
  EXPECT_THAT(ir, HasSubstr("br i1 %p.2, label %d, label %c"));
  EXPECT_THAT(ir, HasSubstr("br i1 %p.3, label %d, label %d"));
}

TEST_F(GraphInput, WorksInEveryCommand) {
  const std::string picture = scratch.path("g.svg");
  for (const std::vector<std::string>& words : {std::vector<std::string>{"steps"},
                                                {"compare"},
                                                {"alias", "--all"},
                                                {"check", "--function", "graph", "--args", "0"},
                                                {"export", "-o", picture}}) {
    const Finished finished = run("digraph { head -> body -> head; body -> done }", words);
    EXPECT_EQ(finished.status, 0) << words.front() << finished.errors;
  }
  EXPECT_THAT(contentsOf(picture), HasSubstr("body"));
}

TEST_F(GraphInput, ANumberedExerciseCanBeSetAndMarked) {
  const std::string dot = "digraph { 1 -> 2 -> 3 -> 2; 3 -> 10 }";
  EXPECT_EQ(run(dot, {"worksheet", "--pass", "loops", "-o", scratch.path("w.pdf")}).status, 0);
  const Finished marked = run(dot, {"mark", scratch.write("a.json", R"({"format": 1, "passes": [
      {"pass": "dominators", "functions": {"graph": {
       "idom": {"%2": "%1", "%\"3\"": "%2", "%10": "%2"}}}}]})")});
  EXPECT_THAT(marked.output, HasSubstr("2 right, 1 wrong"));
  EXPECT_THAT(marked.output, HasSubstr("idom of %\"10\""));
}

TEST_F(GraphInput, SaysWhatIsWrong) {
  for (const auto& [dot, message] : std::vector<std::pair<std::string, std::string>>{
           {"digraph {\n a -> b\n c -> ;\n}", "g.dot:3:1: error: syntax error near ';'"},
           {"digraph { a } }", "g.dot:1:1: error: syntax error"},
           {"digraph { \"a }", "quoted string"},
           {"graph { a -- b }", "write digraph"},
           {"digraph { }", "no nodes"},
           {"", "no graph"},
           {std::string("digraph { a }\0", 14), "not text"},
           {"digraph { root=z; a }", "'z' is no node"}}) {
    const Finished finished = run(dot, {"analyze"});
    EXPECT_EQ(finished.status, 2) << dot;
    EXPECT_THAT(finished.errors, HasSubstr(message));
  }
}

} // namespace
} // namespace passlab::test
