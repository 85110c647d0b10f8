// The user's file, with the step's line, the selection's line and any errors marked.
#pragma once

#include "views/widgets/playhead.h"
#include "views/widgets/syntax.h"

#include <QPlainTextEdit>

namespace passlab::views {

class SourceEditor : public QPlainTextEdit {
  Q_OBJECT

public:
  explicit SourceEditor(Playhead& playhead);

  /// Starts a new history of edits.
  void load(const QString& text, Syntax syntax);
  /// As one edit, which leaves the cursor and the view where they are if it can.
  void replaceText(const QString& text);
  void setSyntax(Syntax syntax);
  /// Exactly as typed: `toPlainText` would turn some spaces into others.
  QString text() const;

  /// Whether the trace was made from this text. If not, its line numbers mean nothing here.
  void setTraced(bool isTraced);
  void setErrorLines(std::vector<std::uint32_t> lines);
  /// Lines and columns count from 1.
  void goTo(std::uint32_t line, std::uint32_t column);
  std::uint32_t stepLine() const;

Q_SIGNALS:
  /// By the user, and not by `load`.
  void edited();

private:
  class Gutter;

  void markLines();
  void revealLine(std::uint32_t line);
  void colourVisibleLines();
  void paintGutter(QPainter& painter);
  void placeGutter();
  void selectUnderCursor();

  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

  Playhead& playhead_;
  QWidget* gutter_;
  Syntax syntax_ = Syntax::C;
  std::vector<std::uint32_t> errorLines_;
  bool isTraced_ = false;
  bool isLoading_ = false;
};

} // namespace passlab::views
