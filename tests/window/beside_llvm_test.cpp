// The pane beside LLVM, and LLVM's pipelines as passes.
#include "app/window/comparison_view.h"
#include "tests/window/user.h"

#include <QApplication>
#include <QToolTip>

namespace passlab::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* powers = "unsigned power(void) {\n"
                               "  unsigned p = 1;\n"
                               "  for (int i = 0; i < 4; i++)\n"
                               "    p *= 3;\n"
                               "  return p;\n"
                               "}\n"
                               "int other(int n) { return n & 7; }\n";

class BesideLlvm : public Window {
protected:
  std::vector<std::string> lines() {
    const auto& view = find<ComparisonView>();
    std::vector<std::string> texts;
    texts.reserve(view.rowCount());
    for (int row = 0; row < view.rowCount(); ++row)
      texts.push_back(view.textOf(row).toStdString());
    return texts;
  }

  void addPipeline(const QString& pipeline) {
    QTimer typist;
    QObject::connect(&typist, &QTimer::timeout, [&] {
      if (const QWidget* dialog = QApplication::activeModalWidget()) {
        QTest::keyClicks(dialog->focusWidget(), pipeline);
        QTest::keyClick(dialog->focusWidget(), Qt::Key_Return);
      }
    });
    typist.start(20);
    clickMenuItem("Add an LLVM pipeline…");
  }
};

TEST_F(BesideLlvm, ThePaneFollowsTheTextTheFunctionAndThePasses) {
  open(scratch.write("a.c", powers));
  EXPECT_THAT(lines(), Not(Contains(HasSubstr("difference"))));
  clickTab("Beside LLVM");
  EXPECT_THAT(lines().front(), HasSubstr("differences"));
  EXPECT_THAT(lines(), Contains("p₀ | 1..81 | any"));
  press(Qt::Key_L);
  ASSERT_EQ(lines().at(2), "%p.0 | 1..81 | any");
  click(*find<ComparisonView>().viewport(), find<ComparisonView>().rowRect(2).center());
  EXPECT_EQ(selected(), "%p.0");
  QHelpEvent hover(QEvent::ToolTip, find<ComparisonView>().rowRect(2).center(), {});
  QApplication::sendEvent(find<ComparisonView>().viewport(), &hover);
  EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("Ours: 1..81"));
  QToolTip::hideText();

  clickTab("Algorithm");
  editor().goTo(4, 11);
  type(" - 1");
  EXPECT_THAT(lines(), Not(Contains(HasSubstr("81"))));
  clickTab("Beside LLVM");
  EXPECT_THAT(lines(), Contains(HasSubstr("%p.0 | 1..16 |")));
  type(" +");
  EXPECT_THAT(lines(), ElementsAre(HasSubstr("nothing to compare")));
  press(Qt::Key_Backspace);

  press(Qt::Key_P, Qt::ControlModifier);
  type("oth");
  press(Qt::Key_Return);
  EXPECT_THAT(lines(), Contains("%and | 0..7 | 0..7"));
  clickMenuItem("Ranges");
  EXPECT_THAT(lines(), Not(Contains(HasSubstr("%and"))));
}

TEST_F(BesideLlvm, AHeaderThatChangedMeanwhileIsNoticed) {
  scratch.write("mask.h", "#define MASK 7\n");
  open(scratch.write("a.c", "#include \"mask.h\"\nint f(int n) { return n & MASK; }\n"));
  scratch.write("mask.h", "#define MASK 3\n");
  clickTab("Beside LLVM");
  EXPECT_THAT(lines().front(), HasSubstr("changed on disk"));
  press(Qt::Key_F5);
  EXPECT_THAT(lines(), Contains("and | 0..3 | 0..3"));
}

TEST_F(BesideLlvm, APipelineCanBeAddedSteppedAndTickedOff) {
  open(scratch.write("a.c", powers));
  addPipeline("default<O2>");
  ASSERT_EQ(pass(), "llvm(default<O2>)");
  EXPECT_THAT(sentence(), HasSubstr("LLVM runs"));
  clickTab("About this pass");
  EXPECT_THAT(find<QTextBrowser>().toPlainText().toStdString(), HasSubstr("An LLVM pipeline"));
  while (playhead().step() < playhead().trace().lastStep())
    press(Qt::Key_Right);
  EXPECT_EQ(cfg().scene()->boxes.size(), 1U);

  clickMenuItem("llvm(default<O2>)");
  EXPECT_FALSE(playhead().trace().findPass("llvm(default<O2>)"));
  EXPECT_EQ(notices(), "");
}

TEST_F(BesideLlvm, AFaultyPipelineIsAMessageAndTheWindowCarriesOn) {
  open(scratch.write("a.c", powers));
  const std::vector<std::string> passes = window.session().plan().passes;
  for (const auto& [pipeline, message] : {std::pair("lcm", "unknown pass name 'lcm'"),
                                          {"loop(licm)", "LICM requires MemorySSA"},
                                          {"trigger-crash-module", "LLVM crashed"}}) {
    addPipeline(pipeline);
    EXPECT_THAT(notices(), HasSubstr(message));
    EXPECT_EQ(window.session().plan().passes, passes);
    EXPECT_TRUE(window.session().errors().empty());
  }
  addPipeline("loop-rotate");
  EXPECT_EQ(pass(), "llvm(loop-rotate)");
  EXPECT_EQ(notices(), "");
}

} // namespace
} // namespace passlab::test
