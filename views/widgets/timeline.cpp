#include "views/widgets/timeline.h"

#include "views/paint/text_painter.h"
#include "views/widgets/look.h"

#include <QMouseEvent>

namespace passlab::views {
namespace {

constexpr double margin = 10;
constexpr double gap = 4;
constexpr double barY = 12;
constexpr double barHeight = 8;
constexpr Face labelFace{false, 11};

} // namespace

Timeline::Timeline(Playhead& playhead) : playhead_(playhead) {
  setFixedHeight(40);
  setCursor(Qt::PointingHandCursor);
  setAccessibleName("Timeline");
  connect(&playhead, &Playhead::changed, this, [this] {
    setFixedHeight(scaled(40));
    update();
  });
}

/// Each pass has room for its name, and the rest is shared out by the number of steps.
std::vector<Timeline::Stretch> Timeline::stretches() const {
  if (playhead_.isEmpty())
    return {};
  const auto passes = std::span(playhead_.trace().passes).subspan(1);
  const auto nameWidth = [](const trace::PassRun& pass) {
    return widthOf(displayed(pass.title), labelFace.bold()) + 4;
  };
  double names = 0;
  for (const trace::PassRun& pass : passes)
    names += nameWidth(pass);
  const double room = width() / typeScale() - 2 * margin - gap * (std::ssize(passes) - 1);
  const double squeeze = std::min(1.0, room / names);

  std::vector<Stretch> stretches;
  double left = margin;
  for (const trace::PassRun& pass : passes) {
    const double share = static_cast<double>(pass.steps.size()) / playhead_.trace().lastStep();
    stretches.push_back(
        {&pass, left, squeeze * nameWidth(pass) + share * (room - squeeze * names)});
    left += stretches.back().width + gap;
  }
  return stretches;
}

double Timeline::xOf(StepIndex step) const {
  for (const auto& [pass, left, width] : stretches())
    if (pass->steps.contains(step))
      return left + width * (step - pass->steps.first + 0.5) / pass->steps.size();
  return margin;
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
  if (playhead_.isEmpty())
    return;
  const Theme& theme = playhead_.theme();
  const StepIndex step = playhead_.step();
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(typeScale(), typeScale());
  for (const auto& [pass, left, width] : stretches()) {
    const bool isCurrent = pass->steps.contains(step);
    QRectF bar(left, barY - barHeight / 2, width, barHeight);
    paintRounded(painter, bar, barHeight / 2,
                 isCurrent                 ? mixed(theme.chrome, theme.current.stroke, 0.3)
                 : pass->steps.last < step ? theme.passed
                                           : theme.rule);
    if (isCurrent) {
      bar.setRight(xOf(step));
      paintRounded(painter, bar, barHeight / 2, theme.current.stroke);
    }
    paintText(painter, QRectF(left, barY + 8, width + gap, 16), displayed(pass->title),
              isCurrent ? labelFace.bold() : labelFace, isCurrent ? theme.ink : theme.mutedInk);
  }
  painter.setPen(QPen(theme.current.stroke, 3));
  painter.setBrush(theme.paper);
  painter.drawEllipse(QPointF(xOf(step), barY), 6.5, 6.5);
}

void Timeline::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
  StepIndex step = 0;
  for (const auto& [pass, left, width] : stretches())
    if (const double share = (event->position().x() / typeScale() - left) / width; share >= 0)
      step = std::min(pass->steps.last,
                      pass->steps.first + static_cast<StepIndex>(share * pass->steps.size()));
  playhead_.seek(step);
}

} // namespace passlab::views
