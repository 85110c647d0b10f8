#include "views/widgets/camera.h"

#include <algorithm>
#include <cmath>

namespace passlab::views {
namespace {

/// Along one axis: where the view starts so as to hold the stretch from `low` to `high`.
double holding(double start, double length, double low, double high) {
  if (start <= low && high <= start + length)
    return start;
  const double room = std::clamp((length - (high - low)) / 2, 0.0, length / 5);
  if (high < start - length || low > start + 2 * length)
    return std::min(low, (low + high - length) / 2);
  return low < start ? low - room : std::min(low, high + room - length);
}

double within(double start, double length, double low, double high) {
  return high - low <= length ? (low + high - length) / 2 : std::clamp(start, low, high - length);
}

} // namespace

QTransform Camera::transform() const {
  return {zoom, 0, 0, zoom, -std::round(origin.x() * zoom), -std::round(origin.y() * zoom)};
}

Camera Camera::zoomedTo(double wanted, QPointF fixed) const {
  const double next = std::clamp(wanted, leastZoom, mostZoom);
  return {toDiagram(fixed) - fixed / next, next};
}

Camera Camera::showing(const QRectF& place, QSizeF view) const {
  const QSizeF size = view / zoom;
  return {{holding(origin.x(), size.width(), place.left(), place.right()),
           holding(origin.y(), size.height(), place.top(), place.bottom())},
          zoom};
}

Camera Camera::keptWithin(const QRectF& bounds, QSizeF view) const {
  const QSizeF size = view / zoom;
  return {{within(origin.x(), size.width(), bounds.left(), bounds.right()),
           within(origin.y(), size.height(), bounds.top(), bounds.bottom())},
          zoom};
}

double fittingZoom(const QRectF& bounds, QSizeF view) {
  return std::min(view.width() / bounds.width(), view.height() / bounds.height());
}

} // namespace passlab::views
