// Exporting from the window.
#include "app/window/export_dialog.h"
#include "tests/window/user.h"

namespace passlab::test {
namespace {

using testing::HasSubstr;

class ExportWindow : public Window {
protected:
  ExportDialog& dialog() { return find<ExportDialog>(); }

  template <class Widget>
  Widget& field(const QString& name) {
    for (Widget* widget : dialog().findChildren<Widget*>())
      if (widget->accessibleName() == name)
        return *widget;
    throw std::logic_error("the dialog has no such field");
  }

  /// With the arrow keys, which pass over what is not allowed.
  void choose(const QString& name, const QString& start) {
    auto& box = field<QComboBox>(name);
    QTest::keyClick(&box, Qt::Key_Home);
    for (int tries = box.count(); tries > 0 && !box.currentText().startsWith(start); --tries)
      QTest::keyClick(&box, Qt::Key_Down);
    ASSERT_TRUE(box.currentText().startsWith(start)) << start.toStdString();
  }

  void wait() {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !dialog().isBusy(); }, 120000));
  }

  void nameOutput(const std::string& path) {
    field<QLineEdit>("Save to").selectAll();
    QTest::keyClicks(&field<QLineEdit>("Save to"), QString::fromStdString(path));
    wait();
  }

  void exportAs(const std::string& name) {
    nameOutput(scratch.path(name));
    QTest::keyClick(&dialog(), Qt::Key_Return);
    wait();
    settle();
  }

  /// `written` is the file to compare, if it has another name.
  void expectSameAsItsCommand(const std::string& name, const std::string& written = "") {
    exportAs(name);
    EXPECT_FALSE(dialog().isVisible()) << notices();
    const std::string path = scratch.path(written.empty() ? name : written);
    const std::string fromWindow = contentsOf(path);
    EXPECT_GT(fromWindow.size(), 400U) << name;
    QFile::remove(path.c_str());
    const std::string command = dialog().command().toStdString();
    const Finished run = execute({"sh", "-c", buildFile("") + command});
    EXPECT_EQ(run.status, 0) << command << "\n" << run.errors;
    EXPECT_TRUE(contentsOf(path) == fromWindow) << command;
  }
};

TEST_F(ExportWindow, WritesTheSameFileAsTheCommandThatItShows) {
  open(scratch.write("it's here.c", contentsOf(projectFile("samples/loops/nested.c"))));
  press(Qt::Key_Right, {}, 20);
  for (const auto& [view, name] :
       {std::pair("Control flow", "a.svg"), std::pair("Control flow", "a.json"),
        std::pair("Dominator tree", "b.png"), std::pair("Dominator tree", "b.dot"),
        std::pair("Whole slide", "c.tex"), std::pair("Whole slide", "c.html")}) {
    press(Qt::Key_E, Qt::ControlModifier);
    choose("Picture", view);
    expectSameAsItsCommand(name);
  }
  EXPECT_THAT(dialog().command().toStdString(),
              HasSubstr("--view step --pass dominators --step 20 --notation textbook"));
}

TEST_F(ExportWindow, ExportsManyStepsAsItsCommandDoes) {
  openSample("local-refs/sum_even.c");
  clickMenuItem("Minimal SSA");
  press(Qt::Key_PageDown, {}, 2);
  for (const auto& [steps, name, written] :
       {std::tuple("This chapter", "a.tex", ""), std::tuple("This pass", "b.html", ""),
        std::tuple("Part of", "c.svg", "c-002.svg"),
        std::tuple("Before and after", "d.svg", "d-002.svg")}) {
    press(Qt::Key_E, Qt::ControlModifier);
    choose("Steps", steps);
    wait();
    EXPECT_TRUE(find<ExportPreview>().hasPicture()) << steps;
    expectSameAsItsCommand(name, written);
  }
}

TEST_F(ExportWindow, ExportsUnsavedTextOfEveryFunction) {
  open(scratch.write("a.c", "int first(void) { return 1; }\n"));
  press(Qt::Key_E);
  type("int typed(void) { return 4711; } ");
  press(Qt::Key_E, Qt::ControlModifier);
  QTest::keyClick(dialog().findChild<QCheckBox*>(), Qt::Key_Space);
  exportAs("all");
  EXPECT_THAT(contentsOf(scratch.path("all/typed.svg")), HasSubstr("4711"));
  EXPECT_THAT(contentsOf(scratch.path("all/first.svg")), HasSubstr("return 1"));
}

