#include "app/window/lecture_hall.h"

#include "views/widgets/look.h"

#include <QScreen>

namespace passlab {
namespace {

constexpr std::array typeSizes{11, 12, 13, 15, 17, 20, 23, 26, 30, 36, 42, 52};

const char* settingFor(bool isPresenting) {
  return isPresenting ? "presentingTypeSize" : "typeSize";
}

/// A clicker sends PageUp and PageDown, which at the desk move by a whole pass.
void handOver(Qt::Key key, QAction& from, QAction& to) {
  QList<QKeySequence> kept = from.shortcuts();
  kept.removeAll(QKeySequence(key));
  from.setShortcuts(kept);
  to.setShortcuts(to.shortcuts() << key);
}

} // namespace

LectureHall::LectureHall(QMainWindow& window, Workbench& workbench, views::Playhead& playhead,
                         const Actions& actions)
    : QObject(&workbench),
      window_(window),
      workbench_(workbench),
      playhead_(playhead),
      actions_(actions) {
  connect(actions.present, &QAction::toggled, this, &LectureHall::setPresenting);
  connect(actions.largerType, &QAction::triggered, this, [this] { resizeType(1); });
  connect(actions.smallerType, &QAction::triggered, this, [this] { resizeType(-1); });
  // These need what the presentation hides.
  for (QAction* action : {actions.editSource, actions.pickFunction, actions.startPage})
    connect(action, &QAction::triggered, this, [this, action] {
      actions_.present->setChecked(false);
      if (action == actions_.editSource)
        workbench_.source().editor().setFocus();
    });
  applyTypeSize();
}

void LectureHall::setPresenting(bool isPresenting) {
  for (auto [key, byPass, byStep] : {std::tuple(Qt::Key_PageDown, actions_.nextPass, actions_.next),
                                     std::tuple(Qt::Key_PageUp, actions_.backPass, actions_.back)})
    handOver(key, *(isPresenting ? byPass : byStep), *(isPresenting ? byStep : byPass));
  // The keys of a hidden menu bar are dead, unless the window has its menus too.
  window_.addActions(window_.menuBar()->actions());
  window_.menuBar()->setVisible(!isPresenting);
  if (isPresenting)
    stateBefore_ = window_.windowState();
  applyTypeSize();
  workbench_.setPresenting(isPresenting);
  window_.setWindowState(isPresenting ? stateBefore_ | Qt::WindowFullScreen : stateBefore_);
}

void LectureHall::resizeType(int direction) {
  const auto next = std::ranges::lower_bound(typeSizes, pixels_) - typeSizes.begin() + direction;
  QSettings().setValue(settingFor(actions_.present->isChecked()),
                       typeSizes[std::clamp<std::ptrdiff_t>(next, 0, typeSizes.size() - 1)]);
  applyTypeSize();
}

void LectureHall::applyTypeSize() {
  const bool isPresenting = actions_.present->isChecked();
  const int height = window_.screen()->size().height();
  // A slide is as many lines high on any screen. Past the largest size, the panes would not fit.
  const int usual = isPresenting ? height / 38 : views::faces::prose.pixels;
  const int largest = std::max(20, height / (isPresenting ? 28 : 38));
  const int wanted = QSettings().value(settingFor(isPresenting), usual).toInt();
  pixels_ = *std::prev(
      std::ranges::upper_bound(typeSizes, std::clamp(wanted, typeSizes.front(), largest)));
  if (views::scaled(views::faces::prose.pixels) == pixels_)
    return;
  views::applyLook(playhead_.theme(), pixels_);
  playhead_.setTheme(playhead_.theme());
}

} // namespace passlab
