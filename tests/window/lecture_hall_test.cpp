// Presenting, the size of the type, and the window without a mouse.
#include "tests/window/user.h"
#include "views/widgets/explanation_view.h"
#include "views/widgets/look.h"
#include "views/widgets/state_view.h"

#include <QAccessible>

namespace passlab::test {
namespace {

using testing::HasSubstr;

class Hall : public Window {
protected:
  Hall() { openSample("local-refs/sum_even.c"); }

  std::string focused() { return QApplication::focusWidget()->accessibleName().toStdString(); }
};

TEST_F(Hall, AClickerMovesOneStepAtATime) {
  const int width = editor().width();
  press(Qt::Key_F11);
  EXPECT_TRUE(window.isFullScreen());
  EXPECT_GT(views::typeScale(), 1.25);
  EXPECT_FALSE(editor().isVisible() || window.menuBar()->isVisible());
  EXPECT_TRUE(cfg().isVisible() && find<views::StateView>().isVisible() &&
              find<views::ExplanationView>().isVisible());
  press(Qt::Key_PageDown, {}, 3);
  press(Qt::Key_PageUp);
  EXPECT_EQ(playhead().step(), 2U);

  press(Qt::Key_Escape);
  EXPECT_FALSE(window.isFullScreen());
  EXPECT_EQ(views::typeScale(), 1);
  EXPECT_EQ(editor().width(), width);
  press(Qt::Key_PageDown);
  EXPECT_EQ(pass(), "local-refs");
}

TEST_F(Hall, TheTypeGrowsEverywhereAndClicksStillLand) {
  const int line = editor().fontMetrics().height();
  const double zoom = cfg().camera().zoom;
  press(Qt::Key_BracketRight, Qt::ControlModifier, 3);
  EXPECT_GT(editor().fontMetrics().height(), 1.4 * line);
  EXPECT_GT(cfg().camera().zoom, 1.2 * zoom);
  EXPECT_EQ(find<QToolButton>().font().pixelSize(), 20);
  EXPECT_EQ(window.size(), QSize(1366, 768));
  EXPECT_FALSE(editor().document()->isModified());
  auto& outline = find<views::OutlineView>();
  click(*outline.viewport(), outline.rowRect(2).center() * views::typeScale());
  EXPECT_EQ(pass(), "loops");
  EXPECT_EQ(QSettings().value("typeSize"), 20);
  press(Qt::Key_BracketLeft, Qt::ControlModifier, 3);
  EXPECT_EQ(editor().fontMetrics().height(), line);
}

TEST_F(Hall, KeysReachEveryPaneAndTab) {
  press(Qt::Key_PageDown, {}, 2);
  std::set<std::string> reached;
  for (int pane = 0; pane < 6; ++pane) {
    press(Qt::Key_F6);
    for (int tab = 0; tab < 3; ++tab) {
      reached.insert(focused());
      press(Qt::Key_Tab, Qt::ControlModifier);
    }
  }
  EXPECT_THAT(reached,
              testing::IsSupersetOf({"Passes", "Source", "Listing", "Control flow", "Diagram",
                                     "State", "Algorithm", "About this pass", "Beside LLVM"}));
  EXPECT_FALSE(editor().document()->isModified());
}

TEST_F(Hall, ArrowKeysSelectBlocksAndLines) {
  press(Qt::Key_Down, {}, 2);
  EXPECT_EQ(selected(), "%for.cond");
  EXPECT_THAT(cfg().accessibleDescription().toStdString(), HasSubstr("Leads to for.body, for.end"));
  press(Qt::Key_Up);
  press(Qt::Key_Down, Qt::ShiftModifier, 2);
  EXPECT_EQ(selected(), "%total");
  const double top = cfg().camera().origin.y();
  press(Qt::Key_Down, Qt::AltModifier);
  EXPECT_GT(cfg().camera().origin.y(), top);
}

TEST_F(Hall, EveryControlHasAName) {
  open(":/samples/course/01-dominators.md");
  press(Qt::Key_P);
  int controls = 0;
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    // Qt has parts of its own in tab bars and combo boxes, and a notice gets its words when shown.
    const QObject* owner = widget->parent();
    if (widget->focusPolicy() == Qt::NoFocus || widget->focusProxy() ||
        owner->inherits("QTabBar") || owner->inherits("QComboBoxPrivateContainer") ||
        (qobject_cast<const views::Notice*>(owner) && !widget->isVisible()))
      continue;
    ++controls;
    // For a combo box, Qt reports the present choice instead of the name that it was given.
    const QString name = widget->accessibleName() +
                         QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
    EXPECT_TRUE(name.contains(QRegularExpression("[A-Za-z]{2}")))
        << widget->metaObject()->className() << " in " << owner->metaObject()->className();
  }
  EXPECT_GT(controls, 60);
}

} // namespace
} // namespace passlab::test
