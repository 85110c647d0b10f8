#include "views/widgets/overview_map.h"

#include "views/paint/text_painter.h"

namespace passlab::views {
namespace {

constexpr double margin = 10;
constexpr double padding = 4;
constexpr QSizeF largest(150, 130);
constexpr QSizeF smallest(44, 44);

QRectF atLeast(const QRectF& rect, double side) {
  QRectF grown({}, rect.size().expandedTo({side, side}));
  grown.moveCenter(rect.center());
  return grown;
}

} // namespace

QRectF OverviewMap::placeFor(const QRectF& bounds, const QRectF& visible, QSizeF view) {
  if ((bounds.width() < 2 * visible.width() && bounds.height() < 2 * visible.height()) ||
      view.height() < 2.5 * largest.height())
    return {};
  const QSize size =
      bounds.size().scaled(largest, Qt::KeepAspectRatio).expandedTo(smallest).toSize();
  return {QPointF(view.width() - size.width() - margin, view.height() - size.height() - margin),
          size};
}

QTransform OverviewMap::transformFor(const QRectF& bounds, const QRectF& place) {
  const QRectF inner = place.adjusted(padding, padding, -padding, -padding);
  return QTransform::fromTranslate(inner.x(), inner.y())
      .scale(inner.width() / bounds.width(), inner.height() / bounds.height())
      .translate(-bounds.x(), -bounds.y());
}

void OverviewMap::paint(QPainter& painter, const Scene& scene, const Theme& theme,
                        const QRectF& visible, QSizeF view) {
  const QRectF place = placeFor(scene.bounds(), visible, view);
  if (place.isNull())
    return;
  const QTransform toView = transformFor(scene.bounds(), place);
  if (pictured_ != scene.drawing.geometry || theme_ != &theme) {
    pictured_ = scene.drawing.geometry;
    theme_ = &theme;
    const double density = painter.device()->devicePixelRatioF();
    picture_ = QPixmap((place.size() * density).toSize());
    picture_.setDevicePixelRatio(density);
    picture_.fill(Qt::transparent);
    QPainter small(&picture_);
    small.setRenderHint(QPainter::Antialiasing);
    small.translate(-place.topLeft());
    for (const layout::Rect& node : pictured_->nodes)
      small.fillRect(atLeast(toView.mapRect(toRect(node)), 1), theme.plain.stroke);
  }

  painter.setRenderHint(QPainter::Antialiasing);
  paintRounded(painter, place, 5, theme.chrome, QPen(theme.rule, 1));
  painter.drawPixmap(place.topLeft(), picture_);
  for (const Box& box : scene.boxes)
    if (box.role != Role::Plain)
      painter.fillRect(atLeast(toView.mapRect(box.rect), 3), theme.of(box.role).stroke);
  paintRounded(painter, atLeast(toView.mapRect(visible & scene.bounds()), 7), 1, {},
               QPen(theme.ink, 1));
}

} // namespace passlab::views
