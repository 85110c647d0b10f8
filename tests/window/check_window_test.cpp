#include "tests/window/user.h"

#include <QApplication>

namespace passlab::test {
namespace {

using testing::HasSubstr;

class Checking : public Window {
protected:
  CheckDialog& dialog() { return find<CheckDialog>(); }

  template <class Field>
  Field& field(const QString& name) {
    for (Field* found : dialog().findChildren<Field*>())
      if (found->accessibleName() == name)
        return *found;
    throw std::logic_error("the dialog has no such field");
  }

  void start(const QString& arguments = "") {
    if (!dialog().isVisible())
      clickButton("Run and check");
    QLineEdit& line = field<QLineEdit>("Arguments");
    line.selectAll();
    QTest::keyClicks(&line, arguments);
    QTest::keyClick(&line, Qt::Key_Return);
  }
  void run(const QString& arguments = "") {
    start(arguments);
    settle();
  }

  void runUnconfined() {
    if (!dialog().isVisible())
      clickButton("Run and check");
    dialog().findChild<QCheckBox*>()->click();
    run();
  }

  bool showsARun() { return playhead().trace().findPass("check") != nullptr; }
};

TEST_F(Checking, ShowsCountsAndValuesOfAChosenFunction) {
  openSample("local-refs/sum_even.c");
  run();
  EXPECT_THAT(notices(), HasSubstr("sum_even takes 1 argument (n), but got none"));
  run("10");
  EXPECT_FALSE(dialog().isVisible());
  EXPECT_EQ(pass(), "check");
  EXPECT_THAT(sentence(), HasSubstr("sum_even(10) returned 20"));
  clickTab("About this pass");
  press(Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_THAT(sentence(), HasSubstr("for.cond, which ran 11 times"));
  press(Qt::Key_Right, {}, 2);
  EXPECT_EQ(chapter(), "Ranges");
  EXPECT_THAT(sentence(), HasSubstr("n was 10"));
}

TEST_F(Checking, RunsOnlyWhenAsked) {
  const std::string log = scratch.write("log", "");
  open(scratch.write("a.c", R"(#include <stdio.h>
    int next(int c) { return c + 1; }
    int main(void) { fputc('x', fopen(")" +
                                log + R"(", "a")); return next(getchar()); })"));
  EXPECT_EQ(contentsOf(log), "");

  clickButton("Run and check");
  QTest::keyClicks(&field<QPlainTextEdit>("Standard input"), "A");
  runUnconfined();
  EXPECT_THAT(sentence(), HasSubstr("main() exited with status 66"));
  const std::string afterOneCheck = contentsOf(log);
  EXPECT_NE(afterOneCheck, "");

  window.session().setFunction("main");
  settle();
  EXPECT_TRUE(showsARun());
  clickMenuItem("Minimal SSA");
  EXPECT_FALSE(showsARun());
  press(Qt::Key_F5);
  EXPECT_EQ(contentsOf(log), afterOneCheck);

  runUnconfined();
  press(Qt::Key_E);
  editor().moveCursor(QTextCursor::End);
  type(" ");
  EXPECT_FALSE(showsARun());
  EXPECT_EQ(contentsOf(log), afterOneCheck + afterOneCheck);
}

TEST_F(Checking, ConfinesEachRunUnlessToldOtherwise) {
  const std::string victim = scratch.path("victim");
  open(scratch.write("a.c", "#include <stdio.h>\nint main(void) { remove(\"" + victim + "\"); }"));
  scratch.write("victim", "kept");
  runUnconfined();
  EXPECT_EQ(contentsOf(victim), "");

  scratch.write("victim", "kept");
  run();
  EXPECT_EQ(contentsOf(victim), "kept");
  press(Qt::Key_Right);
  EXPECT_THAT(sentence(), HasSubstr("denied permission to: remove " + victim));
}

TEST_F(Checking, AnEndlessLoopCanBeStoppedOrLeftToTheLimit) {
  open(scratch.write("a.c", "int main(void) { for (;;); }"));
  start();
  EXPECT_TRUE(dialog().isRunning());
  clickButton("Stop");
  EXPECT_FALSE(showsARun());

  field<QSpinBox>("Time").setValue(1);
  run();
  EXPECT_THAT(sentence(), HasSubstr("was stopped at the time limit of 1 s"));
}

} // namespace
} // namespace passlab::test
