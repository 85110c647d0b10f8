// A scrolling list of equally high rows, painted on demand. It costs the same for a hundred
// thousand rows as for ten.
#pragma once

#include "views/widgets/playhead.h"

#include <QAbstractScrollArea>

namespace passlab::views {

class RowView : public QAbstractScrollArea {
public:
  int rowCount() const { return rowCount_; }
  /// In the viewport's coordinates, before they are scaled with the type.
  QRect rowRect(int row) const;

protected:
  RowView(Playhead& playhead, int rowHeight);

  void setRowCount(int count);
  /// Scrolls as little as shows the row with a neighbour or two.
  void reveal(int row);
  /// Returns how far to the right the row reaches, if it may be wider than `rect`.
  virtual double paintRow(QPainter& painter, int row, const QRect& rect) const = 0;
  /// `x` is from the row's left.
  virtual void rowClicked(int /*row*/, double /*x*/, Qt::KeyboardModifiers /*modifiers*/) {}

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

  Playhead& playhead_;

private:
  /// The viewport's size, in the rows' coordinates.
  QSize room() const;

  int rowHeight_;
  int rowCount_ = 0;
};

} // namespace passlab::views
