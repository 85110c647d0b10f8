// Predict mode, by keyboard and mouse.
#include "app/window/predict.h"
#include "engine/pipeline/pass_table.h"
#include "tests/window/user.h"
#include "views/widgets/outline_view.h"

#include <QClipboard>

namespace passlab::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using trace::EntityId;

class Predicting : public Window {
protected:
  Predict& predict() { return window.workbench().predict(); }
  std::string remark() { return predict().bar().message().toStdString(); }
  std::string spelled(const trace::Text& text) {
    return toString(text, playhead().trace().entities, trace::Notation::Llvm);
  }

  void begin(const std::string& sample, const std::vector<std::string>& passes,
             const std::string& pass) {
    window.open({.files = {projectFile("samples/" + sample)}, .passes = passes, .pass = pass});
    settle();
    press(Qt::Key_P);
  }

  /// In the middle, which in a block is on its code.
  void clickBox(EntityId entity) {
    views::DiagramView& view =
        playhead().moment()->blockAfter(entity) ? cfg() : window.workbench().graphs().view();
    view.fit();
    settle();
    click(view, view.camera().transform().map(view.scene()->boxOf(entity)->rect.center()));
  }

  /// Other than any that the pass comes to.
  std::vector<EntityId> wrongPick(const trace::Question& question) {
    std::vector<EntityId> picks = question.candidates;
    std::vector answers = question.laterAnswers;
    answers.push_back(question.answer);
    std::ranges::sort(picks, {}, [&](EntityId candidate) {
      return std::pair(std::ranges::any_of(answers,
                                           [&](const auto& parts) {
                                             return std::ranges::count(parts, candidate,
                                                                       trace::firstNamed);
                                           }),
                       candidate);
    });
    picks.resize(question.answer.size());
    return picks;
  }

  void answer(bool isRight) {
    const trace::Question& question = *predict().question();
    const std::vector<std::string>& choices = question.kind->choices;
    const auto choice = std::ranges::find(choices, spelled(question.answer[0]));
    if (question.kind->form == trace::AnswerForm::Choice) {
      const auto index = (choice - choices.begin() + (isRight ? 0 : 1)) % choices.size();
      return press(static_cast<Qt::Key>(Qt::Key_1 + index));
    }
    if (isRight && choice != choices.end())
      return clickButton(QString::fromStdString(*choice));
    for (std::size_t blank = 0; blank < question.kind->blanks.size(); ++blank) {
      QApplication::clipboard()->setText(
          isRight ? QString::fromStdString(spelled(question.answer[blank])) : "77");
      press(Qt::Key_V, Qt::ControlModifier);
      if (blank + 1 < question.kind->blanks.size())
        press(Qt::Key_Tab);
    }
    if (!question.candidates.empty())
      for (std::size_t slot = 0; slot < question.answer.size(); ++slot)
        clickBox(isRight ? firstNamed(question.answer[slot]) : wrongPick(question)[slot]);
    press(Qt::Key_Return);
  }

  /// Returns how many questions it had.
  int playRound(bool isRight) {
    int asked = 0;
    for (; predict().question() && asked < 11 && !HasFailure(); ++asked) {
      const std::string prompt = sentence();
      EXPECT_THAT(prompt, StartsWith("Question " + std::to_string(asked + 1) + " of "));
      answer(isRight);
      EXPECT_THAT(remark(), StartsWith(isRight ? "✓ Right" : "✗ Not right")) << prompt;
      EXPECT_TRUE(isRight || remark().ends_with('.')) << "it says why: " << prompt;
      EXPECT_THAT(sentence(), Not(StartsWith("Question")));
      press(asked % 2 == 0 ? Qt::Key_Return : Qt::Key_Right);
    }
    return asked;
  }

  void playBothWays(const std::string& sample, const std::vector<std::string>& passes,
                    const std::string& title) {
    begin(sample, passes, passes.back());
    const int asked = playRound(true);
    ASSERT_GE(asked, 2);
    const std::string count = std::to_string(asked);
    EXPECT_THAT(remark(), HasSubstr(title + " " + count + " of " + count));
    clickButton("Again");
    EXPECT_EQ(playRound(false), asked);
    EXPECT_THAT(remark(), HasSubstr(title + " 0 of " + count));
    clickButton("Finish");
    EXPECT_FALSE(predict().bar().isVisible());
    EXPECT_EQ(playhead().trace().passes.size(), passes.size() + 1);
    EXPECT_EQ(playhead().step(), playhead().trace().lastStep());
  }
};

TEST_F(Predicting, Dominators) {
  playBothWays("dominators/diamond.c", {"dominators"}, "Dominators");
}

