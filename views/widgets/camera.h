// Which part of a diagram is on screen.
#pragma once

#include <QRectF>
#include <QTransform>

namespace passlab::views {

struct Camera {
  static constexpr double leastZoom = 0.002;
  static constexpr double mostZoom = 4;

  /// The point of the diagram at the view's top left corner.
  QPointF origin;
  double zoom = 1;

  QPointF toDiagram(QPointF onScreen) const { return origin + onScreen / zoom; }
  QRectF visible(QSizeF view) const { return {origin, view / zoom}; }
  /// Shifted by whole pixels, which keeps lines sharp.
  QTransform transform() const;

  /// With the point at `fixed` on screen staying there.
  Camera zoomedTo(double wanted, QPointF fixed) const;
  /// Moved as little as brings `place` into view, with some room around it.
  Camera showing(const QRectF& place, QSizeF view) const;
  /// With no more blank space on show than there has to be, and a small diagram in the middle.
  Camera keptWithin(const QRectF& bounds, QSizeF view) const;

  bool operator==(const Camera&) const = default;
};

/// The zoom at which all of `bounds` fits.
double fittingZoom(const QRectF& bounds, QSizeF view);

} // namespace passlab::views
