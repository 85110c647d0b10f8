#include "views/widgets/state_view.h"

#include "views/widgets/look.h"

#include <QMouseEvent>
#include <QScrollBar>

namespace passlab::views {

StateView::StateView(Playhead& playhead) : playhead_(playhead) {
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::ClickFocus);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  verticalScrollBar()->setSingleStep(24);
  connect(&playhead, &Playhead::changed, this, &StateView::rebuild);
}

void StateView::rebuild() {
  // The bar's room is always kept, so that nothing reflows when it appears.
  const double room = (width() - verticalScrollBar()->sizeHint().width()) / typeScale();
  card_ = playhead_.isEmpty() ? StateCard()
                              : stateCardOf(*playhead_.moment(), playhead_.selection(),
                                            playhead_.notation(), playhead_.theme(), room);
  QScrollBar& bar = *verticalScrollBar();
  const int height = qRound(viewport()->height() / typeScale());
  bar.setPageStep(height);
  bar.setRange(0, static_cast<int>(card_.height) - height);
  const EntityId selected = playhead_.selection().entity();
  if (std::exchange(selected_, selected) != selected)
    bar.setValue(0);
  else if (const QRect changed = card_.changed.toRect(); !changed.isNull())
    bar.setValue(std::min(std::max(bar.value(), changed.bottom() + 6 - height), changed.top() - 6));
  viewport()->update();
}

void StateView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), playhead_.theme().paper);
  if (card_.flows.empty()) {
    painter.setFont(fontOf({false, scaled(faces::prose.pixels)}));
    painter.setPen(playhead_.theme().mutedInk);
    painter.drawText(
        viewport()->rect().adjusted(24, 4, -24, -4), Qt::AlignCenter | Qt::TextWordWrap,
        "This step keeps no table.\nClick a block or a value to see what is known of it.");
  }
  painter.scale(typeScale(), typeScale());
  painter.translate(0, -verticalScrollBar()->value());
  painter.setClipRect(
      QRectF(QPointF(0, verticalScrollBar()->value()), QSizeF(viewport()->size()) / typeScale()));
  card_.paint(painter, playhead_.theme());
}

void StateView::resizeEvent(QResizeEvent* /*event*/) {
  rebuild();
}

void StateView::mousePressEvent(QMouseEvent* event) {
  const EntityId entity =
      card_.entityAt(event->position() / typeScale() + QPointF(0, verticalScrollBar()->value()));
  if (entity != EntityId::None)
    playhead_.select(entity);
}

} // namespace passlab::views