TEST_F(Predicting, LocalRefs) {
  playBothWays("local-refs/sum_even.c", {"local-refs"}, "Local refs");
}

TEST_F(Predicting, Loops) {
  playBothWays("loops/halving.c", {"loops"}, "Loops");
}

TEST_F(Predicting, AliasSets) {
  playBothWays("alias-sets/cascade.c", {"alias-sets"}, "Alias sets");
}

TEST_F(Predicting, Ranges) {
  playBothWays("ranges/countdown.c", {"local-refs", "ranges"}, "Ranges");
}

TEST_F(Predicting, InductionVariables) {
  playBothWays("indvars/stride.c", {"local-refs", "indvars"}, "Induction variables");
}

TEST_F(Predicting, NoKeyOrPaneGetsPastTheQuestion) {
  begin("ranges/countdown.c", defaultPasses(), "loops");
  const std::string question = sentence();
  for (const Qt::Key key : {Qt::Key_Right, Qt::Key_PageDown, Qt::Key_End, Qt::Key_Space, Qt::Key_R})
    press(key);
  EXPECT_EQ(sentence(), question);
  EXPECT_EQ(playhead().trace().kindOf(playhead().step()).line, 0U);
  auto& outline = find<views::OutlineView>();
  for (int row = 0; row < outline.rowCount(); ++row)
    EXPECT_THAT(outline.textOf(row).toStdString(), Not(HasSubstr("is a back edge")));
  for (const trace::PassRun& run : playhead().trace().passes)
    EXPECT_EQ(run.summary, "");

  clickTab("Beside LLVM");
  EXPECT_THAT(find<ComparisonView>().textOf(0).toStdString(), HasSubstr("while you predict"));
  for (const Qt::Key key : {Qt::Key_End, Qt::Key_Home}) {
    press(key);
    EXPECT_TRUE(cfg().scene()->loops.empty());
    EXPECT_TRUE(std::ranges::none_of(cfg().scene()->arrows, &views::Arrow::isDashed));
  }
  press(Qt::Key_P);
  EXPECT_FALSE(cfg().scene()->loops.empty());
  EXPECT_THAT(find<ComparisonView>().textOf(0).toStdString(), HasSubstr("difference"));
}

TEST_F(Predicting, AClickOnAPassStartsItsRoundAndTheKeyboardCanPickABlock) {
  begin("dominators/diamond.c", {"local-refs", "dominators"}, "local-refs");
  auto& outline = find<views::OutlineView>();
  for (int row = 0; pass() == "local-refs" && row < outline.rowCount(); ++row)
    if (outline.textOf(row) == "Dominators")
      click(*outline.viewport(), outline.rowRect(row).center());
  ASSERT_THAT(sentence(), HasSubstr("immediate dominator"));
  press(Qt::Key_Down);
  press(Qt::Key_Return);
  EXPECT_THAT(remark(), StartsWith("✓ Right"));
  press(Qt::Key_Return);
  clickButton("Your pick");
  type("entry\r");
  press(Qt::Key_Return);
  EXPECT_THAT(remark(), StartsWith("✓ Right"));
}

TEST_F(Predicting, NoLayoutLeavesRoomForWhatIsToCome) {
  begin("dominators/diamond.c", {"dominators"}, "dominators");
  const views::Scene& tree = *window.workbench().graphs().view().scene();
  EXPECT_EQ(tree.drawing.sheet->nodes.size(), 1U);
}

TEST_F(Predicting, AnUnreadableAnswerCostsNothingAndScoresAddUpByPass) {
  begin("indvars/stride.c", {"local-refs", "indvars"}, "local-refs");
  const std::string first = std::to_string(playRound(true));
  clickButton("Next: Induction variables");
  type("5\t");
  type("2*\r");
  EXPECT_THAT(remark(), HasSubstr("For the step, type a number"));
  while (predict().question()) {
    clickButton("Show me");
    EXPECT_THAT(remark(), StartsWith("The answer is "));
    press(Qt::Key_Return);
  }
  EXPECT_THAT(remark(),
              HasSubstr("Local refs " + first + " of " + first + " · Induction variables 0 of 2"));
}

TEST_F(Predicting, AnEditRestartsTheRoundAndAnotherFileEndsIt) {
  begin("dominators/diamond.c", {"dominators"}, "dominators");
  answer(true);
  press(Qt::Key_E);
  type(" ");
  EXPECT_THAT(sentence(), StartsWith("Question 1 of"));
  EXPECT_TRUE(editor().hasFocus());
  answerNextDialog("Discard");
  openSample("loops/nested.c");
  EXPECT_FALSE(predict().bar().isVisible());
  EXPECT_THAT(sentence(), HasSubstr("before any pass"));
}

} // namespace
} // namespace passlab::test
