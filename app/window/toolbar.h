// The row at the top: files, the function, progress, the notation and export.
#pragma once

#include "app/window/actions.h"
#include "app/window/session.h"

#include <QFrame>
#include <QTimer>
#include <QToolButton>

namespace passlab {

class Toolbar : public QFrame {
public:
  Toolbar(Session& session, const Actions& actions);

private:
  QWidget* makeProgress();
  void pickFunction();
  void follow();

  Session& session_;
  QToolButton* function_;
  QWidget* progress_;
  /// Progress shows only for work that takes more than a moment.
  QTimer patience_;
};

} // namespace passlab
