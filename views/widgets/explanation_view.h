// The step's title and reason. A click on a name selects it.
#pragma once

#include "views/paint/flow.h"
#include "views/widgets/playhead.h"

#include <QWidget>

namespace passlab::views {

/// Its accessible description is the same sentence as plain text.
class ExplanationView : public QWidget {
public:
  explicit ExplanationView(Playhead& playhead);

  /// The name at a point of the widget, or None.
  EntityId entityAt(QPointF point) const;

private:
  void rebuild();
  QPointF origin() const;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

  Playhead& playhead_;
  std::optional<Flow> sentence_;
};

} // namespace passlab::views
