#include "views/widgets/outline_view.h"

#include "engine/trace/wording.h"
#include "views/paint/text_painter.h"

namespace passlab::views {
namespace {

constexpr int tickLeft = 25;
constexpr int titleLeft = 45;
constexpr int stepLeft = 58;

void paintTick(QPainter& painter, QPointF corner, bool isOn, const QColor& ink) {
  paintRounded(painter, {corner, QSizeF(13, 13)}, 3, {}, QPen(ink, 1));
  painter.setPen(QPen(ink, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  if (isOn)
    painter.drawPolyline(QPolygonF({{3.4, 6.8}, {5.7, 9.1}, {9.8, 4}}).translated(corner));
}

void paintTriangle(QPainter& painter, QPointF middle, bool isOpen, const QColor& ink) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink);
  const QPolygonF shape = isOpen ? QPolygonF({{-3.5, -2}, {3.5, -2}, {0, 3}})
                                 : QPolygonF({{-2, -3.5}, {-2, 3.5}, {3, 0}});
  painter.drawPolygon(shape.translated(middle));
}

} // namespace

OutlineView::OutlineView(Playhead& playhead) : RowView(playhead, 24) {
  connect(&playhead, &Playhead::moved, this, &OutlineView::rebuild);
}

void OutlineView::setPasses(std::vector<PassEntry> passes) {
  passes_ = std::move(passes);
  rebuild();
}

const trace::PassRun* OutlineView::runOf(std::uint32_t pass) const {
  if (playhead_.isEmpty() || !passes_[pass].isOn)
    return nullptr;
  // A pass may be listed twice.
  auto earlier =
      std::count_if(passes_.begin(), passes_.begin() + pass, [&](const PassEntry& entry) {
        return entry.isOn && entry.name == passes_[pass].name;
      });
  for (const trace::PassRun& run : playhead_.trace().passes)
    if (run.name == passes_[pass].name && earlier-- == 0)
      return &run;
  return nullptr;
}

void OutlineView::rebuild() {
  entries_.clear();
  int current = 0;
  for (std::uint32_t pass = 0; pass < passes_.size(); ++pass) {
    entries_.push_back({Level::Pass, pass});
    const trace::PassRun* run = runOf(pass);
    if (!run || !run->steps.contains(playhead_.step()) || isCollapsed_)
      continue;
    const std::vector<trace::Chapter>& chapters = playhead_.trace().chapters;
    for (std::uint32_t chapter = 0; chapter < chapters.size(); ++chapter) {
      const trace::StepRange steps = chapters[chapter].steps;
      if (run->steps.contains(steps.first))
        entries_.push_back({Level::Chapter, chapter});
      if (!steps.contains(playhead_.step()))
        continue;
      current = static_cast<int>(entries_.size() + playhead_.step() - steps.first);
      for (StepIndex step = steps.first; step <= steps.last; ++step)
        entries_.push_back({Level::Step, step});
    }
  }
  setRowCount(static_cast<int>(entries_.size()));
  reveal(current);
}

QString OutlineView::textOf(int row) const {
  const auto [level, index] = entries_[row];
  if (level == Level::Pass)
    return passes_[index].title;
  const trace::Trace& trace = playhead_.trace();
  if (level == Level::Chapter)
    return displayed(trace.chapters[index].kind.title);
  return stringOf(titleOf(trace, index), trace, playhead_.notation());
}

double OutlineView::paintRow(QPainter& painter, int row, const QRect& rect) const {
  const Theme& theme = playhead_.theme();
  const auto [level, index] = entries_[row];
  if (level == Level::Pass) {
    paintPass(painter, index, rect);
  } else if (level == Level::Chapter) {
    const trace::StepRange steps = playhead_.trace().chapters[index].steps;
    paintText(painter, rect.adjusted(titleLeft, 0, -46, 0), textOf(row),
              {false, 13, steps.contains(playhead_.step())}, theme.ink);
    paintText(painter, rect.adjusted(0, 0, -10, 0), QString::number(steps.size()), {false, 11},
              theme.mutedInk, Qt::AlignRight);
  } else {
    if (index == playhead_.step()) {
      painter.fillRect(rect, theme.current.fill);
      painter.fillRect(QRect(rect.topLeft(), QSize(3, rect.height())), theme.current.stroke);
    }
    paintText(painter, rect.adjusted(stepLeft, 0, -6, 0), textOf(row), {false, 12},
              index <= playhead_.step() ? theme.ink : theme.mutedInk);
  }
  return 0;
}

void OutlineView::paintPass(QPainter& painter, std::uint32_t index, const QRect& rect) const {
  const Theme& theme = playhead_.theme();
  const PassEntry& pass = passes_[index];
  const trace::PassRun* run = runOf(index);
  const bool isCurrent = run && run->steps.contains(playhead_.step());
  const bool isDimmed = !pass.isOn || (run && run->idle);
  const QColor ink = isDimmed ? mixed(theme.paper, theme.mutedInk, 0.8) : theme.ink;
  const double middle = QRectF(rect).center().y();
  if (run)
    paintTriangle(painter, {14, middle}, isCurrent && !isCollapsed_, ink);
  paintTick(painter, {tickLeft, std::round(middle - 7)}, pass.isOn, ink);

  const Face face{false, 13, isCurrent};
  paintText(painter, rect.adjusted(titleLeft, 0, 0, 0), pass.title, face, ink);
  const QString summary = run ? displayed(run->summary) : pass.isOn ? "" : "off";
  paintText(painter, QRectF(rect).adjusted(titleLeft + widthOf(pass.title, face) + 8, 0, -10, 0),
            summary, {false, 11}, theme.mutedInk, Qt::AlignRight);
}

void OutlineView::rowClicked(int row, double x, Qt::KeyboardModifiers /*modifiers*/) {
  const auto [level, index] = entries_[row];
  if (level != Level::Pass) {
    playhead_.seek(level == Level::Step ? index : playhead_.trace().chapters[index].steps.first);
  } else if (!passes_[index].isOn || (tickLeft - 3 <= x && x < titleLeft - 3)) {
    Q_EMIT passToggled(static_cast<int>(index));
  } else if (const trace::PassRun* run = runOf(index)) {
    const bool onTriangle = x < tickLeft && run->steps.contains(playhead_.step());
    isCollapsed_ = onTriangle && !isCollapsed_;
    if (!onTriangle)
      playhead_.seek(run->steps.first);
    rebuild();
  } else {
    Q_EMIT absentPassChosen(static_cast<int>(
        std::ranges::count(std::span(passes_).first(index), true, &PassEntry::isOn)));
  }
}

} // namespace passlab::views
