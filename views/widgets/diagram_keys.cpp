// A diagram by keyboard: ↑ and ↓ select its boxes, with Shift their lines, and Alt pans.
#include "views/widgets/diagram_view.h"

#include <QKeyEvent>

namespace passlab::views {
namespace {

/// From top to bottom, and from left to right.
std::vector<EntityId> stopsOf(const Scene& scene, bool withLines) {
  std::vector<const Box*> boxes;
  for (const Box& box : scene.boxes)
    if (box.shape != Shape::Tag && box.entity != EntityId::None)
      boxes.push_back(&box);
  std::ranges::sort(boxes, {},
                    [](const Box* box) { return std::pair(box->rect.top(), box->rect.left()); });

  const Box* held = scene.boxOf(scene.moment->blockOf(scene.selection.entity()));
  std::vector<EntityId> stops;
  for (const Box* box : boxes) {
    stops.push_back(box->entity);
    if (withLines && box == held)
      for (const Row& row : scene.rowsOf(*box))
        if (row.line != EntityId::None && row.line != stops.back())
          stops.push_back(row.line);
  }
  return stops;
}

EntityId neighbourOf(const Scene& scene, int direction, bool withLines) {
  const std::vector<EntityId> stops = stopsOf(scene, withLines);
  if (stops.empty())
    return EntityId::None;
  auto here = std::ranges::find(stops, scene.selection.entity());
  if (const Box* box = scene.boxOf(scene.moment->blockOf(scene.selection.entity()));
      here == stops.end() && box)
    here = std::ranges::find(stops, box->entity);
  if (here == stops.end())
    return direction > 0 ? stops.front() : stops.back();
  return stops[std::clamp<std::ptrdiff_t>(here - stops.begin() + direction, 0, stops.size() - 1)];
}

/// For a screen reader: "for.cond: if i < n. Leads to for.body, for.end."
QString describe(const Scene& scene, EntityId entity, Notation notation) {
  const auto label = [&](EntityId id) {
    return displayed(scene.moment->trace()[id].label(notation));
  };
  const Box* box = scene.boxOf(entity);
  if (!box || box->entity != entity)
    return label(entity);
  QStringList rows;
  for (const Row& row : scene.rowsOf(*box))
    rows << joined(row.runs);
  QStringList targets;
  for (const Arrow& arrow : scene.arrows)
    if (arrow.from == entity)
      targets << label(arrow.to);
  return joined(box->title) + (rows.empty() ? "" : ": " + rows.join("; ")) +
         (targets.empty() ? "." : ". Leads to " + targets.join(", ") + ".");
}

} // namespace

void DiagramView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPoint way((key == Qt::Key_Right ? 1 : 0) - (key == Qt::Key_Left ? 1 : 0),
                   (key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0));
  if (way.isNull() || !scene_ || scene_->moment != playhead_.moment()) {
    QWidget::keyPressEvent(event);
  } else if (event->modifiers() & Qt::AltModifier) {
    constexpr double stride = 80;
    jumpTo({camera_.origin + QPointF(way) * stride / camera_.zoom, camera_.zoom});
  } else if (way.y() != 0) {
    const EntityId next = neighbourOf(*scene_, way.y(), event->modifiers() & Qt::ShiftModifier);
    setAccessibleDescription(describe(*scene_, next, playhead_.notation()));
    playhead_.select(next);
  }
}

} // namespace passlab::views
