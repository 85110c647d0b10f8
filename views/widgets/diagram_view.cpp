#include "views/widgets/diagram_view.h"

#include "views/paint/scene_painter.h"
#include "views/paint/text_painter.h"
#include "views/widgets/look.h"

#include <QApplication>
#include <QMouseEvent>

namespace passlab::views {
namespace {

constexpr double leastReadableZoom = 0.72;
constexpr int glideMilliseconds = 180;

/// The scene part of the way from an earlier layout.
Scene between(const Scene& from, Scene to, double progress) {
  std::unordered_map<EntityId, QRectF> starts;
  for (const Box& box : from.boxes)
    starts[box.entity] = box.rect;
  std::erase_if(to.boxes, [](const Box& box) { return box.shape == Shape::Tag; });
  for (Box& box : to.boxes)
    if (const QRectF* start = lookUp(starts, box.entity))
      box.rect.translate((1 - progress) * QPointF(start->center().x() - box.rect.center().x(),
                                                  start->top() - box.rect.top()));
  return to;
}

bool showSameThing(const Scene& a, const Scene& b) {
  return a.drawing.sheet->subject == b.drawing.sheet->subject && !a.boxes.empty() &&
         a.moment->trace().function == b.moment->trace().function;
}

} // namespace

DiagramView::DiagramView(Playhead& playhead) : playhead_(playhead) {
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(160, 90);
  glide_.setStartValue(0.0);
  glide_.setEndValue(1.0);
  glide_.setDuration(glideMilliseconds);
  glide_.setEasingCurve(QEasingCurve::OutCubic);
  connect(&glide_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
  connect(&glide_, &QVariantAnimation::finished, this, [this] { glideScene_ = nullptr; });
  connect(&playhead, &Playhead::changed, this, [this] {
    if (std::exchange(scale_, typeScale()) == typeScale())
      return;
    zooming_ = Zooming::Readable;
    resizeEvent(nullptr);
  });
}

void DiagramView::setScene(std::shared_ptr<const Scene> scene, const QString& note) {
  // While a layout is awaited, there is seldom anything new to paint.
  const bool hasNewTheme = std::exchange(theme_, &playhead_.theme()) != &playhead_.theme();
  if (std::exchange(note_, note) != note || scene != scene_ || hasNewTheme)
    update();
  if (scene == scene_)
    return;
  lit_ = nullptr;
  std::shared_ptr<const Scene> previous = std::exchange(scene_, std::move(scene));
  if (!scene_)
    return;
  if (!previous || !showSameThing(*previous, *scene_)) {
    zooming_ = previous && previous->boxes.empty() ? zooming_ : Zooming::Readable;
    jumpTo(following(framing(nullptr)));
  } else if (previous->drawing.geometry != scene_->drawing.geometry) {
    // Folding by hand leaves the view where the user is looking.
    Camera camera = framing(previous.get());
    if (previous->moment != scene_->moment)
      camera = following(camera);
    else if (previous->selection.entity() != scene_->selection.entity())
      camera = showingSelection(camera);
    glideTo(camera, std::move(previous));
  } else if (previous->moment != scene_->moment) {
    glideTo(following(camera_), nullptr);
  } else if (previous->selection.entity() != scene_->selection.entity() && !pressedAt_) {
    glideTo(showingSelection(camera_), nullptr);
  }
}

/// The diagram may scroll up far enough for its last corner to come out from under the map.
Camera DiagramView::confined(Camera camera) const {
  const QRectF map = mapPlace(camera);
  const double covered = map.isNull() ? 0 : (height() - map.top()) / camera.zoom;
  return camera.keptWithin(scene_->bounds().adjusted(0, 0, 0, covered), size());
}

/// With the place in view, unless it is null, and clear of the map.
Camera DiagramView::showing(Camera camera, const QRectF& place) const {
  if (place.isNull())
    return confined(camera);
  camera = confined(camera.showing(place, size()));
  const QRectF map = mapPlace(camera);
  return map.intersects(camera.transform().mapRect(place))
             ? confined(camera.showing(place, QSizeF(width(), map.top())))
             : camera;
}

Camera DiagramView::showingSelection(Camera camera) const {
  return showing(camera, scene_->placeOf(scene_->selection.entity()));
}

/// For a new layout. The selected block, or else the one in the middle, stays where it was.
Camera DiagramView::framing(const Scene* previous) const {
  Camera camera = camera_;
  const double whole = std::min(scale_, fittingZoom(scene_->bounds(), size()));
  if (zooming_ != Zooming::Fixed)
    camera.zoom = std::max(whole, zooming_ == Zooming::Whole ? Camera::leastZoom
                                                             : leastReadableZoom * scale_);
  if (scene_->boxes.empty())
    return camera;

  const Box* anchor = &scene_->boxes.front();
  QPointF onScreen(width() / 2.0, 0);
  if (previous) {
    const QPointF middle = camera_.visible(size()).center();
    const Box* held = previous->boxOf(scene_->moment->blockOf(scene_->selection.entity()));
    if (!held || !held->rect.intersects(camera_.visible(size())))
      held = &*std::ranges::min_element(previous->boxes, {}, [&](const Box& box) {
        return box.shape == Shape::Tag ? 1e18 : (box.rect.center() - middle).manhattanLength();
      });
    if (const Box* same = scene_->boxOf(held->entity)) {
      anchor = same;
      onScreen = camera_.transform().map(QPointF(held->rect.center().x(), held->rect.top()));
    }
  }
  const double lead = previous ? 0 : 12;
  camera.origin =
      QPointF(anchor->rect.center().x(), anchor->rect.top() - lead) - onScreen / camera.zoom;
  return camera;
}

/// With the step's subject in view, and as many of the others that it names as fit with it.
Camera DiagramView::following(Camera camera) const {
  constexpr std::size_t mostTried = 4;
  const QSizeF room = camera.visible(size()).size();
  QRectF place;
  for (const EntityId subject : scene_->moment->subjects() | std::views::take(mostTried)) {
    const QRectF both = place | scene_->placeOf(subject);
    if (place.isNull() || (both.width() < room.width() && both.height() < room.height()))
      place = both;
  }
  return showing(camera, place);
}

void DiagramView::jumpTo(Camera camera) {
  glide_.stop();
  glideScene_ = nullptr;
  camera_ = scene_ ? confined(camera) : camera;
  update();
  Q_EMIT zoomChanged();
}

void DiagramView::glideTo(Camera camera, std::shared_ptr<const Scene> previous) {
  if (camera == camera_ && !previous)
    return;
  // Someone who steps faster than the glide wants to see each step, not the way there.
  const bool isHurried = isMoving();
  const bool isFar = !previous && !camera.visible(size()).intersects(camera_.visible(size()));
  glideStart_ = camera_;
  jumpTo(camera);
  if (!isHurried && !isFar && isVisible()) {
    glideScene_ = std::move(previous);
    glide_.start();
  }
}

void DiagramView::zoomBy(double factor) {
  zooming_ = Zooming::Fixed;
  // Passing 100% stops there, where text is sharpest.
  const double wanted = camera_.zoom * factor;
  jumpTo(camera_.zoomedTo((wanted - 1) * (camera_.zoom - 1) < -1e-9 ? 1 : wanted,
                          QRectF(rect()).center()));
}

void DiagramView::fit() {
  zooming_ = Zooming::Whole;
  if (scene_)
    jumpTo(framing(nullptr));
}

void DiagramView::resizeEvent(QResizeEvent* /*event*/) {
  if (scene_)
    jumpTo(following(framing(scene_.get())));
}

void DiagramView::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = playhead_.theme();
  QPainter painter(this);
  painter.fillRect(rect(), theme.paper);
  if (!scene_ || scene_->boxes.empty()) {
    painter.setFont(QApplication::font());
    painter.setPen(theme.mutedInk);
    painter.drawText(rect().adjusted(24, 8, -24, -8), Qt::AlignCenter | Qt::TextWordWrap, note_);
    return;
  }

  const double progress = isMoving() ? glide_.currentValue().toDouble() : 1;
  const Camera camera{glideStart_.origin * (1 - progress) + camera_.origin * progress,
                      glideStart_.zoom * (1 - progress) + camera_.zoom * progress};
  Viewpoint viewpoint{
      .visible = camera.visible(size()), .zoom = camera.zoom, .lit = lit_, .isOnScreen = true};
  painter.setTransform(camera.transform());
  if (glideScene_ && progress < 1) {
    viewpoint.wireOpacity = std::pow(progress, 6);
    paintScene(painter, between(*glideScene_, *scene_, progress), theme, viewpoint);
  } else {
    paintScene(painter, *scene_, theme, viewpoint);
  }
  painter.resetTransform();
  paintScrollMarks(painter, viewpoint.visible);
  map_.paint(painter, *scene_, theme, viewpoint.visible, size());
  if (const Sheet& sheet = *scene_->drawing.sheet; sheet.subject && !sheet.isWhole) {
    const trace::Graph* graph = lookUp(scene_->moment->after().graphs, *sheet.subject);
    const QString words =
        QString("%1 of %2 nodes").arg(scene_->boxes.size()).arg(graph ? graph->nodes.size() : 0);
    const QRectF corner(6, 6, widthOf(words, faces::badge) + 12, 18);
    paintRounded(painter, corner, 4, theme.chrome);
    paintText(painter, corner, words, faces::badge, theme.mutedInk, Qt::AlignHCenter);
  }
}

QRectF DiagramView::mapPlace(Camera camera) const {
  return scene_ ? OverviewMap::placeFor(scene_->bounds(), camera.visible(size()), size())
                : QRectF();
}

void DiagramView::centreOnMap(QPointF point) {
  const QPointF middle =
      OverviewMap::transformFor(scene_->bounds(), mapPlace(camera_)).inverted().map(point);
  jumpTo({middle - QRectF(rect()).center() / camera_.zoom, camera_.zoom});
}

/// Thin bars that say how much of the diagram lies out of sight.
void DiagramView::paintScrollMarks(QPainter& painter, const QRectF& visible) const {
  const QRectF bounds = scene_->bounds();
  const QColor colour = mixed(playhead_.theme().paper, playhead_.theme().mutedInk, 0.35);
  const auto mark = [](double start, double length, double total, double room) {
    const double size = std::max(24.0, room * length / total);
    return std::pair((room - size) * std::min(1.0, start / (total - length)), size);
  };
  if (visible.height() < bounds.height() - 1) {
    const auto [y, size] =
        mark(visible.top() - bounds.top(), visible.height(), bounds.height(), height());
    painter.fillRect(QRectF(width() - 5, y, 3, size), colour);
  }
  if (visible.width() < bounds.width() - 1) {
    const auto [x, size] =
        mark(visible.left() - bounds.left(), visible.width(), bounds.width(), width());
    painter.fillRect(QRectF(x, height() - 5, size, 3), colour);
  }
}

void DiagramView::wheelEvent(QWheelEvent* event) {
  if (event->modifiers() & Qt::ControlModifier) {
    zooming_ = Zooming::Fixed;
    jumpTo(camera_.zoomedTo(camera_.zoom * std::pow(1.0015, event->angleDelta().y()),
                            event->position()));
    return;
  }
  QPointF shift = event->pixelDelta().isNull() ? event->angleDelta() * 0.6 : event->pixelDelta();
  if (event->modifiers() & Qt::ShiftModifier)
    shift = shift.transposed();
  jumpTo({camera_.origin - shift / camera_.zoom, camera_.zoom});
}

void DiagramView::mousePressEvent(QMouseEvent* event) {
  pressedAt_ = draggedTo_ = event->position();
  if (mapPlace(camera_).contains(*pressedAt_)) {
    isDragging_ = true;
    centreOnMap(*pressedAt_);
  }
}

void DiagramView::mouseMoveEvent(QMouseEvent* event) {
  if (pressedAt_ && mapPlace(camera_).contains(*pressedAt_)) {
    centreOnMap(event->position());
  } else if (pressedAt_) {
    isDragging_ |=
        (event->position() - *pressedAt_).manhattanLength() >= QApplication::startDragDistance();
    if (isDragging_) {
      setCursor(Qt::ClosedHandCursor);
      const QPointF shift = event->position() - std::exchange(draggedTo_, event->position());
      jumpTo({camera_.origin - shift / camera_.zoom, camera_.zoom});
    }
  } else if (scene_) {
    const QPointF point = camera_.toDiagram(event->position());
    const bool isOnBox =
        scene_->entityAt(point) != EntityId::None || scene_->loopTitleAt(point) != EntityId::None;
    setCursor(isOnBox ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const Arrow* lit = isOnBox ? nullptr : scene_->arrowNear(point, 5 / camera_.zoom);
    if (std::exchange(lit_, lit) != lit)
      update();
  }
}

void DiagramView::mouseReleaseEvent(QMouseEvent* event) {
  if (pressedAt_ && !isDragging_ && scene_ && scene_->moment == playhead_.moment() &&
      event->button() == Qt::LeftButton) {
    const QPointF point = camera_.toDiagram(event->position());
    const EntityId entity = scene_->entityAt(point);
    if (const EntityId header = scene_->loopTitleAt(point); header != EntityId::None)
      Q_EMIT foldToggled(header, true);
    else if (event->modifiers() & (Qt::ShiftModifier | Qt::ControlModifier))
      Q_EMIT secondPicked(entity);
    else
      playhead_.select(entity);
  }
  pressedAt_.reset();
  isDragging_ = false;
  unsetCursor();
}

void DiagramView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (scene_ && !mapPlace(camera_).contains(event->position()))
    Q_EMIT foldToggled(scene_->entityAt(camera_.toDiagram(event->position())), false);
}

void DiagramView::leaveEvent(QEvent* /*event*/) {
  if (std::exchange(lit_, nullptr))
    update();
}

} // namespace passlab::views
