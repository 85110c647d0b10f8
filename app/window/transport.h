// The row at the bottom, and every action that moves through the steps.
#pragma once

#include "app/window/actions.h"
#include "views/widgets/playhead.h"

#include <QFrame>
#include <QLabel>
#include <QTimer>

namespace passlab {

class Transport : public QFrame {
public:
  Transport(views::Playhead& playhead, const Actions& actions);

private:
  void connectMoves();
  void setPlaying(bool isPlaying);
  void follow();

  views::Playhead& playhead_;
  const Actions& actions_;
  QLabel* position_;
  QTimer player_;
};

} // namespace passlab
