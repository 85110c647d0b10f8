// Marking: through the engine for the verdicts, and through the command for what scripts see.
#include "engine/pipeline/pass_table.h"
#include "tests/command_line/marking_cases.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::test {
namespace {

using llvm::json::Value;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string answersFile = "answers.json";

constexpr const char* program = R"(
declare void @keep(ptr)
define i32 @f(i32 %n, i1 %c) {
entry:
  %sum = alloca i32
  %dead = alloca i32
  %passed = alloca i32
  %pair = alloca [2 x i32]
  %box = alloca ptr
  %same = getelementptr i8, ptr %pair, i64 0
  %second = getelementptr i32, ptr %pair, i64 1
  store volatile ptr %second, ptr %box
  call void @keep(ptr %passed)
  store i32 0, ptr %sum
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ], [ %i.next, %body ]
  %x = phi i32 [ 5, %entry ], [ %x.next, %body ], [ %x.next, %body ]
  %y = phi i32 [ 1, %entry ], [ %y.next, %body ], [ %y.next, %body ]
  %more = icmp slt i32 %i, 9
  br i1 %more, label %body, label %done
body:
  %i.next = add i32 %i, 1
  %half = add i32 %x, %n
  %x.next = add i32 %half, 3
  %y.next = mul i32 %y, 3
  store i32 %x, ptr %sum
  store i32 %y, ptr %dead
  br i1 %c, label %head, label %head
done:
  %r = load i32, ptr %sum
  ret i32 %r
})";

/// With ' for ".
std::string documentOf(const std::string& pass, std::string result) {
  std::ranges::replace(result, '\'', '"');
  return R"({"passes": [{"pass": ")" + pass + R"(", "functions": {"f": )" + result + "}}]}";
}

struct Case {
  const char* pass;
  const char* result;
  /// Empty if it is right.
  std::string difference = {};
};

void expectVerdicts(const std::vector<Case>& cases, const MarkingRequest& request) {
  for (const auto& [pass, result, difference] : cases)
    EXPECT_EQ(llvm::join(listDifferences(request, documentOf(pass, result)), "; "), difference)
        << result;
}

TEST(Marking, TakesARightAnswerHoweverItIsSpelled) {
  expectVerdicts(
      {{"dominators", "{'idom': {'entry': 'entry', 'done': 'head'}, 'frontiers': {'%done': []}}"},
       {"dominators", "{'idom': {'%entry': null}}"},
       {"loops", "{'loops': [{'header': '%head', 'depth': '1', 'blocks': ['%body', '%head']}]}"},
       {"local-refs", "{'phis': {'head': ['sum'], '%done': []}}"},
       {"alias-sets", "{'sets': [{'id': 'b', 'members': ['%box'], 'below': 'a'},"
                      " {'id': 'a', 'members': ['%second', '%pair'], 'below': 'z'}, {'id': 'z'}]}"},
       {"ranges", "{'values': {'%i': {'signed': [0, '09']}}}"},
       {"indvars", "{'loops': [{'header': '%head', 'variables': [{'name': '%x', 'start': 5, "
                   "'step': '3+%n'}]}]}"}},
      {irInput(program)});
}

