// The frame of every pane, and the small controls that they share.
#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace passlab::views {

/// A row of tabs, or a single title, over its pages.
class Pane : public QWidget {
public:
  Pane();

  /// Without a page, a tab only changes what the one page shows.
  void addTab(const QString& title, QWidget* page = nullptr);
  void setTitle(int tab, const QString& title);
  /// At the right end of the header, after the others or before them.
  void addControl(QWidget* control, bool isFirst = false);
  /// Between the header and the pages, and under the pages.
  void addAbove(QWidget* widget);
  void addBelow(QWidget* widget);

  QTabBar& tabs() { return *tabs_; }

private:
  QTabBar* tabs_ = new QTabBar;
  QStackedWidget* pages_ = new QStackedWidget;
  QHBoxLayout* header_ = new QHBoxLayout;
  QVBoxLayout* column_ = new QVBoxLayout(this);
};

/// A strip with a message and, at most, one thing to do about it. It is hidden without a message.
class Notice : public QFrame {
  Q_OBJECT

public:
  /// The style sheet knows "info" and "error".
  explicit Notice(const char* kind);

  void set(const QString& message, const QString& action = {});
  QString message() const { return label_->text(); }

Q_SIGNALS:
  void accepted();

private:
  QLabel* label_;
  QToolButton* button_;
};

/// The style sheet knows the kinds "plain", "main" and "flat". A click does not take the focus,
/// so the arrow keys go on stepping.
QToolButton* makeButton(const QString& text, const char* kind = "plain");
QToolButton* makeButton(QAction* action, const char* kind = "plain");
/// Qt would take text that looks like HTML for HTML.
QLabel* makeLabel(const QString& text, const char* kind = "plain");
/// For a menu, a tab or a button, where `&` would mark a shortcut.
QString withoutMnemonic(QString text);

} // namespace passlab::views
