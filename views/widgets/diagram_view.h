// Shows a scene, to pan, zoom and click in. It scrolls to each step's subject, and glides when the
// layout changes.
#pragma once

#include "views/diagram/scene.h"
#include "views/widgets/camera.h"
#include "views/widgets/overview_map.h"
#include "views/widgets/playhead.h"

#include <QVariantAnimation>
#include <QWidget>

namespace passlab::views {

class DiagramView : public QWidget {
  Q_OBJECT

public:
  explicit DiagramView(Playhead& playhead);

  /// The note shows in place of a scene that is null or empty.
  void setScene(std::shared_ptr<const Scene> scene, const QString& note);
  const std::shared_ptr<const Scene>& scene() const { return scene_; }

  /// Where it will be once it has stopped moving.
  const Camera& camera() const { return camera_; }
  bool isMoving() const { return glide_.state() == QAbstractAnimation::Running; }
  void zoomBy(double factor);
  void fit();

Q_SIGNALS:
  void zoomChanged();
  /// A click with Shift or Ctrl, which leaves the selection alone.
  void secondPicked(EntityId entity);
  /// A double click on a block or a fold, or a click on a loop's title.
  void foldToggled(EntityId block, bool wantsLoop);

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

private:
  /// How the zoom is chosen for each new layout, until the user sets one.
  enum class Zooming : std::uint8_t { Readable, Whole, Fixed };

  Camera framing(const Scene* previous) const;
  Camera following(Camera camera) const;
  Camera confined(Camera camera) const;
  Camera showing(Camera camera, const QRectF& place) const;
  Camera showingSelection(Camera camera) const;
  void jumpTo(Camera camera);
  void glideTo(Camera camera, std::shared_ptr<const Scene> previous);
  QRectF mapPlace(Camera camera) const;
  void centreOnMap(QPointF point);
  void paintScrollMarks(QPainter& painter, const QRectF& visible) const;

  Playhead& playhead_;
  std::shared_ptr<const Scene> scene_;
  QString note_;
  const Theme* theme_ = nullptr;
  Camera camera_;
  Zooming zooming_ = Zooming::Readable;
  /// The type scale that the camera was framed for.
  double scale_ = 1;

  QVariantAnimation glide_;
  Camera glideStart_;
  /// Null if only the camera moves.
  std::shared_ptr<const Scene> glideScene_;

  OverviewMap map_;
  std::optional<QPointF> pressedAt_;
  QPointF draggedTo_;
  bool isDragging_ = false;
  const Arrow* lit_ = nullptr;
};

} // namespace passlab::views