TEST(Marking, TellsLooserAndSharperFromFalse) {
  const auto range = [](const char* result, const char* verdict) {
    return Case{"ranges", result, verdict + std::string(": range of %i")};
  };
  expectVerdicts(
      {{"dominators", "{'idom': {'%done': '%entry'}}", "wrong: idom of %done"},
       {"dominators", "{'frontiers': {'%nowhere': []}}", "wrong: frontier of %nowhere"},
       {"dominators", "{'frontiers': {'%head': []}}", "wrong: frontier of %head"},
       {"loops", "{'loops': []}", "wrong: loop of %head"},
       {"loops", "{'loops': [{'header': '%head', 'back_edges': [['%body', '%head']]}]}",
        "looser: back edges of the loop of %head"},
       {"loops", "{'loops': [{'header': '%head', 'exit_edges': []}]}",
        "wrong: exit edges of the loop of %head"},
       {"loops", "{'irreducible': [{'blocks': ['%body']}]}",
        "wrong: irreducible region through %body"},
       {"local-refs", "{'cells': [{'name': '%sum', 'promoted': false}], 'phis': {}}",
        "looser: promotion of %sum"},
       {"local-refs", "{'cells': [{'name': '%pair', 'promoted': true}]}",
        "unproven: promotion of %pair"},
       {"local-refs", "{'cells': [{'name': '%passed', 'promoted': true}]}",
        "wrong: promotion of %passed"},
       {"local-refs", "{'phis': {'%head': ['%dead', '%sum']}}", "looser: phi for %dead in %head"},
       {"local-refs", "{'cells': [], 'phis': {}}", "looser: phi for %sum in %head"},
       {"local-refs", "{'phis': {'%done': ['%sum']}}",
        "wrong: phi for %sum in %head; wrong: phi for %sum in %done"},
       {"alias-sets", "{'sets': [{'members': ['%sum', '%dead']}]}", "looser: set of %sum"},
       {"alias-sets", "{'sets': [{'members': ['%pair']}, {'members': ['%second']}]}",
        "unproven: set of %second"},
       {"alias-sets", "{'sets': [{'members': ['%pair']}, {'members': ['%same']}]}",
        "wrong: set of %same"},
       {"alias-sets",
        "{'sets': [{'members': ['%box'], 'below': 1}, {'id': 1, 'members': ['%sum']}]}",
        "wrong: set below that of %box"},
       {"alias-sets", "{'sets': [{'members': ['%passed'], 'marks': []}]}",
        "unproven: marks of the set of %passed"},
       range("{'values': {'%i': {'signed': ['-1', '9']}}}", "looser"),
       range("{'values': {'%i': {'unsigned': ['0', '8']}}}", "unproven"),
       range("{'values': {'%i': {'signed': null, 'size': '0'}}}", "unproven"),
       range("{'values': {'%i': {'signed': ['10', '99']}}}", "wrong"),
       {"indvars",
        "{'loops': [{'header': '%head', 'variables': [{'name': '%i', 'class': 'linear'}]}]}",
        "looser: class of %i"},
       {"indvars", "{'loops': [{'header': '%head', 'variables': [{'name': '%y', 'step': '2'}]}]}",
        "unproven: step of %y"},
       {"indvars", "{'loops': [{'header': '%head', 'variables': [{'name': '%x', 'step': '3'}]}]}",
        "wrong: step of %x"}},
      {irInput(program)});
}

TEST(Marking, CountsOmissionsOnlyOfWhatIsRequired) {
  expectVerdicts(
      {{"dominators", "{'idom': {'%head': '%entry', '%body': '%head'}}", "wrong: idom of %done"},
       {"loops", "{'irreducible': []}",
        "answers.json: error: at the top: --require asks for 'idom', but the passes here have only "
        "back_edges, blocks, depth, entries, entry_edges, exit_edges, irreducible, loops, parent"}},
      {.input = irInput(program), .required = {"idom"}});
}

TEST(Marking, NamesThePlaceOfAMalformedAnswer) {
  const MarkingRequest request{irInput(program)};
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"{\"passes\": [\n  {\"pass\" 1}]}", "answers.json:2:"},
           {"", "answers.json:1:1: error: this is not JSON"},
           {"\"\xff\"", "this is not JSON"},
           {std::string(100000, '['), "answers.json:1:41: error: this nests deeper"},
           {"[]", "at the top: expected an object, but found an array"},
           {R"({"passes": []})", "there is no result to mark"},
           {R"({"format": 2, "passes": []})", "format: only format 1 exists"},
           {R"x({"passes": [{"pass": "llvm(dot-cfg)"}]})x",
            "passes[0].pass: an LLVM pipeline runs only"},
           {R"({"passes": [{"pass": "loop"}]})", "passes[0].pass: expected one of"},
           {documentOf("dominators", "{'idoms': {}}"), "functions.f.idoms: there is no such key"},
           {documentOf("dominators", "{'idom': {'%done': []}}"),
            "passes[0].functions.f.idom[\"%done\"]: expected a string"},
           {documentOf("loops", "{'loops': [{'depth': 1}]}"), "loops[0]: \"header\" is missing"},
           {documentOf("ranges", "{'values': {'%i': {'signed': [9, 0]}}}"),
            "the low bound comes first"}})
    EXPECT_THAT(listDifferences(request, text), ElementsAre(HasSubstr(message)));
}

std::string analysisOf(const std::string& path) {
  return passlab({"analyze", path, "--json"}).output;
}