TEST_F(ExportWindow, RemembersItsChoicesAndAsksBeforeReplacing) {
  openSample("local-refs/sum_even.c");
  press(Qt::Key_E, Qt::ControlModifier);
  choose("Picture", "Whole slide");
  choose("Colours", "Print");
  exportAs("a.pdf");

  const std::string mine = scratch.write("sum_even-step.pdf", "mine");
  press(Qt::Key_E, Qt::ControlModifier);
  EXPECT_THAT(dialog().command().toStdString(),
              AllOf(HasSubstr("-o " + mine + " --view step"), HasSubstr("--theme print")));
  // The dialog is itself modal, so the answer must wait for the question.
  QTimer::singleShot(0, &window, [&] { answerNextDialog("Cancel"); });
  QTest::keyClick(&dialog(), Qt::Key_Return);
  EXPECT_EQ(contentsOf(mine), "mine");
  EXPECT_TRUE(dialog().isVisible());

  exportAs("no/such/folder.pdf");
  EXPECT_THAT(notices(), HasSubstr("Not exported: cannot write it"));
}

TEST_F(ExportWindow, RefusesALinkToASourceFileAndAMisdecodedName) {
  openSample("local-refs/sum_even.c");
  const std::string source = scratch.write("other.c", "int x;");
  QFile::link(source.c_str(), scratch.path("a.svg").c_str());
  press(Qt::Key_E, Qt::ControlModifier);
  exportAs("a.svg");
  EXPECT_THAT(notices(), HasSubstr("other.c: the output would replace this source file"));
  EXPECT_EQ(contentsOf(source), "int x;");

  // As a file dialog returns a Latin-1 name.
  field<QLineEdit>("Save to").setText(QString::fromStdString(scratch.path("caf\xE9.svg")));
  QTest::keyClick(&dialog(), Qt::Key_Return);
  EXPECT_THAT(notices(), HasSubstr("not valid UTF-8"));
  EXPECT_EQ(execute({"ls", "-A", scratch.path("")}).output, "a.svg\nother.c\n");
}

TEST_F(ExportWindow, ALongExportShowsProgressAndCanBeStopped) {
  openSample("loops/nested.c");
  press(Qt::Key_E, Qt::ControlModifier);
  choose("Picture", "Whole slide");
  choose("Steps", "All passes");
  nameOutput(scratch.path("a.png"));
  QTest::keyClick(&dialog(), Qt::Key_Return);
  ASSERT_TRUE(QTest::qWaitFor(
      [&] { return find<ExportDialog>().findChild<QProgressBar*>()->value() > 0; }, 120000));
  const QPointer<QProcess> process = dialog().findChild<QProcess*>();
  ASSERT_TRUE(process);
  clickButton("Stop");
  EXPECT_TRUE(
      QTest::qWaitFor([&] { return !process || process->state() == QProcess::NotRunning; }, 20000));
  EXPECT_TRUE(dialog().isVisible());
  EXPECT_TRUE(QDir(scratch.path("").c_str())
                  .isEmpty(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot));
}

TEST_F(ExportWindow, KeepsTheSelectionAndSaysThatTheCommandDoesNot) {
  openSample("local-refs/sum_even.c");
  clickInCfg("%entry");
  press(Qt::Key_E, Qt::ControlModifier);
  EXPECT_TRUE(std::ranges::any_of(dialog().findChildren<QLabel*>(), [](const QLabel* label) {
    return label->text().contains("without the selection");
  }));
  exportAs("a.svg");
  EXPECT_THAT(contentsOf(scratch.path("a.svg")),
              HasSubstr(playhead().theme().selected.stroke.name().toStdString()));
}

TEST_F(ExportWindow, CopiesAPictureToTheClipboard) {
  openSample("local-refs/sum_even.c");
  press(Qt::Key_Right, {}, 3);
  press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  const QClipboard& clipboard = *QApplication::clipboard();
  EXPECT_GT(clipboard.image().height(), clipboard.image().width());
  EXPECT_THAT(clipboard.mimeData()->data("image/svg+xml").toStdString(), HasSubstr("#3"));
  clickMenuItem("Copy the whole slide");
  EXPECT_EQ(clipboard.image().size(), QSize(2560, 1440));
}

} // namespace
} // namespace passlab::test
