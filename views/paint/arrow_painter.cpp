// Edges and links. Those that run together are painted once.
#include "views/paint/scene_painter.h"
#include "views/paint/text_painter.h"

#include <QPainterPath>

namespace passlab::views {
namespace {

using layout::Index;

constexpr double headLength = 9;
constexpr double headWidth = 8;
constexpr double bendRadius = 7;

QPointF toPoint(layout::Point point) {
  return {point.x, point.y};
}

QPointF towards(QPointF from, QPointF to, double distance) {
  const QLineF line(from, to);
  return line.length() == 0 ? from : line.pointAt(distance / line.length());
}

bool isNear(const std::vector<layout::Point>& points, const QRectF& visible) {
  for (std::size_t index = 1; index < points.size(); ++index)
    if (QRectF(toPoint(points[index - 1]), toPoint(points[index]))
            .normalized()
            .adjusted(-8, -8, 8, 8)
            .intersects(visible))
      return true;
  return false;
}

/// Built from the end, so that the dashes of wires that end together fall together.
QPainterPath roundedBackwards(QPolygonF points, double radius) {
  std::reverse(points.begin(), points.end());
  QPainterPath path(points.front());
  for (qsizetype index = 1; index + 1 < points.size(); ++index) {
    const QPointF before = points[index - 1];
    const QPointF corner = points[index];
    const QPointF after = points[index + 1];
    const double bend =
        std::min({radius, QLineF(before, corner).length() / 2, QLineF(corner, after).length() / 2});
    path.lineTo(towards(corner, before, bend));
    path.quadTo(corner, towards(corner, after, bend));
  }
  path.lineTo(points.back());
  return path;
}

struct Stroke {
  QColor colour;
  double width = 1.4;
  bool isDashed = false;
  double radius = bendRadius;
};

void paintLine(QPainter& painter, const std::vector<layout::Point>& route, const Stroke& stroke,
               bool hasHead, const Viewpoint& viewpoint) {
  if (!isNear(route, viewpoint.visible))
    return;
  QPolygonF points;
  std::ranges::transform(route, std::back_inserter(points), toPoint);
  if (viewpoint.zoom < 0.4) {
    // Hairlines are many times faster, and at this size look the same.
    painter.setPen(QPen(stroke.colour, 0));
    painter.drawPolyline(points);
    return;
  }

  points.translate(0.5, 0.5);
  if (hasHead) {
    const QPointF tip = points.back();
    const QPointF base = towards(tip, points[points.size() - 2], headLength);
    const QPointF side = QPointF(base.y() - tip.y(), tip.x() - base.x()) / headLength;
    painter.setPen(Qt::NoPen);
    painter.setBrush(stroke.colour);
    painter.drawPolygon(QPolygonF({tip, base + side * headWidth / 2, base - side * headWidth / 2}));
    points.back() = towards(
        tip, base, std::min(headLength - 2, QLineF(tip, points[points.size() - 2]).length()));
  }
  QPen pen(stroke.colour, stroke.width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
  if (stroke.isDashed)
    pen.setDashPattern({6 / stroke.width, 4 / stroke.width});
  painter.strokePath(roundedBackwards(points, stroke.radius), pen);
}

/// The wires of an edge, as far as the first that has been painted. Says whether it reached the
/// end.
bool takeUnpainted(const layout::Geometry& geometry, Index edge, std::vector<bool>& painted,
                   std::vector<layout::Point>& points) {
  Index wire = edge;
  for (; wire != layout::none && !painted[wire]; wire = geometry.wires[wire].next) {
    painted[wire] = true;
    for (const layout::Point point : geometry.wires[wire].points)
      layout::extend(points, point);
  }
  return wire == layout::none;
}

} // namespace

void paintArrows(QPainter& painter, const Scene& scene, const Theme& theme,
                 const Viewpoint& viewpoint) {
  const layout::Geometry& geometry = *scene.drawing.geometry;
  const QColor plain = viewpoint.zoom < 0.4 ? mixed(theme.paper, theme.edge, 0.6) : theme.edge;
  std::vector<bool> painted(geometry.wires.size());
  std::vector<layout::Point> points;
  for (const Arrow& arrow : scene.arrows) {
    if (arrow.role != Role::Plain)
      continue;
    const Sheet::Connection& connection = scene.drawing.sheet->connections[arrow.connection];
    for (const Index edge : {connection.edge, connection.secondEdge}) {
      points.clear();
      const bool ends = takeUnpainted(geometry, edge, painted, points);
      const bool isLast = connection.tag == layout::none || edge == connection.secondEdge;
      paintLine(painter, points, {plain, 1.4, arrow.isDashed && isLast},
                arrow.hasHead && ends && isLast, viewpoint);
    }
  }

  for (const Arrow& arrow : scene.arrows)
    if (arrow.role != Role::Plain) {
      const bool isRemark = arrow.connection == layout::none;
      paintLine(painter, scene.routeOf(arrow),
                {theme.of(arrow.role).stroke, isRemark ? 1.6 : 2.4, arrow.isDashed,
                 isRemark ? 40 : bendRadius},
                arrow.hasHead, viewpoint);
    }
  if (const Arrow* lit = viewpoint.lit)
    paintLine(painter, scene.routeOf(*lit), {theme.selected.stroke, 3, lit->isDashed}, lit->hasHead,
              viewpoint);
}

void paintCaptions(QPainter& painter, const Scene& scene, const Theme& theme,
                   const Viewpoint& viewpoint) {
  const Sheet& sheet = *scene.drawing.sheet;
  const layout::Geometry& geometry = *scene.drawing.geometry;
  const QRectF near = viewpoint.visible.adjusted(-80, -20, 80, 20);
  for (const Arrow& arrow : scene.arrows) {
    if (arrow.caption.isEmpty())
      continue;
    const QColor& ink = theme.of(arrow.role).ink;
    if (!scene.isCfg()) {
      const std::vector<layout::Point> route = scene.routeOf(arrow);
      const std::size_t half = route.size() / 2;
      const QPointF middle = (toPoint(route[half - 1]) + toPoint(route[half])) / 2;
      const double width = widthOf(arrow.caption, faces::badge);
      const bool isBeside = arrow.connection == layout::none && route[half - 1].x == route[half].x;
      const QRectF rect(middle.x() + (isBeside ? 3 : -width / 2 - 3), middle.y() - 7, width + 6,
                        14);
      paintRounded(painter, rect, 4, theme.paper);
      paintText(painter, rect, arrow.caption, faces::badge, ink, Qt::AlignHCenter);
      continue;
    }

    // Beside the edge's start: on its left, unless the block's previous edge is there.
    const Sheet::Connection& connection = sheet.connections[arrow.connection];
    const bool isTagged = connection.tag != layout::none;
    const std::vector<layout::Point>& wire =
        geometry.wires[isTagged ? connection.secondEdge : connection.edge].points;
    const QPointF start = toPoint(wire.front());
    if (!near.contains(start))
      continue;
    const bool leavesSideways = wire.size() > 1 && wire[1].y == start.y();
    const auto isLeftOfIt = [&](Index other) {
      return other < sheet.connections.size() && sheet.connections[other].from == arrow.from &&
             geometry.wires[sheet.connections[other].edge].points.front().x < start.x();
    };
    const bool onRight =
        isTagged || isLeftOfIt(arrow.connection - 1) || isLeftOfIt(arrow.connection + 1);
    const double width = widthOf(arrow.caption, faces::badge);
    paintText(painter, start + QPointF(onRight ? 6 : -5 - width, leavesSideways ? -9 : 10),
              arrow.caption, faces::badge, ink);
  }
}

} // namespace passlab::views
