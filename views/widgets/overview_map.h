// A small picture of a whole diagram in a corner of its view, with the part on screen framed.
#pragma once

#include "views/diagram/scene.h"
#include "views/paint/theme.h"

#include <QPainter>
#include <QPixmap>

namespace passlab::views {

class OverviewMap {
public:
  /// Where it lies in a view of that size. Null if most of the diagram is on screen anyway.
  static QRectF placeFor(const QRectF& bounds, const QRectF& visible, QSizeF view);
  /// From the diagram to the view. A very long or wide diagram is squeezed.
  static QTransform transformFor(const QRectF& bounds, const QRectF& place);

  void paint(QPainter& painter, const Scene& scene, const Theme& theme, const QRectF& visible,
             QSizeF view);

private:
  /// The boxes and loops, which stay the same for a whole layout.
  QPixmap picture_;
  std::shared_ptr<const layout::Geometry> pictured_;
  const Theme* theme_ = nullptr;
};

} // namespace passlab::views
