// The function on view beside LLVM: the differences first, and then the agreements.
#pragma once

#include "app/window/session.h"
#include "views/diagram/type.h"
#include "views/widgets/row_view.h"

namespace passlab {

/// It works only while it is on show, and is empty whenever it has no answer for the present trace.
class ComparisonView : public views::RowView {
public:
  explicit ComparisonView(Session& session);

  /// It then says only that it is.
  void setConcealed(bool isConcealed);
  bool isSettled() const { return !isWaiting_; }
  /// The row's cells, with " | " between them.
  QString textOf(int row) const;

protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  enum class Style : std::uint8_t { Title, Heading, Subject, Note };
  struct Line {
    Style style;
    /// One, or else a subject, ours and LLVM's.
    QStringList cells;
    /// For a subject's line.
    const comparison::Row* row = nullptr;
  };

  void follow();
  void receive(Worker::Answer answer);
  void say(const QString& message);

  void rebuild();
  void addRows(bool same);
  void addNote(const QString& note);
  QString spelled(const trace::Text& text) const;

  double paintRow(QPainter& painter, int row, const QRect& rect) const override;
  void rowClicked(int row, double x, Qt::KeyboardModifiers modifiers) override;

  Session& session_;
  Worker worker_;
  /// What is on show or on its way.
  std::optional<ComparisonRequest> request_;
  bool isWaiting_ = false;
  bool isConcealed_ = false;
  std::optional<comparison::Comparison> comparison_;
  /// Why there is no comparison.
  QString message_;
  std::vector<Line> lines_;
  trace::Notation notation_ = trace::Notation::Textbook;
};

} // namespace passlab
