// What layout is given and what it returns: sizes in, positions out, and no text at all.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace passlab::layout {

using Index = std::uint32_t;
constexpr Index none = ~Index{0};

struct Node {
  float width = 0;
  float height = 0;
  /// The innermost loop that holds it.
  Index loop = none;
  /// Its edges leave as one trunk. Each must lead to a node that has no other way in.
  bool fansOut = false;

  auto operator<=>(const Node&) const = default;
};

struct Edge {
  Index from = 0;
  Index to = 0;
  /// Needs room for a few letters where it starts.
  bool labelled = false;

  auto operator<=>(const Edge&) const = default;
};

struct Request {
  /// The first is drawn at the top.
  std::vector<Node> nodes;
  /// A node's edges leave it from left to right in this order. No two are parallel.
  std::vector<Edge> edges;
  /// For each loop, the loop around it. Every loop holds a node.
  std::vector<Index> loopParents;
  /// Slanting lines, as trees are drawn, in place of right angles.
  bool slanting = false;

  /// Every node lies in the loop `none`.
  bool isIn(Index node, Index loop) const;
  auto operator<=>(const Request&) const = default;
};

/// y grows downwards.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  bool operator==(const Rect&) const = default;
};

/// A stretch of one or more edges. Edges to the same node run together once they meet, so a
/// thousand early exits take a thousand wires and not half a million.
struct Wire {
  std::vector<Point> points;
  /// The wire that starts where this one ends; none if it ends at its node.
  Index next = none;

  bool operator==(const Wire&) const = default;
};

struct Geometry {
  double width = 0;
  double height = 0;
  std::vector<Rect> nodes;
  std::vector<Rect> loops;
  /// Edge i starts with wire i.
  std::vector<Wire> wires;

  /// The corners of a whole edge, from its start to its end.
  std::vector<Point> route(Index edge) const;
  bool operator==(const Geometry&) const = default;
};

/// Adds a point to a polyline, leaving out any that is no corner.
void extend(std::vector<Point>& points, Point point);

} // namespace passlab::layout
