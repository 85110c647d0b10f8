#include "views/widgets/explanation_view.h"

#include "engine/trace/wording.h"
#include "views/paint/sentence.h"
#include "views/widgets/look.h"

#include <QMouseEvent>

namespace passlab::views {
namespace {

constexpr int margin = 16;

} // namespace

ExplanationView::ExplanationView(Playhead& playhead) : playhead_(playhead) {
  setMouseTracking(true);
  setAccessibleName("Explanation");
  connect(&playhead, &Playhead::changed, this, &ExplanationView::rebuild);
  rebuild();
}

void ExplanationView::rebuild() {
  // Fixed, so that a long sentence gets smaller type instead of pushing the diagrams about.
  setFixedHeight(scaled(64));
  sentence_.reset();
  update();
  if (playhead_.isEmpty())
    return;
  const trace::Trace& trace = playhead_.trace();
  sentence_ = sentenceOf(*playhead_.moment(), playhead_.notation(), playhead_.theme(),
                         QSizeF(std::max(200, width() - 2 * margin), height() - 1), scaled(16));
  setAccessibleDescription(
      stringOf(titleOf(trace, playhead_.step()) << ". " << reasonOf(trace, playhead_.step()), trace,
               playhead_.notation()));
}

QPointF ExplanationView::origin() const {
  return {margin, std::max(1.0, std::round((height() + 1 - sentence_->height()) / 2))};
}

EntityId ExplanationView::entityAt(QPointF point) const {
  return sentence_ ? sentence_->entityAt(point - origin()) : EntityId::None;
}

void ExplanationView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), playhead_.theme().paper);
  painter.fillRect(0, 0, width(), 1, playhead_.theme().rule);
  if (!sentence_)
    return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(origin());
  sentence_->paint(painter);
}

void ExplanationView::resizeEvent(QResizeEvent* /*event*/) {
  rebuild();
}

void ExplanationView::mouseMoveEvent(QMouseEvent* event) {
  setCursor(entityAt(event->position()) == EntityId::None ? Qt::ArrowCursor
                                                          : Qt::PointingHandCursor);
}

void ExplanationView::mousePressEvent(QMouseEvent* event) {
  if (const EntityId entity = entityAt(event->position()); entity != EntityId::None)
    playhead_.select(entity);
}

} // namespace passlab::views
