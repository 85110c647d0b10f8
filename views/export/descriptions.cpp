// The formats that other programs read.
#include "views/export/export.h"
#include "views/layout/dot_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace passlab::views {
namespace {

/// The boxes that stand for something. A switch's tags are part of its edges.
std::vector<const Box*> nodesOf(const Scene& scene) {
  std::vector<const Box*> nodes;
  for (const Box& box : scene.boxes)
    if (box.shape != Shape::Tag)
      nodes.push_back(&box);
  return nodes;
}

/// Distinct names, though two nodes of an expression may have the same label.
std::unordered_map<EntityId, QString> namesOf(const Scene& scene) {
  const trace::Trace& trace = scene.moment->trace();
  std::unordered_map<EntityId, QString> names;
  std::map<QString, int> uses;
  for (const Box* box : nodesOf(scene)) {
    QString name = displayed(trace[box->entity].llvmLabel);
    name = name.isEmpty() ? joined(box->title) : name;
    const int use = ++uses[name];
    names[box->entity] = use == 1 ? name : name + "#" + QString::number(use);
  }
  return names;
}

/// One for each of the parallel edges that the arrow stands for.
QStringList labelsOf(const Arrow& arrow, const Scene& scene) {
  QStringList labels;
  for (const trace::TextId label : arrow.labels)
    labels << displayed(scene.moment->trace()[label].words);
  return labels.empty() ? QStringList{arrow.caption} : labels;
}

} // namespace

QByteArray renderJson(const Page& page) {
  const Scene& scene = *page.scene;
  const auto names = namesOf(scene);
  const QPointF origin = scene.bounds().topLeft();
  QJsonArray nodes;
  for (const Box* box : nodesOf(scene)) {
    if (box->role == Role::Removed)
      continue;
    QJsonArray lines;
    for (const Row& row : scene.rowsOf(*box))
      if (row.role != Role::Removed)
        lines << joined(row.runs);
    nodes << QJsonObject{{"name", names.at(box->entity)},
                         {"x", box->rect.x() - origin.x()},
                         {"y", box->rect.y() - origin.y()},
                         {"width", box->rect.width()},
                         {"height", box->rect.height()},
                         {"title", joined(box->title)},
                         {"note", box->badge},
                         {"lines", lines}};
  }
  // Each edge is written whole, so thousands that run together take quadratic room.
  constexpr qsizetype mostCorners = 1'000'000;
  qsizetype corners = 0;
  QJsonArray edges;
  for (const Arrow& arrow : scene.arrows) {
    if (arrow.role == Role::Removed)
      continue;
    QJsonArray points;
    for (const layout::Point point : scene.routeOf(arrow))
      points << QJsonArray{point.x - origin.x(), point.y - origin.y()};
    corners += points.size();
    if (corners > mostCorners)
      throw ExportError("its edges have more than a million corners; use --fold, or SVG");
    for (const QString& label : labelsOf(arrow, scene))
      edges << QJsonObject{{"from", names.at(arrow.from)},
                           {"to", names.at(arrow.to)},
                           {"label", label},
                           {"back", scene.isCfg() && arrow.isDashed},
                           {"points", points}};
  }
  const QJsonObject document{{"format", 1}, {"nodes", nodes}, {"edges", edges}};
  return QJsonDocument(document).toJson(QJsonDocument::Compact) + "\n";
}

QByteArray renderDot(const Page& page) {
  const Scene& scene = *page.scene;
  const Theme& theme = *page.theme;
  const auto colour = [](const QColor& value) { return value.name().toStdString(); };
  layout::DotGraph graph{displayed(scene.moment->trace().function).toStdString(),
                         colour(theme.paper), colour(theme.ink)};
  std::unordered_map<EntityId, layout::Index> places;
  for (const Box* box : nodesOf(scene)) {
    if (box->role == Role::Removed)
      continue;
    const auto withBadge = [](const Runs& runs, const QString& badge) {
      return (joined(runs) + (badge.isEmpty() ? "" : "  [" + badge + "]")).toStdString();
    };
    const Tone& tone = theme.of(box->role);
    layout::DotGraph::Node node{
        withBadge(box->title, box->badge), {}, colour(tone.fill), colour(tone.stroke)};
    for (const Row& row : scene.rowsOf(*box))
      if (row.role != Role::Removed)
        node.lines.push_back(withBadge(row.runs, row.badge));
    places[box->entity] = graph.nodes.size();
    graph.nodes.push_back(std::move(node));
  }
  for (const Arrow& arrow : scene.arrows)
    if (arrow.role != Role::Removed && places.contains(arrow.from) && places.contains(arrow.to))
      for (const QString& label : labelsOf(arrow, scene))
        graph.edges.push_back(
            {places.at(arrow.from), places.at(arrow.to), label.toStdString(),
             colour(arrow.role == Role::Plain ? theme.edge : theme.of(arrow.role).stroke),
             arrow.isDashed, arrow.hasHead});
  return QByteArray::fromStdString(layout::dotText(graph));
}

} // namespace passlab::views
