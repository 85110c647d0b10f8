// What the painter draws for a page, kept as plain shapes and words. SVG, TikZ and the web page
// are written from it, so none of them knows how a diagram looks.
#pragma once

#include "views/export/page.h"

#include <QPainterPath>

#include <variant>

namespace passlab::views {

struct Figure {
  QPainterPath path;
  /// Set if the path is a rectangle: the radius of its corners.
  std::optional<double> radius;
  /// Either colour is invalid if there is none.
  QColor fill;
  QColor stroke;
  double strokeWidth = 0;
  /// The lengths of dashes and gaps in turn; empty for a solid line.
  QList<double> dashes;
};

struct Label {
  /// On the baseline.
  QPointF start;
  double width = 0;
  QString text;
  Face face;
  QColor ink;
};

using Mark = std::variant<Figure, Label>;

/// Marks that reach the page through one change of scale and place.
struct Layer {
  QTransform transform;
  /// On the page; null if nothing is cut off.
  QRectF clip;
  std::vector<Mark> marks;
};

/// In the order of painting, and without the paper.
std::shared_ptr<const std::vector<Layer>> layersOf(const Page& page);

/// With its area shrunk to what is drawn.
Page cropped(Page page);

/// To a hundredth, and without trailing zeros.
QByteArray decimal(double number);

/// How a language writes a path. Each `%` stands for the next point.
struct PathSyntax {
  const char* move;
  const char* line;
  const char* curve;
  /// Between a point's x and y.
  const char* comma;
};

QByteArray pathText(const QPainterPath& path, const PathSyntax& syntax);

} // namespace passlab::views