/// Each array but the pairs, whose order has a meaning.
void shuffle(Value& value, std::mt19937& random, llvm::StringRef key = "") {
  if (llvm::json::Object* object = value.getAsObject())
    for (auto& [name, member] : *object)
      shuffle(member, random, name);
  if (llvm::json::Array* array = value.getAsArray(); array && !key.ends_with("signed")) {
    std::shuffle(array->begin(), array->end(), random);
    for (Value& item : *array)
      if (item.getAsObject())
        shuffle(item, random);
  }
  if ((key == "id" || key == "below") && value.getAsInteger())
    value = 1000 - *value.getAsInteger();
}

TEST(Marking, OurOwnResultsAreRightInAnyOrder) {
  for (const std::string& path : programsIn("tests/pitfalls")) {
    std::mt19937 random(path.size());
    Value document = parseJson(analysisOf(projectFile(path)));
    shuffle(document, random);
    const MarkingRequest request{
        .input = fileInput(path),
        .required = {"idom", "phis", "members", "below", "values", "step"}};
    EXPECT_THAT(listDifferences(request, llvm::formatv("{0}", document)), IsEmpty()) << path;
  }
}

TEST(Marking, EachPassMayHaveReadTheProgramAsGiven) {
  const Input input = fileInput("samples/loops/nested.c");
  const std::string function = symbolOf(Program(input).function(""));
  llvm::json::Array passes;
  for (const std::string& pass : defaultPasses())
    passes.push_back(llvm::json::Object{
        {"pass", pass},
        {"functions", llvm::json::Object{{function, resultOf(input, {pass}, function)}}}});
  const std::string text =
      llvm::formatv("{0}", Value(llvm::json::Object{{"passes", std::move(passes)}}));
  EXPECT_THAT(listDifferences({input}, text), IsEmpty());
  EXPECT_THAT(listDifferences({input, defaultPasses()}, text), testing::Not(IsEmpty()));
}

void collect(Value& value, std::vector<Value*>& all) {
  all.push_back(&value);
  if (llvm::json::Object* object = value.getAsObject())
    for (auto& [name, member] : *object)
      collect(member, all);
  if (llvm::json::Array* array = value.getAsArray())
    for (Value& item : *array)
      collect(item, all);
}

/// Puts other parts of the document, or oddities, in a few places; now and then spoils its text.
std::string mutated(Value document, std::mt19937& random) {
  const Value oddities = parseJson(R"([null, true, -1, 1e300, 0.5, 18446744073709551615, "", "-",
    "%", "@", "@keep", "2^100*2^100", "\u0000", "99999999999999999999999999999999999999999", [], {}])");
  for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
    std::vector<Value*> all;
    collect(document, all);
    const llvm::json::Array& odd = *oddities.getAsArray();
    Value other = random() % 2 ? *all[random() % all.size()] : odd[random() % odd.size()];
    *all[random() % all.size()] = std::move(other);
  }
  std::string text = llvm::formatv("{0}", document);
  if (random() % 5 == 0)
    text[random() % text.size()] = static_cast<char>(random());
  return text.substr(0, random() % 10 == 0 ? random() % text.size() : text.size());
}

TEST(Marking, ADamagedDocumentIsMarkedOrRefusedAsTheStudentsFault) {
  const Scratch scratch;
  const MarkingRequest request{irInput(program)};
  std::vector<Value> documents;
  for (const std::string& pass : defaultPasses())
    documents.push_back(parseJson(
        passlab({"analyze", scratch.write("f.ll", program), "--json", "--passes", pass}).output));
  std::size_t refused = 0;
  std::size_t marked = 0;
  forEachSeed(600, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    try {
      const Value document =
          parseAnswers(answersFile, mutated(documents[seed % documents.size()], random));
      for (const MarkedPass& pass : markAnswers(request, JsonPart(answersFile, document))) {
        std::size_t found = 0;
        findDecidingSteps(request.input, pass, [&](auto&&...) { ++found; });
        EXPECT_EQ(found, pass.score.differences.size());
      }
      ++marked;
    } catch (const InputError& error) {
      EXPECT_EQ(error.diagnostics().front().file, answersFile) << error.what();
      ++refused;
    }
  });
  EXPECT_GT(std::min(marked, refused), 50U);
}

