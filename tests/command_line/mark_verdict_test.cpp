// Marking of answers that are malformed, inconsistent or unusually spelled.
#include "engine/program/limits.h"
#include "tests/command_line/marking_cases.h"

namespace passlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* program = R"(
@n = global i32 0
declare void @keep(ptr)
define i32 @f(i32 %n, i32 %a-b, i64 %wide) {
entry:
  %x = alloca i32
  %y = alloca i32
  %p = alloca ptr
  %q = alloca ptr
  %null = alloca ptr
  %sum = alloca i32
  store ptr %x, ptr %p
  store ptr %y, ptr %q
  store ptr null, ptr %null
  store i32 0, ptr %sum
  call void @keep(ptr %y)
  br label %h
h:
  %i = phi i32 [5, %entry], [%i2, %h]
  %j = phi i32 [%n, %entry], [%j2, %h]
  %m = phi i32 [1, %entry], [%m2, %h]
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  %i2 = add i32 %i, 3
  %j2 = add i32 %j, %a-b
  %m2 = mul i32 %m, 2
  %c = icmp slt i32 %i2, 20
  br i1 %c, label %h, label %exit
exit:
  ret i32 %m
})";

/// `result` is the result for `@f`, with ' for ". Returns the differences or the error.
std::string markResult(const std::string& pass, std::string result,
                       std::set<std::string> required = {}) {
  std::ranges::replace(result, '\'', '"');
  return llvm::join(
      listDifferences({.input = irInput(program), .required = std::move(required)},
                      std::format(R"({{"pass": "{}", "functions": {{"f": {}}}}})", pass, result)),
      "; ");
}

std::string markLoop(const std::string& members) {
  return markResult("indvars", "{'loops': [{'header': '%h', " + members + "}]}");
}

std::string markVariable(const std::string& members) {
  return markLoop("'variables': [{" + members + "}]");
}

TEST(MarkVerdicts, NumberedNodesPassAsAGraphAndAsItsIr) {
  const Scratch scratch;
  const std::string graph = scratch.write("numbered.dot", "digraph { 1 -> 2 -> 3; 1 -> 3 }");
  const std::string ir =
      scratch.write("numbered.ll", passlab({"transform", graph, "-o", "-"}).output);
  for (const std::string& file : {graph, ir})
    for (const char* idoms : {R"({"2": "1", "3": "1"})", R"({"%2": "%1", "3": 1})",
                              R"({"%\"2\"": "\"1\"", "%\"\\33\"": "%\"1\""})"})
      EXPECT_EQ(passlab({"mark", file, "-", "--require", "idom"},
                        std::format(
                            R"({{"pass": "dominators", "functions": {{"graph": {{"idom": {}}}}}}})",
                            idoms))
                    .output,
                "2 right, 0 wrong, 0 unproven, 0 looser\n")
          << file << ": " << idoms;
}

TEST(MarkVerdicts, AnUnnamedValuePrecedesOneNamedByItsNumber) {
  const MarkingRequest request{
      irInput("define void @f() {\n br label %\"0\"\n\"0\":\n ret void\n}")};
  const std::string start = R"({"pass": "dominators", "functions": {"f": {"idom": )";
  EXPECT_THAT(listDifferences(request, start + R"({"%\"0\"": "0"}}}})"), IsEmpty());
  EXPECT_THAT(listDifferences(request, start + R"({"%0": "%\"0\""}}}})"),
              ElementsAre("wrong: idom of %0"));
}

TEST(MarkVerdicts, ADuplicateKeyIsMalformed) {
  for (const char* result :
       {"{'idom': {'%exit': '%entry', '%exit': '%h'}}", "{'idom': {'%h': '%exit'}, 'idom': {}}",
        "{'idom': {'%exit': '%entry', '\\u0025exit' : '%h'}}"})
    EXPECT_THAT(markResult("dominators", result),
                testing::ContainsRegex("answers.json:1:[0-9]+: error: duplicate key"));
  EXPECT_THAT(markResult("dominators", "{'idom': {'%exit': '%entry', 'exit': '%h'}}"),
              HasSubstr("given twice"));
  EXPECT_THAT(markResult("dominators", "{'idom': {'%exit': '%entry'}}, '@f': {'idom': {}}"),
              HasSubstr("another key names the same function"));
}

