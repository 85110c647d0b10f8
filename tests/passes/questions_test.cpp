// The questions that the passes' steps carry, and how answers to them are judged.
#include "engine/pipeline/pass_table.h"
#include "engine/program/names.h"
#include "engine/trace/excerpt.h"
#include "engine/trace/judge.h"
#include "engine/trace/quantities.h"
#include "engine/trace/recorder.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <filesystem>

namespace passlab::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using trace::Judgement;
using trace::Question;

/// All the questions of the last of some passes.
class Quiz {
public:
  Quiz(const Input& input, const std::vector<std::string>& passes, const std::string& function = "")
      : replay(traceOf(input, passes, symbolOf(Program(input).function(function)))),
        questions(questionsAtSteps(replay, pass(), {.most = 200})) {}

  const trace::PassRun& pass() const { return replay.trace().passes.back(); }
  std::string spelled(const Text& text, trace::Notation notation = trace::Notation::Llvm) const {
    return toString(text, replay.trace().entities, notation);
  }
  Judgement judged(const Question& question, const trace::Reply& reply) const {
    return judge(replay, question, reply, findPass(pass().name).whyNot);
  }

  /// "right", "wrong" or "unreadable", and the remark. Blocks and sets go by their labels.
  std::string answer(const std::string& promptPart, const std::vector<std::string>& parts) const {
    const auto question = std::ranges::find_if(questions, [&](const Question& each) {
      return spelled(each.prompt).find(promptPart) != std::string::npos;
    });
    if (question == questions.end())
      return "no such question";
    trace::Reply reply{parts};
    for (const EntityId candidate : question->candidates)
      if (llvm::is_contained(parts, replay.trace()[candidate].llvmLabel))
        reply.picked.push_back(candidate);
    const Judgement judgement = judged(*question, reply);
    return std::array{"right: ", "wrong: ", "unreadable: "}[judgement.verdict] +
           spelled(judgement.remark);
  }

  std::vector<std::string> paper(trace::Draw draw = {.most = 100},
                                 trace::Notation notation = trace::Notation::Llvm) const {
    std::vector<std::string> lines;
    for (const Question& question : questionsOnPaper(replay, pass(), draw, notation))
      lines.push_back(spelled(question.prompt) + " " +
                      spelled(spellAnswer(*question.kind, question.answer)));
    return lines;
  }

  const trace::Replay replay;
  const std::vector<Question> questions;
};

void expectOwnAnswerIsRight(const Quiz& quiz, const Question& question) {
  for (const trace::Notation notation : {trace::Notation::Llvm, trace::Notation::Textbook}) {
    trace::Reply reply;
    for (const Text& part : question.answer)
      if (question.candidates.empty())
        reply.words.push_back(quiz.spelled(part, notation));
      else
        reply.picked.push_back(firstNamed(part));
    EXPECT_EQ(quiz.judged(question, reply).verdict, Judgement::Right)
        << quiz.spelled(question.prompt);
  }
}

TEST(Questions, EveryOneOnEverySampleAndPitfallTakesItsOwnAnswerAndHidesItsStep) {
  std::map<std::string, std::size_t> asked;
  for (const char* folder : {"samples", "tests/pitfalls"})
    for (const std::string& path : programsIn(folder)) {
      const std::string pass = std::filesystem::path(path).parent_path().filename();
      if (!llvm::is_contained(defaultPasses(), pass) || path.ends_with(".dot"))
        continue;
      SCOPED_TRACE(path);
      const std::string needed(findPass(pass).worksBestAfter);
      const Quiz quiz(fileInput(path),
                      needed.empty() ? std::vector{pass} : std::vector{needed, pass});
      asked[pass] += quiz.questions.size();
      asked[pass + " on paper"] += quiz.paper().size();
      for (const Question& question : quiz.questions) {
        expectOwnAnswerIsRight(quiz, question);
        const trace::Replay excerpt(excerptAsking(quiz.replay, question, "Question"));
        EXPECT_EQ(excerpt.trace().lastStep(), question.firstHidden - quiz.pass().steps.first + 1);
        EXPECT_EQ(excerpt.stateAt(excerpt.trace().lastStep()).listing,
                  quiz.replay.stateAt(question.firstHidden - 1).listing);
      }
    }
  EXPECT_EQ(asked.size(), 2 * passTable().size());
  for (const auto& [pass, count] : asked)
    EXPECT_GE(count, 10U) << pass;
}

