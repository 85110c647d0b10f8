// The size of the type, and the presentation mode, which is mostly larger type.
#pragma once

#include "app/window/workbench.h"

#include <QMainWindow>

namespace passlab {

class LectureHall : public QObject {
public:
  LectureHall(QMainWindow& window, Workbench& workbench, views::Playhead& playhead,
              const Actions& actions);

private:
  void setPresenting(bool isPresenting);
  /// `direction` is -1 or +1.
  void resizeType(int direction);
  void applyTypeSize();

  QMainWindow& window_;
  Workbench& workbench_;
  views::Playhead& playhead_;
  const Actions& actions_;
  /// Of prose, in pixels. The desk and the hall each keep their own.
  int pixels_ = 0;
  Qt::WindowStates stateBefore_;
};

} // namespace passlab