TEST(MarkCommand, LinksEachDifferenceToTheStepThatDecidesIt) {
  const Scratch scratch;
  const std::string file = scratch.write("f.ll", program);
  for (const auto& [pass, result, title] : std::vector<Case>{
           {"dominators", "{'frontiers': {'%body': []}}", "%head is in the frontier of %body"},
           {"local-refs", "{'phis': {}}", "%sum: φ in %head"},
           {"loops", "{'loops': [{'header': '%head', 'exit_edges': []}]}",
            "%head → %done is an exit"},
           {"alias-sets", "{'sets': [{'members': ['%pair']}, {'members': ['%second']}]}",
            "%second joins"},
           {"ranges", "{'values': {'%i': {'size': 99}}}", "%i is 0..9"},
           {"indvars",
            "{'loops': [{'header': '%head', 'variables': [{'name': '%x', 'start': 6}]}]}",
            "%x is linear"}}) {
    const Finished marked = passlab({"mark", file, "-", "--json"}, documentOf(pass, result));
    ASSERT_EQ(marked.status, 1) << marked.errors;
    const Value report = parseJson(marked.output);
    const auto [start, step] = report.getAsObject()
                                   ->getArray("differences")
                                   ->front()
                                   .getAsObject()
                                   ->getString("link")
                                   ->split("&step=");
    EXPECT_EQ(start, file + "#function=f&passes=" + pass + "&pass=" + pass);
    // Step 0 is the program as loaded.
    EXPECT_THAT(sentences(traceOf(irInput(program), {pass}, "f")).at(std::stoul(step.str())),
                testing::StartsWith(title));
  }
}

TEST(MarkCommand, TheAutograderOfTheManualWorksAsItSays) {
  const std::string manual = contentsOf(projectFile("docs/exercises.md"));
  const auto block = [&](const std::string& language) {
    return llvm::StringRef(manual)
        .split("### An autograder")
        .second.split("```" + language + "\n")
        .second.split("```")
        .first.str();
  };
  const Scratch scratch;
  scratch.write("diamond.ll", block("llvm"));
  scratch.write("grade.sh", block("sh"));
  scratch.write("submission", "#!/bin/sh\ncat printed.json\n");
  const auto grade = [&](const std::string& printed) {
    scratch.write("printed.json", printed);
    return execute({"sh", "-c",
                    R"(cd "$1" && chmod +x submission && PATH="$2:$PATH" sh grade.sh ./submission)",
                    "sh", scratch.path(""), buildFile("")});
  };
  const auto edited = [text = block("json")](const std::string& old, const std::string& now) {
    return std::string(text).replace(text.find(old), old.size(), now);
  };

  const Finished wrong = grade(block("json"));
  EXPECT_EQ(wrong.output, block("text"));
  EXPECT_EQ(wrong.status, 1);
  const Finished right = grade(edited(R"("%join": "%left")", R"("%join": "%entry")"));
  EXPECT_EQ(right.output, "3 right, 0 wrong, 0 unproven, 0 looser\nPASS\n");
  EXPECT_EQ(right.status, 0);
  EXPECT_EQ(grade(edited(R"(, "%join": "%left")", "")).status, 1);
  EXPECT_EQ(grade("{}").status, 2);
}

TEST(Marking, NamesThatDifferByAnUnderscoreDiffer) {
  const MarkingRequest request{
      cInput("int k(int n1, int n_1) { int x = 0; while (x < 100) x += n1; return x; }"),
      std::vector<std::string>{"local-refs", "indvars"}};
  const auto withStep = [&](const std::string& step) {
    return listDifferences(request, R"({"pass": "indvars", "functions": {"k": {"loops": [{"header":
        "%while.cond", "variables": [{"name": "%x.0", "step": ")" +
                                        step + R"("}]}]}}})");
  };
  EXPECT_THAT(withStep("%n1"), IsEmpty());
  EXPECT_THAT(withStep("%n_1"), ElementsAre(testing::StartsWith("wrong")));
}

TEST(Marking, GivesNoLinkThatWouldOpenAnotherProgram) {
  const Scratch scratch;
  const std::string file = scratch.write("f.c", "int f(int c) { if (c) c = 2; return c; }");
  const std::string answers = scratch.write(
      "a.json", R"({"pass": "dominators", "functions": {"f": {"idom": {"%if.end": "%if.then"}}}})");
  EXPECT_THAT(passlab({"mark", file, answers}).output, HasSubstr("  see "));
  for (const Finished& marked : {passlab({"mark", file, answers, "--", "-DA"}),
                                 passlab({"mark", scratch.write("g.c", "int g;"), file, answers})})
    EXPECT_THAT(marked.output,
                testing::AllOf(HasSubstr("1 wrong"), testing::Not(HasSubstr("  see "))));
}

} // namespace
} // namespace passlab::test