bool reaches(const llvm::BasicBlock* target, const llvm::BasicBlock* avoided) {
  llvm::df_iterator_default_set<const llvm::BasicBlock*> seen;
  seen.insert(avoided);
  return llvm::is_contained(llvm::depth_first_ext(&target->getParent()->getEntryBlock(), seen),
                            target);
}

TEST(Questions, WhatIsSaidOfAPickedDominatorHoldsOnRandomGraphs) {
  std::size_t asked = 0;
  forEachSeed(25, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    const Input input = irInput(randomFlowGraph(random, 3 + seed % 9));
    const Quiz quiz(input, {"dominators"});
    const Program program(input);
    asked += quiz.questions.size();
    const llvm::DominatorTree tree(program.function("f"));
    const auto blockOf = [&](EntityId entity) {
      return llvm::cast<llvm::BasicBlock>(program.function("f").getValueSymbolTable()->lookup(
          quiz.replay.trace()[entity].llvmLabel.substr(1)));
    };
    for (const Question& question : quiz.questions)
      for (const EntityId picked : question.candidates) {
        const llvm::BasicBlock* subject = blockOf(firstNamed(question.prompt));
        const Judgement judgement = quiz.judged(question, {.picked = {picked}});
        const std::string remark = quiz.spelled(judgement.remark);
        const auto says = [&](const char* words) {
          return remark.find(words) != std::string::npos;
        };
        if (question.kind->form == trace::AnswerForm::Block) {
          if (tree[subject]->getIDom()->getBlock() == blockOf(picked))
            EXPECT_EQ(judgement.verdict, Judgement::Right);
          else if (judgement.verdict == Judgement::Wrong && blockOf(picked) != subject) {
            EXPECT_EQ(says("does not dominate"), reaches(subject, blockOf(picked))) << remark;
          }
          continue;
        }
        const bool isInFrontier =
            !tree.properlyDominates(subject, blockOf(picked)) &&
            llvm::any_of(llvm::predecessors(blockOf(picked)), [&](const llvm::BasicBlock* from) {
              return tree.isReachableFromEntry(from) && tree.dominates(subject, from);
            });
        EXPECT_EQ(isInFrontier, judgement.verdict == Judgement::Right || says("listed already"))
            << remark;
      }
  });
  EXPECT_GT(asked, 50U);
}

TEST(Questions, AnyBlockThatWillGetAPhiIsRightAndTheOthersAreToldWhyNot) {
  const Quiz quiz(cInput("int f(int n) { int t = 0, d = 0; while (n) { if (n & 1) { t++; d = 1; }"
                         " d = 2; n -= d; } return t; }"),
                  {"local-refs"});
  const auto paper = quiz.paper();
  EXPECT_THAT(paper, Contains(testing::ContainsRegex("φ for t,.* %while.cond and %if.end$")));
  EXPECT_THAT(paper, Contains(testing::ContainsRegex("φ for d,.* none$")));
  const std::string prompt = "no φ for t so far";
  for (const char* join : {"%while.cond", "%if.end"})
    EXPECT_THAT(quiz.answer(prompt, {join}),
                testing::ContainsRegex("^right|has its φ for t already"));
  EXPECT_THAT(quiz.answer(prompt, {"%if.then"}), HasSubstr("wrong: No two edges meet at %if.then"));
  EXPECT_THAT(quiz.answer("no φ for n so far", {"%if.end"}),
              HasSubstr("wrong: Edges do meet at %if.end, but it is in the frontier of no block"));
}

