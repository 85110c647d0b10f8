// All the steps in a row, a stretch for each pass. Dragging scrubs through them.
#pragma once

#include "views/widgets/playhead.h"

#include <QWidget>

namespace passlab::views {

class Timeline : public QWidget {
public:
  explicit Timeline(Playhead& playhead);

  double xOf(StepIndex step) const;

private:
  struct Stretch {
    const trace::PassRun* pass;
    double left;
    double width;
  };

  std::vector<Stretch> stretches() const;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

  Playhead& playhead_;
};

} // namespace passlab::views
