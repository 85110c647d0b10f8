#include "views/export/framed_diagram.h"

#include "views/paint/flow.h"
#include "views/paint/scene_painter.h"
#include "views/paint/text_painter.h"

#include <cmath>

namespace passlab::views {
namespace {

constexpr double largestScale = 1.7;
/// Below these a whole diagram is no use. A CFG may be smaller, since its slide then repeats the
/// step's lines in large type.
constexpr double leastGraphScale = 0.62;
constexpr double leastCfgScale = 0.55;
constexpr double nearScale = 1.15;
constexpr QSizeF largestMap(110, 130);

double fitting(QSizeF size, QSizeF room) {
  return std::min({largestScale, room.width() / size.width(), room.height() / size.height()});
}

/// The step's subjects, as many as fit in `size`.
QRectF targetOf(const Scene& scene, QSizeF size) {
  QRectF target;
  const auto include = [&](const QRectF& place) {
    const QRectF both = target | place;
    if (target.isNull() || (both.width() <= size.width() && both.height() <= size.height()))
      target = both;
  };
  constexpr std::size_t mostSubjects = 6;
  for (const EntityId subject : scene.moment->subjects() | std::views::take(mostSubjects)) {
    include(scene.placeOf(subject));
    if (const Box* box = scene.isCfg() ? scene.boxOf(scene.moment->blockOf(subject)) : nullptr)
      include(box->rect);
  }
  if (!target.isNull())
    return target;
  const auto marked =
      std::ranges::find_if(scene.boxes, [](const Box& box) { return box.role != Role::Plain; });
  return marked == scene.boxes.end() ? scene.boxes.front().rect : marked->rect;
}

struct Stretch {
  double start;
  double length;
};

/// Where a window of `length` starts on one axis. It has a few fixed stops, so that it rests while
/// the steps work through what it shows.
double stopFor(Stretch whole, double length, Stretch target) {
  const double slack = whole.length - length;
  if (slack <= 0)
    return whole.start + slack / 2;
  const double stride = slack / std::ceil(slack / (length / 2));
  const double centred = target.start + (target.length - length) / 2 - whole.start;
  const double stop = whole.start + stride * std::round(std::clamp(centred, 0.0, slack) / stride);
  return std::min(std::max(stop, target.start + target.length + 4 - length), target.start - 4);
}

void paintPart(QPainter& painter, QPointF corner, double scale, const QRectF& part,
               const std::function<void()>& paint) {
  painter.save();
  painter.translate(corner);
  painter.scale(scale, scale);
  painter.translate(-part.topLeft());
  paint();
  painter.restore();
}

/// In the first corner of the frame that leaves `clear` clear; or not at all.
void paintMap(QPainter& painter, const QRectF& frame, const QRectF& clear, const Scene& scene,
              const QRectF& shown, const Theme& theme) {
  const QRectF bounds = scene.bounds();
  const double scale = fitting(bounds.size(), largestMap);
  const QSizeF size = bounds.size() * scale + QSizeF(8, 8);
  const QRectF corners = frame.adjusted(4, 4, -size.width() - 4, -size.height() - 4);
  for (const QPointF corner :
       {corners.bottomRight(), corners.topRight(), corners.bottomLeft(), corners.topLeft()}) {
    if (clear.intersects({corner, size}))
      continue;
    paintRounded(painter, {corner, size}, 3, theme.paper, QPen(theme.plain.stroke, 1));
    paintPart(painter, corner + QPointF(4, 4), scale, bounds, [&] {
      for (const LoopArea& loop : scene.loops)
        painter.fillRect(loop.rect, mixed(theme.loop.fill, theme.loop.stroke, 0.4));
      for (const Box& box : scene.boxes)
        painter.fillRect(box.rect, theme.of(box.role).stroke);
      paintRounded(painter, shown & bounds, 2 / scale, {}, QPen(theme.ink, 1.5 / scale));
    });
    return;
  }
}

double nearScaleOf(const Scene& scene, double width) {
  // Slightly smaller type is worth it, if the frame then need not move sideways.
  if (const double across = width / scene.bounds().width(); across >= 0.9)
    return std::min(across, largestScale);
  const double widest =
      std::ranges::max(scene.drawing.sheet->request.nodes, {}, &layout::Node::width).width;
  return std::min(scene.isCfg() ? nearScale : 1, width / (widest + 16));
}

void paintNear(QPainter& painter, const QRectF& frame, const Scene& scene, const Theme& theme) {
  const QRectF bounds = scene.bounds();
  const double scale = nearScaleOf(scene, frame.width());
  const QSizeF size = frame.size() / scale;
  const QRectF target = targetOf(scene, size - QSizeF(8, 8));
  const QRectF shown(
      QPointF(stopFor({bounds.x(), bounds.width()}, size.width(), {target.x(), target.width()}),
              stopFor({bounds.y(), bounds.height()}, size.height(), {target.y(), target.height()})),
      size);

  painter.save();
  painter.setClipRect(frame);
  paintPart(painter, frame.topLeft(), scale, shown,
            [&] { paintScene(painter, scene, theme, {shown}); });
  painter.restore();
  paintRounded(painter, frame, 2, {}, QPen(theme.rule, 1));
  if (scene.isCfg())
    paintMap(
        painter, frame,
        {frame.topLeft() + (target.topLeft() - shown.topLeft()) * scale, target.size() * scale},
        scene, shown, theme);
}

} // namespace

bool isShownWhole(const Scene& scene, QSizeF room, Framing framing) {
  const double least = framing == Framing::Near ? nearScale
                       : scene.isCfg()          ? leastCfgScale
                                                : leastGraphScale;
  return framing == Framing::Whole || fitting(scene.bounds().size(), room) >= least;
}

double widthFor(const Scene& scene, QSizeF room, Framing framing) {
  // Folds open and close within a chapter.
  if (!scene.drawing.sheet->isWhole)
    return room.width();
  const QSizeF size = scene.bounds().size();
  return isShownWhole(scene, room, framing) ? size.width() * fitting(size, room)
                                            : std::min(room.width(), size.width() * nearScale);
}

bool isHardToRead(const Scene& scene, QSizeF room, Framing framing) {
  return isShownWhole(scene, room, framing) && fitting(scene.bounds().size(), room) < 0.85;
}

void paintFramed(QPainter& painter, const QRectF& room, const Scene& scene, Framing framing,
                 const Theme& theme) {
  if (scene.boxes.empty()) {
    Flow note(room.topLeft(), room.width(), 26);
    note.addWords(emptyNote(scene), {false, 18}, theme.mutedInk);
    note.paint(painter);
  } else if (isShownWhole(scene, room.size(), framing)) {
    const QRectF bounds = scene.bounds();
    const double scale = fitting(bounds.size(), room.size());
    const QPointF corner = room.center() - QPointF(bounds.width(), bounds.height()) * scale / 2;
    paintPart(painter, corner, scale, bounds, [&] { paintScene(painter, scene, theme, {bounds}); });
  } else {
    paintNear(painter, room, scene, theme);
  }
}

} // namespace passlab::views