TEST(Questions, ARangeMayBeSpelledInAnyWayAndAWrongOneGetsAWitness) {
  const Quiz quiz(irInput("define i8 @f(i8 %x) {\n %low = and i8 %x, 3\n %r = sub i8 %low, 4\n"
                          " ret i8 %r\n}"),
                  {"ranges"});
  for (const char* same :
       {"-4..-1", "252..255", "[-4, -1]", "-2^2 to −1", "2⁸-4..2⁸-1", "not 0..251"})
    EXPECT_EQ(quiz.answer("for %r", {same}), "right: ") << same;
  EXPECT_THAT(quiz.answer("for %r", {"-4..-2"}), HasSubstr("wrong: “-4..-2” leaves out -1"));
  EXPECT_THAT(quiz.answer("for %r", {"-4..0"}), HasSubstr("too wide: the pass rules out 0"));
  for (const char* nonsense : {"", "3..1", "0..256", "a..b", "1..", "2^999", "1..2..3"})
    EXPECT_THAT(quiz.answer("for %r", {nonsense}), testing::StartsWith("unreadable")) << nonsense;
}

TEST(Questions, AStartAndAStepMayBeSpelledInAnyWay) {
  const Quiz quiz(cInput("int f(int a, int n) { int x = a; while (x < n) x = x + n + n - 1;"
                         " return x; }"),
                  {"local-refs", "indvars"});
  for (const char* same : {"2 × %n - 1", "-1 + n*2", "2n-1", "n + n + 4294967295"})
    EXPECT_EQ(quiz.answer("for %x", {"a", same}), "right: ") << same;
  EXPECT_EQ(quiz.answer("for %x", {"%a", "2*n"}),
            "wrong: The start is %a, as you said. The step is 2 × %n - 1, not 2*n.");
  EXPECT_THAT(quiz.answer("for %x", {"No fixed step"}), HasSubstr("wrong: The answer is start %a"));
  EXPECT_THAT(quiz.answer("for %x", {"a", "2*"}), HasSubstr("unreadable: For the step"));
}

TEST(Questions, ARangeThatAnEarlierStepHasStatedIsNotAsked) {
  const Quiz quiz(fileInput("tests/pitfalls/ranges/coupled_phis.c"), {"local-refs", "ranges"});
  std::size_t iterated = 0;
  for (const Question& question : quiz.questions) {
    const auto before = sentences(excerptAsking(quiz.replay, question, "Question"));
    const std::string told = quiz.spelled(Text{} << firstNamed(question.prompt)) + " is " +
                             quiz.spelled(question.answer[0]);
    if (!question.kind->printed.empty()) {
      EXPECT_THAT(before, Not(Contains(HasSubstr(told))));
    }
    iterated +=
        llvm::count_if(before, [](auto& text) { return text.starts_with("Unite the entry"); });
  }
  EXPECT_GT(iterated, 0U);
}

TEST(Questions, TheSeedPicksThemAndKeepsBothAnswersInPlay) {
  std::string body;
  for (char name = 'a'; name < 'u'; ++name)
    body += std::string("int ") + name + " = 1; ";
  const Quiz quiz(cInput("void use(int*); void f(void) { " + body + " int z; use(&z); }"),
                  {"local-refs"});
  EXPECT_EQ(quiz.paper({4, 1}), quiz.paper({4, 1}));
  EXPECT_NE(quiz.paper({4, 1}), quiz.paper({4, 2}));
  for (const std::uint32_t seed : {1, 2, 3})
    EXPECT_THAT(
        quiz.paper({4, seed}),
        testing::AllOf(testing::SizeIs(4), Contains(testing::ContainsRegex("cell z .*“No”"))));
}

TEST(Questions, OnPaperTheyAskForTheFinalResult) {
  const Input input = fileInput("samples/dominators/second_thoughts.ll");
  const std::vector<std::string> paper = Quiz(input, {"dominators"}).paper();
  const llvm::json::Value result =
      resultOf(input, {"dominators"}, symbolOf(Program(input).function("")));
  for (const auto& [block, idom] : *result.getAsObject()->getObject("idom"))
    EXPECT_THAT(paper, Contains("Which block is the immediate dominator of " + block.str() + "? " +
                                idom.getAsString()->str()));
}

