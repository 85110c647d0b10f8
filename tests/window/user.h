// Drives the real window by keyboard and mouse.
#pragma once

#include "app/window/main_window.h"
#include "tests/support/files.h"

#include <QTest>
#include <gmock/gmock.h>

namespace passlab::test {

class Window : public testing::Test {
protected:
  Window();

  void open(const std::string& path);
  void openSample(const std::string& name) { open(projectFile("samples/" + name)); }
  /// Until the engine and the layouts have answered, and the diagrams are at rest.
  void settle();

  // Each of these settles afterwards.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}, int times = 1);
  void type(const QString& text);
  void click(QWidget& widget, QPointF point, Qt::KeyboardModifiers modifiers = {});
  /// By its text or its accessible name.
  void clickButton(const QString& name);
  void clickMenuItem(const QString& text);
  /// On the block, or on the value's name in its line.
  void clickInCfg(const std::string& label, Qt::KeyboardModifiers modifiers = {});
  void clickTab(const QString& title);

  /// Call this before the action that opens the dialog. It gives a file's name, or else presses
  /// the button of that text.
  void answerNextDialog(const QString& answer);

  template <class Widget>
  Widget& find() {
    for (QWidget* widget : window.findChildren<QWidget*>())
      if (auto* found = dynamic_cast<Widget*>(widget))
        return *found;
    throw std::logic_error("the window has no such widget");
  }
  views::Playhead& playhead() { return window.session().playhead(); }
  views::SourceEditor& editor() { return window.workbench().source().editor(); }
  views::DiagramView& cfg() { return window.workbench().cfg().view(); }

  std::string pass();
  std::string chapter();
  std::string sentence();
  std::string selected();
  /// The messages on show, one after another.
  std::string notices();
  /// Each fact about the selection, as "Title: a b".
  std::vector<std::string> facts();

  const Scratch scratch;
  MainWindow window;
};

} // namespace passlab::test
