#include "views/diagram/scene.h"

#include "views/diagram/box_contents.h"

#include <algorithm>

namespace passlab::views {
namespace {

std::vector<Row> instructionRowsOf(const Scene& scene, std::span<const ShownLine> lines) {
  const Moment& moment = *scene.moment;
  const Notation notation = scene.drawing.sheet->notation;
  std::vector<Row> rows;
  for (const ShownLine& line : lines) {
    const std::size_t first = rows.size();
    for (Runs& runs : instructionRows(line.text, moment.trace(), notation))
      rows.push_back({.runs = std::move(runs),
                      .line = line.id,
                      .role = roleOf(line, moment),
                      .isSelected = line.standsFor(scene.selection.entity())});
    rows[first].edit = line.edit;
    if (const trace::TextId* badge = lookUp(moment.after().badges, line.id))
      rows[first].badge = stringOf(moment.trace()[*badge], moment.trace(), notation);
  }
  return rows;
}

/// A block with more rows than its box holds shows those around the selection or the step.
std::vector<Row> instructionsOf(const Scene& scene, const Box& box) {
  const Moment& moment = *scene.moment;
  const std::vector<ShownLine> lines = linesAt(moment, box.entity, scene.drawing.sheet->notation);
  const auto room =
      static_cast<std::size_t>((box.rect.height() - metrics::cardHeight(0)) / metrics::rowHeight);
  if (lines.size() <= room)
    if (std::vector<Row> rows = instructionRowsOf(scene, lines); rows.size() <= room)
      return rows;

  auto focus = std::ranges::find_if(
      lines, [&](const ShownLine& line) { return line.standsFor(scene.selection.entity()); });
  if (focus == lines.end())
    focus = std::ranges::find_if(
        lines, [&](const ShownLine& line) { return roleOf(line, moment) != Role::Plain; });
  // Page by page, so that the rows stand still while the steps work through them.
  const std::size_t page = (room - 2) / 2;
  const std::size_t place = focus == lines.end() ? 0 : focus - lines.begin();
  for (std::size_t begin = place / page * page;; ++begin) {
    std::vector<Row> rows;
    if (begin > 0)
      rows.push_back({.badge = QString("%1 above").arg(begin)});
    std::size_t end = begin;
    for (; end < lines.size(); ++end) {
      std::vector<Row> more = instructionRowsOf(scene, std::span(lines).subspan(end, 1));
      if (rows.size() + more.size() >= room)
        break;
      std::ranges::move(more, std::back_inserter(rows));
    }
    if (end < lines.size())
      rows.push_back({.badge = QString("%1 below").arg(lines.size() - end)});
    if (end > place)
      return rows;
  }
}

const trace::Node& nodeOf(const Scene& scene, EntityId id) {
  const trace::GraphId graph = *scene.drawing.sheet->subject;
  const trace::Graph* now = lookUp(scene.moment->after().graphs, graph);
  return now && now->nodes.contains(id) ? now->nodes.at(id)
                                        : scene.moment->graphBefore(graph)->nodes.at(id);
}

bool passesNear(const std::vector<layout::Point>& points, QPointF point, double reach) {
  for (std::size_t index = 1; index < points.size(); ++index) {
    const QPointF start(points[index - 1].x, points[index - 1].y);
    const QPointF along = QPointF(points[index].x, points[index].y) - start;
    const double share =
        QPointF::dotProduct(point - start, along) / QPointF::dotProduct(along, along);
    if ((start + std::clamp(share, 0.0, 1.0) * along - point).manhattanLength() <= reach)
      return true;
  }
  return false;
}

} // namespace

Scene sceneOf(Drawing drawing, std::shared_ptr<const Moment> moment, Selection selection) {
  Scene scene{std::move(drawing), std::move(moment), std::move(selection)};
  (scene.isCfg() ? fillCfgScene : fillGraphScene)(scene);
  return scene;
}

double rowIndent(const Scene& scene) {
  return scene.isCfg() ? metrics::rowIndent : metrics::sidePadding;
}

QRectF Scene::bounds() const {
  // A graph has room on its right for a remark, and on its left for an edge to itself.
  const QRectF drawn(0, 0, drawing.geometry->width, drawing.geometry->height);
  if (isCfg())
    return drawn.adjusted(-16, -12, 40, 12);
  return drawing.sheet->hasRemarks ? drawn.adjusted(-24, -12, 76, 24)
                                   : drawn.adjusted(-24, -12, 24, 16);
}

const Box* Scene::boxOf(EntityId entity) const {
  const layout::Index* node = lookUp(drawing.sheet->nodeOf, entity);
  if (!node)
    return nullptr;
  const auto found = std::ranges::find(boxes, drawing.sheet->nodes[*node].entity, &Box::entity);
  return found == boxes.end() ? nullptr : &*found;
}

std::vector<Row> Scene::rowsOf(const Box& box) const {
  if (box.shape != Shape::Card)
    return {};
  if (isCfg())
    return instructionsOf(*this, box);
  std::vector<Row> rows;
  for (Runs& runs : memberRows(nodeOf(*this, box.entity), moment->trace(), drawing.sheet->notation))
    rows.push_back({std::move(runs)});
  return rows;
}

QRectF Scene::rowRect(const Box& box, std::size_t row) const {
  return {box.rect.left(), box.rect.top() + metrics::cardHeight(row) - metrics::rowPadding,
          box.rect.width(), metrics::rowHeight};
}

QRectF Scene::placeOf(EntityId entity) const {
  if (const Box* box = boxOf(entity))
    return box->rect;
  const trace::Trace& trace = moment->trace();
  if (!isCfg()) {
    const auto names = [&](trace::TextId text) {
      return std::ranges::any_of(trace[text].mentions, [&](const trace::Mention& mention) {
        return mention.name.entity == entity;
      });
    };
    for (const Box& box : boxes)
      if (const trace::Node& node = nodeOf(*this, box.entity);
          names(node.label) || std::ranges::any_of(node.members, names))
        return box.rect;
    return {};
  }
  const Box* box = boxOf(moment->blockOf(entity));
  if (!box)
    return {};
  const std::vector<Row> rows = rowsOf(*box);
  const auto row = std::ranges::find(rows, entity, &Row::line);
  return row == rows.end() ? box->rect : rowRect(*box, row - rows.begin());
}

EntityId Scene::entityAt(QPointF point) const {
  const auto box =
      std::ranges::find_if(boxes, [&](const Box& box) { return box.rect.contains(point); });
  if (box == boxes.end())
    return EntityId::None;
  const std::vector<Row> rows = rowsOf(*box);
  for (std::size_t index = 0; index < rows.size(); ++index)
    if (rowRect(*box, index).contains(point)) {
      const EntityId name = nameAt(rows[index].runs, point.x() - box->rect.x() - rowIndent(*this));
      if (name != EntityId::None || rows[index].line != EntityId::None)
        return name != EntityId::None ? name : rows[index].line;
    }
  // A node of an expression is picked as the value that it names.
  const auto named =
      std::ranges::find_if(box->title, [](const Run& run) { return run.entity != EntityId::None; });
  return named == box->title.end() ? box->entity : named->entity;
}

EntityId Scene::loopTitleAt(QPointF point) const {
  for (const LoopArea& loop : loops)
    if (QRectF(loop.rect.topLeft(), QSizeF(100, 22)).contains(point))
      return loop.header;
  return EntityId::None;
}

const Arrow* Scene::arrowNear(QPointF point, double reach) const {
  const std::vector<layout::Wire>& wires = drawing.geometry->wires;
  std::vector<bool> tried(wires.size());
  for (const Arrow& arrow : arrows) {
    if (arrow.connection == layout::none)
      continue;
    const Sheet::Connection& connection = drawing.sheet->connections[arrow.connection];
    for (layout::Index wire : {connection.edge, connection.secondEdge})
      for (; wire != layout::none && !tried[wire]; wire = wires[wire].next) {
        tried[wire] = true;
        if (passesNear(wires[wire].points, point, reach))
          return &arrow;
      }
  }
  return nullptr;
}

std::vector<layout::Point> Scene::routeOf(const Arrow& arrow) const {
  if (arrow.connection == layout::none) {
    // A remark bows out to the right of both its ends, and of what lies between.
    const QRectF from = boxOf(arrow.from)->rect;
    const QRectF to = boxOf(arrow.to)->rect;
    const double spread = arrow.from == arrow.to ? 6 : 0;
    const QRectF both = from | to;
    double aside = both.right();
    for (const Box& box : boxes)
      if (spread == 0 && box.rect.top() < both.bottom() && box.rect.bottom() > both.top() &&
          box.rect.left() < aside + 40)
        aside = std::max(aside, box.rect.right());
    aside += 22;
    const double low = from.center().y() + spread;
    const double high = to.center().y() - spread;
    // Passing behind a neighbour, it would seem to be the neighbour's.
    const auto isHemmedIn = [&](const QRectF& end) {
      const QRectF way(QPointF(end.right() + 1, end.top()), QPointF(aside, end.bottom()));
      return std::ranges::any_of(boxes, [&](const Box& box) { return box.rect.intersects(way); });
    };
    if (from.top() > to.bottom() && (isHemmedIn(from) || isHemmedIn(to))) {
      const double under = from.bottom() + 9;
      const double over = to.top() - 11;
      return {{from.right() - 11, from.bottom()},
              {from.right() - 11, under},
              {aside, under},
              {aside, over},
              {to.right() - 11, over},
              {to.right() - 11, to.top()}};
    }
    if (std::abs(low - high) > 1)
      return {{from.right(), low}, {aside, low}, {aside, high}, {to.right(), high}};
    const double below = std::max(from.bottom(), to.bottom()) + 14;
    return {{from.center().x(), from.bottom()},
            {from.center().x(), below},
            {to.center().x(), below},
            {to.center().x(), to.bottom()}};
  }
  const Sheet::Connection& connection = drawing.sheet->connections[arrow.connection];
  std::vector<layout::Point> points = drawing.geometry->route(connection.edge);
  if (connection.tag != layout::none)
    for (const layout::Point point : drawing.geometry->route(connection.secondEdge))
      layout::extend(points, point);
  return points;
}

} // namespace passlab::views
