#include "app/window/transport.h"

#include "views/diagram/type.h"
#include "views/widgets/look.h"
#include "views/widgets/pane.h"
#include "views/widgets/timeline.h"

namespace passlab {

using views::Playhead;

Transport::Transport(Playhead& playhead, const Actions& actions)
    : playhead_(playhead), actions_(actions), position_(views::makeLabel("", "muted")) {
  setProperty("kind", "transport");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 5, 14, 3);
  row->setSpacing(8);
  for (QAction* action :
       {actions.backChapter, actions.back, actions.play, actions.next, actions.nextChapter}) {
    QToolButton* button = views::makeButton(action, action == actions.play ? "main" : "plain");
    button->setMinimumWidth(action == actions.play ? 84 : 40);
    button->setAutoRepeat(action != actions.play);
    row->addWidget(button);
  }
  row->addWidget(new views::Timeline(playhead), 1);
  row->addWidget(position_);
  position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

  connectMoves();
  connect(actions.play, &QAction::toggled, this, &Transport::setPlaying);
  connect(&player_, &QTimer::timeout, &playhead, [&playhead] { playhead.moveByStep(1); });
  player_.setInterval(1800);
  for (const auto& [speed, milliseconds] :
       {std::pair(actions.slow, 4500), std::pair(actions.steady, 1800),
        std::pair(actions.fast, 450)})
    connect(speed, &QAction::triggered, &player_,
            [this, interval = milliseconds] { player_.setInterval(interval); });
  connect(&playhead, &Playhead::changed, this, &Transport::follow);
}

void Transport::connectMoves() {
  const auto connectPair = [&](QAction* back, QAction* next, const std::function<void(int)>& move) {
    for (const auto& [action, direction] : {std::pair(back, -1), std::pair(next, 1)})
      connect(action, &QAction::triggered, this, [this, move, direction = direction] {
        actions_.play->setChecked(false);
        move(direction);
      });
  };
  connectPair(actions_.back, actions_.next, std::bind_front(&Playhead::moveByStep, &playhead_));
  connectPair(actions_.backChapter, actions_.nextChapter,
              std::bind_front(&Playhead::moveByChapter, &playhead_));
  connectPair(actions_.backPass, actions_.nextPass,
              std::bind_front(&Playhead::moveByPass, &playhead_));
  connectPair(actions_.backTouch, actions_.nextTouch,
              std::bind_front(&Playhead::moveBySelection, &playhead_));
  connectPair(actions_.first, actions_.last,
              [this](int direction) { playhead_.seek(direction * std::int64_t{UINT32_MAX}); });
}

void Transport::setPlaying(bool isPlaying) {
  actions_.play->setIconText(isPlaying ? "■  Pause" : "▶  Play");
  player_.stop();
  if (!isPlaying)
    return;
  if (playhead_.isEmpty() || playhead_.trace().lastStep() == 0) {
    actions_.play->setChecked(false);
    return;
  }
  player_.start();
  playhead_.seek(playhead_.step() % playhead_.trace().lastStep() + 1);
}

void Transport::follow() {
  if (playhead_.isEmpty() || playhead_.step() == playhead_.trace().lastStep())
    actions_.play->setChecked(false);
  position_->clear();
  if (playhead_.isEmpty())
    return;
  // Within the pass, as the command line counts.
  const trace::StepRange pass = playhead_.trace().passOf(playhead_.step()).steps;
  position_->setText(
      playhead_.step() == 0
          ? "Press → to begin"
          : QString("Step %1 of %2").arg(playhead_.step() - pass.first + 1).arg(pass.size()));
  const QString widest = QString("Step %1 of %1").arg(playhead_.trace().lastStep());
  position_->setMinimumWidth(
      views::scaled(std::max(112, qCeil(views::widthOf(widest, views::faces::prose)) + 10)));
}

} // namespace passlab
