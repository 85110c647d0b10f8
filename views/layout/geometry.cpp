#include "views/layout/geometry.h"

#include <cmath>

namespace passlab::layout {

bool Request::isIn(Index node, Index loop) const {
  Index around = nodes[node].loop;
  while (around != loop && around != none)
    around = loopParents[around];
  return around == loop;
}

std::vector<Point> Geometry::route(Index edge) const {
  std::vector<Point> points;
  for (Index wire = edge; wire != none; wire = wires[wire].next)
    for (const Point point : wires[wire].points)
      extend(points, point);
  return points;
}

void extend(std::vector<Point>& points, Point point) {
  const auto same = [](double a, double b) { return std::abs(a - b) < 0.01; };
  const std::size_t count = points.size();
  if (count > 0 && same(points.back().x, point.x) && same(points.back().y, point.y))
    return;
  if (count > 1 && same(points[count - 2].x, point.x) && same(points.back().x, point.x))
    points.pop_back();
  points.push_back(point);
}

} // namespace passlab::layout