TEST(MarkVerdicts, NoClaimIsSilentlyIgnored) {
  for (const auto& [pass, result] : std::vector<std::pair<std::string, std::string>>{
           {"loops", "{'loops': [{'header': '%h', 'dept': 2}]}"},
           {"loops", "{'irreducible': [{'blocks': ['%h'], 'entry': []}]}"},
           {"local-refs", "{'cells': [{'name': '%x', 'promote': true}]}"},
           {"alias-sets", "{'sets': [{'members': ['%x'], 'mark': []}]}"},
           {"indvars", "{'loops': [{'header': '%h', 'count': '%i'}]}"},
           {"indvars", "{'loops': [{'header': '%h', 'variables': [{'name': '%i', 'by': 2}]}]}"}})
    EXPECT_THAT(markResult(pass, result), HasSubstr("there is no such key")) << result;
  EXPECT_EQ(markResult("dominators", "{'idom': {'%h': '%entry'}}, 'keep': {'idom': {}}"),
            "wrong: a function that the program does not define");
  EXPECT_THAT(markResult("dominators", "{'idom': {'%h': '%entry'}}}, 'module': {'idom': {}"),
              HasSubstr("no result for the whole program"));
  EXPECT_EQ(markResult("local-refs", "{'cells': [{'name': '%gone', 'kind': 'heap'}]}"),
            "wrong: cell %gone");
  EXPECT_EQ(markResult("local-refs", "{'cells': [{'name': '%i2', 'promoted': false}]}"),
            "wrong: cell %i2");
  EXPECT_EQ(markResult("local-refs", "{'phis': {'%h': ['%sum'], '%gone': []}}"),
            "wrong: phis in %gone");
  EXPECT_EQ(markResult("local-refs", "{'phis': {'%h': ['%sum', 'sum']}}"),
            "wrong: phi for %sum in %h");
}

TEST(MarkVerdicts, BelowNamesAListedSet) {
  EXPECT_THAT(markResult("alias-sets", "{'sets': [{'members': ['%p'], 'below': 99}]}"),
              HasSubstr("sets[0].below: no set has this id"));
}

TEST(MarkVerdicts, MergingSetsDoesNotHideAnUnsoundClaim) {
  EXPECT_EQ(markResult("alias-sets", "{'sets': [{'members': ['%x', '%y'], 'marks': []}]}"),
            "looser: set of %y; unproven: marks of the set of %y");
  EXPECT_EQ(markResult("alias-sets", "{'sets': [{'members': ['%p'], 'below': 1},"
                                     " {'id': 1, 'members': ['%sum', '%y']}]}"),
            "looser: set of %y; wrong: set below that of %p");
  EXPECT_EQ(markResult("alias-sets", "{'sets': [{'members': ['%p', '%q'], 'below': 1},"
                                     " {'id': 1, 'members': ['%x', '%y']}]}"),
            "looser: set of %q; looser: set of %y");
  EXPECT_EQ(markResult("alias-sets", "{'sets': [{'members': ['%x'], 'marks': ['argument 4']}]}"),
            "wrong: marks of the set of %x");
}

TEST(MarkVerdicts, ARequiredKeyIsMissingAlsoIfItsParentIs) {
  const std::string onlyX = "{'sets': [{'members': ['%x']}]}";
  EXPECT_THAT(markResult("alias-sets", onlyX, {"below"}), HasSubstr("wrong: set below that of %p"));
  EXPECT_THAT(markResult("alias-sets", onlyX, {"marks"}),
              HasSubstr("wrong: marks of the set of %y"));
  EXPECT_THAT(markResult("ranges", "{'values': {'%c': {'size': 2}}}", {"values"}),
              HasSubstr("wrong: range of %c"));
}