TEST(Questions, OnPaperTheyNameOnlyWhatTheNotationPrints) {
  const Quiz quiz(fileInput("samples/ranges/countdown.c"), {"local-refs", "ranges"});
  EXPECT_THAT(quiz.paper(), Contains(HasSubstr("%cmp")));
  EXPECT_THAT(quiz.paper({.most = 100}, trace::Notation::Textbook),
              testing::AllOf(Contains(HasSubstr("%fuel.0")), Not(Contains(HasSubstr("%cmp")))));
  EXPECT_THAT(quiz.answer("for %fuel.0", {"20..50"}), HasSubstr("From 50, at most 9 steps of -3"));
}

TEST(TypedRanges, AWitnessIsFoundJustWhenOneRangeLacksPartOfAnother) {
  std::vector<trace::WrappingRange> all;
  for (int low = -4; low < 8; ++low)
    for (int size = 0; size <= 8; ++size)
      all.push_back({3, low, size});
  for (const trace::WrappingRange& range : all)
    for (const trace::WrappingRange& other : all) {
      const auto isLacking = [&](trace::Wide n) { return range.contains(n) && !other.contains(n); };
      const std::optional<trace::Wide> witness = range.missingFrom(other);
      ASSERT_EQ(witness.has_value(), llvm::any_of(llvm::seq(0, 8), isLacking));
      ASSERT_TRUE(!witness || isLacking(*witness));
    }
}

TEST(Questions, EachUseHasItsOwnDefinitionAndPaperAsksForTheLast) {
  const Quiz quiz(cInput("int f(int x, int c) { if (c) { c = x; x = 1; c += x; } return x + c; }"),
                  {"local-refs"});
  const std::string use = "definition of x that its next use, in %if.then";
  EXPECT_EQ(quiz.answer(use, {"%entry"}), "right: ");
  EXPECT_THAT(quiz.answer(use, {"%if.then"}), testing::StartsWith("wrong"));
  const auto last = [](const std::string& block) {
    return "Which block has the definition of x that its last use in " + block +
           " reads? A φ is a definition too. " + block;
  };
  // A sheet asks either whether x is promoted or for its definitions.
  std::vector<std::string> asked;
  for (std::uint32_t seed = 1; seed <= 8; ++seed)
    llvm::append_range(asked, quiz.paper({100, seed}));
  EXPECT_THAT(asked, testing::IsSupersetOf({last("%if.then"), last("%if.end")}));
}

TEST(Questions, AnAnswerCanBeASetOfValues) {
  trace::Recorder recorder("f");
  const auto add = [&](trace::EntityKind kind, const char* label) {
    return recorder.addEntity({kind, label, label});
  };
  const EntityId block = add(trace::EntityKind::Block, "B");
  const std::array values{add(trace::EntityKind::Integer, "a"),
                          add(trace::EntityKind::Integer, "b"),
                          add(trace::EntityKind::Integer, "c")};
  recorder.beginPass("", "");
  recorder.beginChapter({});
  recorder.record(trace::AddBlock{block});
  const Text line = Text{} << values[0] << values[1] << values[2] << block;
  recorder.record(trace::PutLine{block, {}, {values[0], recorder.intern(line)}});
  const StepKind start{.name = "start"};
  recorder.step(start, {});
  recorder.beginPass("live", "Live");
  recorder.beginChapter({});
  const StepKind live{
      .name = "live",
      .parameters = {{"value"}},
      .questions = {{"Which?", "Which all?", trace::AnswerForm::Values, {"{value}"}}}};
  for (const EntityId value : {values[1], values[2]})
    recorder.step(live, {{recorder.intern(Text{} << value)}});

  const trace::Replay replay(std::move(recorder).finish());
  const trace::PassRun& pass = replay.trace().passes.back();
  const std::vector<Question> asked = questionsAtSteps(replay, pass, {});
  ASSERT_EQ(asked.size(), 1U);
  EXPECT_THAT(asked[0].candidates, testing::ElementsAreArray(values));
  EXPECT_EQ(judge(replay, asked[0], {.picked = {values[2]}}, nullptr).verdict, Judgement::Right);
  EXPECT_EQ(judge(replay, asked[0], {.picked = {values[0]}}, nullptr).verdict, Judgement::Wrong);
  EXPECT_EQ(questionsOnPaper(replay, pass, {}, trace::Notation::Llvm).at(0).answer.size(), 2U);
}

} // namespace
} // namespace passlab::test
