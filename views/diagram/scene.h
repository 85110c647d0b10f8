// A diagram at one step: boxes, lines and roles, with no colour chosen yet.
#pragma once

#include "views/diagram/lines.h"
#include "views/diagram/selection.h"
#include "views/diagram/sheet.h"
#include "views/diagram/type.h"

#include <QRectF>

namespace passlab::views {

struct Box {
  EntityId entity = EntityId::None;
  Shape shape = Shape::Card;
  QRectF rect;
  Role role = Role::Plain;
  Runs title;
  QString badge;
  bool hasHiddenNeighbours = false;
};

struct Row {
  Runs runs;
  /// The instruction that it is, or is part of.
  EntityId line = EntityId::None;
  Role role = Role::Plain;
  /// Only the first row of an instruction has its edit and its badge.
  Edit edit = Edit::None;
  QString badge;
  bool isSelected = false;
};

/// An edge of the CFG, or a link of a graph.
struct Arrow {
  /// Into the sheet's connections; none for a remark.
  layout::Index connection = layout::none;
  EntityId from = EntityId::None;
  EntityId to = EntityId::None;
  /// One for each of the parallel edges that it stands for.
  std::vector<trace::TextId> labels;
  /// What is written beside it.
  QString caption;
  Role role = Role::Plain;
  bool isDashed = false;
  bool hasHead = true;
};

struct LoopArea {
  EntityId header = EntityId::None;
  QRectF rect;
  int depth = 0;
};

/// A laid-out sheet.
struct Drawing {
  std::shared_ptr<const Sheet> sheet;
  std::shared_ptr<const layout::Geometry> geometry;
};

struct Scene {
  Drawing drawing;
  std::shared_ptr<const Moment> moment;
  Selection selection;
  /// Outer loops first.
  std::vector<LoopArea> loops;
  std::vector<Arrow> arrows;
  std::vector<Box> boxes;

  bool isCfg() const { return !drawing.sheet->subject; }
  /// With a margin. It is the same at every step of the sheet.
  QRectF bounds() const;
  /// Its own, or the fold that holds it; or null.
  const Box* boxOf(EntityId entity) const;
  /// Made when asked for, since few of a large function's rows are ever on screen.
  std::vector<Row> rowsOf(const Box& box) const;
  QRectF rowRect(const Box& box, std::size_t row) const;
  /// Where the entity is shown: its box, its line, or a box that names it. Null if nowhere.
  QRectF placeOf(EntityId entity) const;
  /// The name, line or box at a point.
  EntityId entityAt(QPointF point) const;
  /// The header of the loop whose title is at a point, or None.
  EntityId loopTitleAt(QPointF point) const;
  /// An arrow that passes within `reach` of a point, or null.
  const Arrow* arrowNear(QPointF point, double reach) const;
  /// The corners of an arrow, through its tag if it has one.
  std::vector<layout::Point> routeOf(const Arrow& arrow) const;
};

/// The drawing's sheet must serve the moment.
Scene sceneOf(Drawing drawing, std::shared_ptr<const Moment> moment, Selection selection = {});

// What `sceneOf` consists of.
void fillCfgScene(Scene& scene);
void fillGraphScene(Scene& scene);

inline QRectF toRect(const layout::Rect& rect) {
  return {rect.x, rect.y, rect.width, rect.height};
}

/// Where a box's rows start, from its left.
double rowIndent(const Scene& scene);

} // namespace passlab::views
