// The state pane's tables. It scrolls to what the step changed.
#pragma once

#include "views/paint/state_card.h"
#include "views/widgets/playhead.h"

#include <QAbstractScrollArea>

namespace passlab::views {

class StateView : public QAbstractScrollArea {
public:
  explicit StateView(Playhead& playhead);

  const StateCard& card() const { return card_; }

private:
  void rebuild();
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

  Playhead& playhead_;
  StateCard card_;
  EntityId selected_ = EntityId::None;
};

} // namespace passlab::views