TEST(MarkVerdicts, ACounterIsAHeaderPhiOrHasAnUnusedName) {
  for (const char* members :
       {"'counter': '%m2', 'inserted': true", "'counter': '%m2'", "'counter': '%exit'",
        "'counter': '%n'", "'counter': '%m', 'inserted': true", "'counter': '%i'"})
    EXPECT_EQ(markLoop(members), "wrong: counter of the loop of %h") << members;
  EXPECT_THAT(markLoop("'counter': '%k', 'inserted': false"), HasSubstr("wrong: counter"));
  const std::string inserted = "'counter': '%k', 'inserted': true, 'variables': [{'name': '%k', ";
  EXPECT_EQ(markLoop(inserted + "'class': 'canonical', 'start': 0, 'step': 1}]"), "");
  EXPECT_EQ(markLoop(inserted + "'start': 1, 'step': 2}]"),
            "wrong: start of %k; wrong: step of %k");
}

TEST(MarkVerdicts, TheStartOfAnUnknownPhiIsMarked) {
  EXPECT_EQ(markVariable("'name': '%m', 'start': 1"), "");
  EXPECT_EQ(markVariable("'name': '%m', 'start': 2"), "wrong: start of %m");
}

TEST(MarkVerdicts, ASumKeepsItsNamesApart) {
  EXPECT_EQ(markVariable("'name': '%j', 'start': '%n-1+1', 'step': '2*a-b - %a-b'"), "");
  EXPECT_EQ(markVariable("'name': '%j', 'start': '@n'"), "unproven: start of %j");
  EXPECT_EQ(markVariable("'name': '%j', 'step': '%a - %b'"), "wrong: step of %j");
  EXPECT_EQ(markVariable("'name': '%m', 'step': '%gone'"), "wrong: step of %m");
}

TEST(MarkVerdicts, AnIntegerKeepsEveryDigit) {
  EXPECT_EQ(markResult("ranges", "{'values': {'%wide': {'size': 18446744073709551616, 'signed': "
                                 "[-9223372036854775808, 9223372036854775807]}}}"),
            "");
  EXPECT_EQ(markResult("ranges", "{'values': {'%wide': {'size': 18446744073709551617}}}"),
            "looser: range of %wide");
}

TEST(MarkVerdicts, AnswersInUtf16AreReadOrRefusedByName) {
  std::string utf16;
  for (const char character :
       std::string(R"({"pass": "dominators", "functions": {"f": {"idom": {"h": "entry"}}}})"))
    utf16 += {character, '\0'};
  const MarkingRequest request{irInput(program)};
  EXPECT_THAT(listDifferences(request, "\xFF\xFE" + utf16), IsEmpty());
  EXPECT_THAT(listDifferences(request, utf16),
              ElementsAre(HasSubstr("UTF-16 without a byte-order mark")));
}

TEST(MarkVerdicts, AFunctionPastTheRecordingLimitGetsItsVerdictWithoutALink) {
  // The dominators pass takes at least three steps for each block.
  const std::size_t blockCount = limits::steps / 3;
  std::string text =
      "define void @small() {\na: br label %b\nb: ret void\n}\ndefine void @large() {\n";
  for (std::size_t index = 0; index < blockCount; ++index)
    text += std::format("b{}: br label %b{}\n", index, index + 1);
  const Scratch scratch;
  const std::string file =
      scratch.write("f.ll", text + std::format("b{}: ret void\n}}\n", blockCount));
  const Finished marked = passlab({"mark", file, "-"}, R"({"pass": "dominators", "functions": {
      "large": {"idom": {"b2": "b0"}}, "small": {"idom": {"b": "b"}}}})");
  EXPECT_EQ(marked.status, 1) << marked.errors;
  EXPECT_THAT(marked.output,
              testing::AllOf(HasSubstr("large: idom of %b2"), HasSubstr("2 wrong"),
                             HasSubstr("#function=small"), Not(HasSubstr("#function=large"))));
}

TEST(MarkVerdicts, ADifferenceInADeletedFunctionIsReported) {
  const Scratch scratch;
  const std::string file = scratch.write(
      "f.ll", "define internal void @dead() { ret void }\ndefine void @f() { ret void }");
  const Finished marked = passlab({"mark", file, "-", "--passes", "llvm(globaldce),dominators"},
                                  R"({"pass": "dominators", "functions": {"dead": {"idom": {}}}})");
  EXPECT_EQ(marked.status, 1) << marked.errors;
  EXPECT_THAT(marked.output, HasSubstr("1 wrong"));
}

} // namespace
} // namespace passlab::test
