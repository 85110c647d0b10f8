#include "tests/window/user.h"

#include "views/widgets/explanation_view.h"

#include <QApplication>
#include <QFileDialog>

namespace passlab::test {
namespace {

QWidget* keyboardTarget(QWidget& window) {
  QWidget* top = QApplication::activePopupWidget() ? QApplication::activePopupWidget() : &window;
  return top->focusWidget() ? top->focusWidget() : top;
}

QString withFreshSettings() {
  QSettings().clear();
  return QString::fromStdString(buildFile("passlab"));
}

} // namespace

Window::Window() : window(withFreshSettings()) {
  window.resize(1366, 768);
  window.show();
  EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
}

void Window::open(const std::string& path) {
  window.openFiles({QString::fromStdString(path)});
  settle();
}

void Window::settle() {
  QApplication::processEvents();
  // Without a window manager, nothing gives the focus back after a dialog or a pop-up.
  if (!QApplication::activePopupWidget() && QApplication::activeWindow() != &window) {
    window.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
  }
  ASSERT_TRUE(QTest::qWaitFor([&] { return window.workbench().isSettled(); }, 120000));
}

void Window::press(Qt::Key key, Qt::KeyboardModifiers modifiers, int times) {
  for (int time = 0; time < times; ++time)
    QTest::keyClick(keyboardTarget(window), key, modifiers);
  settle();
}

void Window::type(const QString& text) {
  QTest::keyClicks(keyboardTarget(window), text);
  settle();
}

void Window::click(QWidget& widget, QPointF point, Qt::KeyboardModifiers modifiers) {
  ASSERT_TRUE(widget.isVisible() && widget.rect().contains(point.toPoint()));
  QTest::mouseClick(&widget, Qt::LeftButton, modifiers, point.toPoint());
  settle();
}

void Window::clickButton(const QString& name) {
  for (QAbstractButton* button : window.findChildren<QAbstractButton*>())
    if (button->isVisible() && (button->text() == name || button->accessibleName() == name))
      return click(*button, QPointF(4, 4));
  FAIL() << "no button " << name.toStdString();
}

void Window::clickMenuItem(const QString& text) {
  for (QMenu* menu : window.menuBar()->findChildren<QMenu*>()) {
    menu->popup({});
    for (QAction* action : menu->actions())
      if (action->text().remove('&') == text && !action->menu())
        return click(*menu, menu->actionGeometry(action).center());
    menu->close();
  }
  FAIL() << "no menu item " << text.toStdString();
}

void Window::clickInCfg(const std::string& label, Qt::KeyboardModifiers modifiers) {
  const views::Scene& scene = *cfg().scene();
  for (const views::Box& box : scene.boxes)
    for (int y = qRound(box.rect.top()) + 8; y < box.rect.bottom(); y += 6)
      for (int x = qRound(box.rect.left()) + 24; x < box.rect.right(); x += 6)
        if (const QPointF point = cfg().camera().transform().map(QPointF(x, y)).toPoint();
            QRectF(cfg().rect()).contains(point) &&
            playhead().trace()[scene.entityAt(cfg().camera().toDiagram(point))].llvmLabel == label)
          return click(cfg(), point, modifiers);
  FAIL() << label << " is not on screen";
}

void Window::clickTab(const QString& title) {
  for (QTabBar* tabs : window.findChildren<QTabBar*>())
    for (int tab = 0; tab < tabs->count(); ++tab)
      if (tabs->tabText(tab) == title)
        return click(*tabs, tabs->tabRect(tab).center());
  FAIL() << "no tab " << title.toStdString();
}

void Window::answerNextDialog(const QString& answer) {
  QTimer::singleShot(20, &window, [this, answer] {
    QWidget* dialog = QApplication::activeModalWidget();
    if (!dialog)
      return answerNextDialog(answer);
    if (qobject_cast<QFileDialog*>(dialog)) {
      auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
      name->setText(answer);
      QTest::keyClick(name, Qt::Key_Return);
      return;
    }
    for (QAbstractButton* button : dialog->findChildren<QAbstractButton*>())
      if (button->text().remove('&') == answer)
        return QTest::mouseClick(button, Qt::LeftButton);
    ADD_FAILURE() << "the dialog has no button " << answer.toStdString();
    dialog->close();
  });
}

std::string Window::pass() {
  return playhead().trace().passOf(playhead().step()).name;
}

std::string Window::chapter() {
  return playhead().trace().chapterOf(playhead().step()).kind.title;
}

std::string Window::sentence() {
  return find<views::ExplanationView>().accessibleDescription().toStdString();
}

std::string Window::selected() {
  return playhead().trace()[playhead().selection().entity()].llvmLabel;
}

std::string Window::notices() {
  QString messages;
  for (const views::Notice* notice : window.findChildren<views::Notice*>())
    messages += notice->isVisible() ? notice->message() : "";
  return messages.toStdString();
}

std::vector<std::string> Window::facts() {
  std::vector<std::string> lines;
  for (const views::Fact& fact : playhead().selection().facts()) {
    lines.push_back(fact.title + ":");
    for (const trace::Text& item : fact.items)
      lines.back() += " " + toString(item, playhead().trace().entities, trace::Notation::Llvm);
  }
  return lines;
}

} // namespace passlab::test
