// Changing the program, asking about it, and keeping it.
#include "tests/window/user.h"

#include <csignal>

namespace passlab::test {
namespace {

using testing::HasSubstr;

constexpr const char* twoFunctions = "int first(void) { return 1; }\n"
                                     "int second(int n) {\n"
                                     "  while (n > 9)\n"
                                     "    n -= 2;\n"
                                     "  return n;\n"
                                     "}\n";

TEST_F(Window, TypingRecompilesAndKeepsThePlace) {
  open(scratch.write("a.c", twoFunctions));
  press(Qt::Key_P, Qt::ControlModifier);
  type("sec");
  press(Qt::Key_Return);
  ASSERT_EQ(playhead().trace().function, "second");
  press(Qt::Key_PageDown, {}, 3);
  ASSERT_EQ(pass(), "loops");
  const auto good = cfg().scene();

  editor().goTo(5, 3);
  type("while (n < 0) f");
  EXPECT_THAT(notices(), HasSubstr("Line 5: "));
  EXPECT_EQ(cfg().scene(), good);
  press(Qt::Key_Backspace);
  type("n++; ");
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(playhead().trace().function, "second");
  EXPECT_EQ(pass(), "loops");
  EXPECT_EQ(playhead().trace().findPass("loops")->summary, "2 loops");

  editor().goTo(2, 11);
  type("_try");
  EXPECT_EQ(playhead().trace().function, "second_try");
}

TEST_F(Window, TheEditorKeepsItsOwnKeys) {
  open(scratch.write("a.c", twoFunctions));
  press(Qt::Key_E);
  for (const Qt::Key key : {Qt::Key_Right, Qt::Key_End, Qt::Key_PageDown, Qt::Key_Space})
    press(key);
  EXPECT_EQ(playhead().step(), 0U);
  EXPECT_EQ(editor().text().size(), qsizetype(std::strlen(twoFunctions)) + 1);
  press(Qt::Key_Escape);
  press(Qt::Key_Right);
  EXPECT_EQ(playhead().step(), 1U);
}

TEST_F(Window, AnUnclosedCommentInAGraphDoesNotAffectTheNext) {
  open(scratch.write("a.dot", "digraph a { A -> B }\n/* not closed\n"));
  EXPECT_THAT(notices(), HasSubstr("Line 2: the comment"));
  open(scratch.write("b.dot", "digraph b { A → B }"));
  EXPECT_THAT(notices(), HasSubstr("Line 1: U+2192 is an arrow"));
  EXPECT_EQ(playhead().trace().function, "b");
}

TEST_F(Window, AMissingDataLayoutIsNoted) {
  open(projectFile("tests/inputs/missing-datalayout.ll"));
  EXPECT_THAT(notices(), HasSubstr("missing target datalayout: using that of the target triple"));
}

TEST_F(Window, AFileThatDoesNotCompileOpensAtItsError) {
  open(scratch.write("a.ll", "define i32 @f() {\n  ret i32 %x\n}\n"));
  EXPECT_THAT(notices(), HasSubstr("Line 2: use of undefined value '%x'"));
  clickButton("Go there");
  press(Qt::Key_Delete, {}, 2);
  type("7");
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(playhead().trace().function, "f");
}

TEST_F(Window, OpensBitcodeAndCpp) {
  const std::string source = scratch.write(
      "a.cpp",
      "#include <vector>\nnamespace n { int size(std::vector<int>& v) { return v.size(); } }\n");
  answerNextDialog(QString::fromStdString(source));
  press(Qt::Key_O, Qt::ControlModifier);
  EXPECT_THAT(sentence(), HasSubstr("n::size"));
  ASSERT_EQ(passlab({"transform", source, "-o", scratch.path("a.bc")}).status, 0);
  open(scratch.path("a.bc"));
  EXPECT_TRUE(editor().isReadOnly());
  EXPECT_GT(window.workbench().source().listing().rowCount(), 1);
}

TEST_F(Window, SavingKeepsTheFilesEncodingAndLineEnds) {
  for (const std::string head : {"// caf\xE9\r\n", "\xEF\xBB\xBF// caf\xC3\xA9\xC2\xA0\r\n"}) {
    const std::string path = scratch.write("a.c", head + "int f(void) { return 1; }\r\n");
    open(path);
    editor().goTo(2, 23);
    type("0");
    EXPECT_TRUE(window.isWindowModified());
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_FALSE(window.isWindowModified());
    EXPECT_EQ(contentsOf(path), head + "int f(void) { return 10; }\r\n");
  }
}

TEST_F(Window, UnsavedTextIsNeverDroppedUnasked) {
  const std::string path = scratch.write("a.c", twoFunctions);
  open(path);
  editor().goTo(1, 1);
  type("static ");
  answerNextDialog("Cancel");
  EXPECT_FALSE(window.close());
  answerNextDialog("Save");
  openSample("loops/nested.c");
  EXPECT_EQ(contentsOf(path), std::string("static ") + twoFunctions);
}

TEST_F(Window, AsksWhetherTwoPointersAlias) {
  open(scratch.write("a.c", "int f(int c) {\n  int x, y, z;\n  int *p = c ? &x : &y;\n"
                            "  z = *p;\n  return z;\n}\n"));
  press(Qt::Key_F);
  clickInCfg("%x");
  clickInCfg("%y", Qt::ShiftModifier);
  EXPECT_EQ(pass(), "alias-sets");
  EXPECT_THAT(sentence(), HasSubstr("may alias"));
  EXPECT_THAT(facts(), testing::Contains(HasSubstr("%y")));

  // z is promoted, so it has an address only without local refs.
  press(Qt::Key_Home);
  clickButton("May it alias…");
  type("z");
  press(Qt::Key_Return);
  EXPECT_FALSE(window.session().runs("local-refs"));
  EXPECT_EQ(playhead().trace().kindOf(playhead().step()).name, "query");
  EXPECT_THAT(sentence(), testing::AllOf(HasSubstr("z"), Not(HasSubstr("may alias"))));
}

TEST_F(Window, OffersToRunAliasSetsWithoutLocalRefs) {
  openSample("local-refs/sum_even.c");
  EXPECT_TRUE(playhead().trace().findPass("alias-sets")->idle);
  press(Qt::Key_PageDown, {}, 4);
  clickButton("Run without it");
  EXPECT_EQ(pass(), "alias-sets");
  EXPECT_FALSE(playhead().trace().findPass("alias-sets")->idle);
}

TEST_F(Window, AnAssumedRangeIsFollowedAndCanBeDropped) {
  open(scratch.write("a.c", "int f(int n) { return n * 3; }\n"));
  const auto assume = [&](const QString& low, const QString& high) {
    clickInCfg("%n");
    press(Qt::Key_R);
    type(low);
    press(Qt::Key_Tab);
    type(high);
    press(Qt::Key_Return);
  };
  const auto factsOfProduct = [&] {
    playhead().seek(playhead().trace().findPass("ranges")->steps.last);
    settle();
    clickInCfg("%mul");
    return facts();
  };
  assume("1", "5");
  EXPECT_EQ(playhead().trace().kindOf(playhead().step()).name, "narrow");
  EXPECT_THAT(factsOfProduct(), testing::Contains(HasSubstr("3..15")));
  assume("9", "2");
  EXPECT_THAT(notices(), testing::AllOf(HasSubstr("9"), HasSubstr("%n is in 1..5")));
  clickButton("Stop assuming");
  EXPECT_THAT(factsOfProduct(), testing::Not(testing::Contains(HasSubstr("3..15"))));
}

TEST_F(Window, OutlivesItsWorkers) {
  open(scratch.write("a.c", twoFunctions));
  const QString self = QString::number(QCoreApplication::applicationPid());
  const QString children = QString::fromStdString(
      contentsOf(QString("/proc/%1/task/%1/children").arg(self).toStdString()));
  ASSERT_GE(children.split(' ', Qt::SkipEmptyParts).size(), 2);
  for (const QString& worker : children.split(' ', Qt::SkipEmptyParts))
    ::kill(worker.toInt(), SIGKILL);
  QTest::qWait(200);
  editor().goTo(1, 19);
  type("for (;;); ");
  EXPECT_EQ(cfg().scene()->loops.size(), 1U);
}

} // namespace
} // namespace passlab::test
