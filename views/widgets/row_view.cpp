#include "views/widgets/row_view.h"

#include "views/widgets/look.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace passlab::views {
namespace {

constexpr int padding = 4;

} // namespace

RowView::RowView(Playhead& playhead, int rowHeight) : playhead_(playhead), rowHeight_(rowHeight) {
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::ClickFocus);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  verticalScrollBar()->setSingleStep(rowHeight);
  horizontalScrollBar()->setSingleStep(rowHeight);
  connect(&playhead, &Playhead::changed, this, [this] { setRowCount(rowCount_); });
}

QSize RowView::room() const {
  return viewport()->size() / typeScale();
}

QRect RowView::rowRect(int row) const {
  const int shift = horizontalScrollBar()->value();
  return {-shift, padding + row * rowHeight_ - verticalScrollBar()->value(), room().width() + shift,
          rowHeight_};
}

void RowView::setRowCount(int count) {
  rowCount_ = count;
  verticalScrollBar()->setPageStep(room().height());
  verticalScrollBar()->setRange(0, count * rowHeight_ + 2 * padding - room().height());
  viewport()->update();
}

void RowView::reveal(int row) {
  const int spare = std::clamp((room().height() - rowHeight_) / 2, 0, 2 * rowHeight_);
  const int top = padding + row * rowHeight_;
  QScrollBar& bar = *verticalScrollBar();
  bar.setValue(
      std::min(std::max(bar.value(), top + rowHeight_ + spare - room().height()), top - spare));
}

void RowView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(viewport()->rect(), playhead_.theme().paper);
  painter.scale(typeScale(), typeScale());
  double widest = 0;
  for (int row = std::max(0, verticalScrollBar()->value() / rowHeight_ - 1);
       row < rowCount_ && rowRect(row).top() < room().height(); ++row)
    widest = std::max(widest, paintRow(painter, row, rowRect(row)) - rowRect(row).left());
  // It only grows while there is a bar, since a bar that came and went would flicker.
  QScrollBar& bar = *horizontalScrollBar();
  bar.setPageStep(room().width());
  bar.setMaximum(std::max(bar.maximum(), static_cast<int>(widest) - room().width()));
}

void RowView::resizeEvent(QResizeEvent* event) {
  if (event->size().width() != event->oldSize().width())
    horizontalScrollBar()->setMaximum(0);
  setRowCount(rowCount_);
}

void RowView::mousePressEvent(QMouseEvent* event) {
  const QPointF point = event->position() / typeScale();
  const int offset = qRound(point.y()) - rowRect(0).top();
  if (event->button() == Qt::LeftButton && offset >= 0 && offset / rowHeight_ < rowCount_)
    rowClicked(offset / rowHeight_, point.x() - rowRect(0).left(), event->modifiers());
}

} // namespace passlab::views
