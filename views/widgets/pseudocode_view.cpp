#include "views/widgets/pseudocode_view.h"

#include "views/paint/text_painter.h"

#include <QRegularExpression>
#include <QScrollBar>

namespace passlab::views {
namespace {

constexpr Face face{true, 12};

/// A result has no pseudocode, and shows what led to it. The opening shows what comes next.
std::vector<std::string> pseudocodeAt(const trace::Trace& trace, StepIndex step) {
  const trace::StepRange pass = trace.passOf(std::min(std::max(step, 1U), trace.lastStep())).steps;
  const trace::Chapter* chapter = &trace.chapterOf(std::max(step, pass.first));
  while (chapter->kind.pseudocode.empty() && chapter->steps.first > pass.first)
    --chapter;
  if (chapter->kind.pseudocode.empty())
    return {"the pass has nothing to do here"};
  return chapter->kind.pseudocode;
}

} // namespace

PseudocodeView::PseudocodeView(Playhead& playhead) : RowView(playhead, 20) {
  connect(&playhead, &Playhead::moved, this, &PseudocodeView::follow);
}

void PseudocodeView::follow() {
  std::vector<std::string> lines;
  if (!playhead_.isEmpty()) {
    lines = pseudocodeAt(playhead_.trace(), playhead_.step());
    current_ = playhead_.trace().kindOf(playhead_.step()).line;
  }
  if (std::exchange(lines_, lines) != lines)
    horizontalScrollBar()->setMaximum(0);
  setRowCount(static_cast<int>(lines_.size()));
  reveal(std::max(0, static_cast<int>(current_) - 1));
}

double PseudocodeView::paintRow(QPainter& painter, int row, const QRect& rect) const {
  static const QRegularExpression keyword(
      R"(^\s*(for each|for|while|else if|if|else|otherwise|repeat|until|return)\b)");
  const Theme& theme = playhead_.theme();
  if (row + 1 == static_cast<int>(current_)) {
    painter.fillRect(rect, theme.current.fill);
    painter.fillRect(QRect(rect.topLeft(), QSize(3, rect.height())), theme.current.stroke);
  }
  paintText(painter, QRectF(rect.left(), rect.top(), 24, rect.height()), QString::number(row + 1),
            face, mixed(theme.paper, theme.mutedInk, 0.7), Qt::AlignRight);
  const QString line = displayed(lines_[row]);
  const QString lead = keyword.match(line).captured();
  const QPointF start(rect.left() + 33, QRectF(rect).center().y());
  paintText(painter, start, lead, face, theme.keyword);
  paintText(painter, start + QPointF(widthOf(lead, face), 0), line.mid(lead.size()), face,
            theme.ink);
  return start.x() + widthOf(line, face) + 4;
}

} // namespace passlab::views
