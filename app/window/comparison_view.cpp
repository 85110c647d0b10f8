#include "app/window/comparison_view.h"

#include "views/paint/text_painter.h"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>

namespace passlab {
namespace {

using comparison::Row;
using comparison::Section;
using comparison::Verdict;
using views::displayed;
using views::Face;

constexpr int rowHeight = 20;
constexpr double margin = 12;
/// Room for the sign before the side that knows more.
constexpr double signWidth = 15;
constexpr Face codeFace{true, 12};
constexpr Face proseFace{false, 12};
constexpr Face noteFace{false, 11};

QRectF cellRect(const QRect& row, qsizetype column) {
  static constexpr std::array edges{0.0, 0.28, 0.64, 1.0};
  const double width = row.width() - margin;
  const double left = edges[column] * width + (column == 0 ? 0 : signWidth);
  return {row.left() + margin + left, static_cast<double>(row.top()),
          edges[column + 1] * width - left - 4, rowHeight};
}

std::uint64_t countOf(const Section& section, bool same) {
  return same ? section.tally[Verdict::Same] : section.tally.differences();
}

} // namespace

ComparisonView::ComparisonView(Session& session)
    : RowView(session.playhead(), rowHeight), session_(session), worker_(session.executable()) {
  connect(&session, &Session::changed, this, &ComparisonView::follow);
  connect(&playhead_, &views::Playhead::changed, this, [this] {
    if (std::exchange(notation_, playhead_.notation()) != playhead_.notation())
      rebuild();
  });
  notation_ = playhead_.notation();
}

void ComparisonView::setConcealed(bool isConcealed) {
  isConcealed_ = isConcealed;
  follow();
}

void ComparisonView::showEvent(QShowEvent* /*event*/) {
  follow();
}

void ComparisonView::hideEvent(QHideEvent* /*event*/) {
  if (isWaiting_)
    say("");
}

/// Rows mention the entities of the playhead's trace. The session is busy before that trace is
/// replaced, so they are dropped in time.
void ComparisonView::follow() {
  if (isConcealed_)
    return say("This is hidden while you predict, since it holds the answers.");
  if (session_.isBusy())
    return say("Waiting for the passes…");
  if (!session_.errors().empty() || playhead_.isEmpty())
    return say("There is nothing to compare until the passes have run.");
  const ComparisonRequest request{session_.request().input, session_.request().reading,
                                  session_.plan()};
  if (!isVisible() || request_ == request)
    return;
  say("Comparing…");
  request_ = request;
  isWaiting_ = true;
  worker_.ask(request, [this](Worker::Answer answer) { receive(std::move(answer)); });
}

void ComparisonView::say(const QString& message) {
  worker_.cancel();
  isWaiting_ = false;
  request_.reset();
  comparison_.reset();
  message_ = message;
  rebuild();
}

void ComparisonView::receive(Worker::Answer answer) {
  isWaiting_ = false;
  auto* bytes = std::get_if<std::string>(&answer);
  ComparisonReply reply = bytes ? decode<ComparisonReply>(std::move(*bytes)) : ComparisonReply{};
  if (!bytes || !reply.error.empty())
    message_ =
        "The comparison stopped: " + (bytes ? displayed(reply.error) : std::get<QString>(answer));
  else if (reply.comparison.fingerprint != comparison::fingerprintOf(playhead_.trace()))
    message_ = "The program has changed on disk. Press F5 to compile it again.";
  else if (reply.comparison.sections.empty())
    message_ = "No pass that has a peer in LLVM works on this function. Tick one in the list.";
  else
    comparison_ = std::move(reply.comparison);
  rebuild();
}

void ComparisonView::rebuild() {
  lines_.clear();
  if (comparison_) {
    addRows(false);
    addRows(true);
    lines_.push_back({Style::Title, {"Totals"}});
    for (const Section& section : comparison_->sections)
      addNote(displayed(section.title + ": " + section.summary()));
  } else {
    addNote(message_);
  }
  setRowCount(static_cast<int>(lines_.size()));
}

void ComparisonView::addRows(bool same) {
  std::uint64_t count = 0;
  for (const Section& section : comparison_->sections)
    count += countOf(section, same);
  lines_.push_back({Style::Title,
                    {(count == 0 ? QString("No") : QString::number(count)) +
                     (same ? " agreement" : " difference") + (count == 1 ? "" : "s")}});
  if (!same && count > 0)
    lines_.back().cells[0] += " (★ marks the side that knows or does more)";

  for (const Section& section : comparison_->sections) {
    if (countOf(section, same) == 0)
      continue;
    lines_.push_back({Style::Heading, {displayed(section.title), "Ours", displayed(section.peer)}});
    for (const Row& row : section.rows) {
      if ((row.verdict == Verdict::Same) != same)
        continue;
      lines_.push_back(
          {Style::Subject, {spelled(row.subject), spelled(row.ours), spelled(row.llvm)}, &row});
      if (!same)
        addNote(spelled(row.note));
    }
    if (section.unlisted(same) > 0)
      addNote(QString("and %1 more").arg(section.unlisted(same)));
  }
}

void ComparisonView::addNote(const QString& note) {
  // With room for a scroll bar, whose coming must not change the number of lines.
  const double room = width() - 2 * margin - 10;
  bool isFirst = true;
  for (const QString& word : note.split(' ', Qt::SkipEmptyParts))
    if (std::exchange(isFirst, false) ||
        views::widthOf(lines_.back().cells[0] + " " + word, noteFace) > room)
      lines_.push_back({Style::Note, {word}});
    else
      lines_.back().cells[0] += " " + word;
}

QString ComparisonView::spelled(const trace::Text& text) const {
  return views::stringOf(text, playhead_.trace(), notation_);
}

QString ComparisonView::textOf(int row) const {
  return lines_[row].cells.join(" | ");
}

void ComparisonView::resizeEvent(QResizeEvent* event) {
  RowView::resizeEvent(event);
  if (event->size().width() != event->oldSize().width())
    rebuild();
}

/// A narrow pane cuts cells short, so the tip has them whole.
bool ComparisonView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return RowView::viewportEvent(event);
  const auto& help = *static_cast<QHelpEvent*>(event);
  const int row = (help.y() - rowRect(0).top()) / rowHeight;
  QString tip;
  if (row < rowCount() && lines_[row].row) {
    const QStringList& cells = lines_[row].cells;
    tip = Qt::convertFromPlainText((cells[0] + "\nOurs: " + cells[1] + "\nLLVM: " + cells[2] +
                                    "\n" + spelled(lines_[row].row->note))
                                       .trimmed(),
                                   Qt::WhiteSpaceNormal);
  }
  QToolTip::showText(help.globalPos(), tip, viewport(), rowRect(row));
  return true;
}

double ComparisonView::paintRow(QPainter& painter, int index, const QRect& rect) const {
  const views::Theme& theme = playhead_.theme();
  const auto& [style, cells, row] = lines_[index];
  if (style == Style::Title || style == Style::Note) {
    views::paintText(painter, QRectF(rect).adjusted(margin, 0, -4, 0), cells[0],
                     style == Style::Title ? proseFace.bold() : noteFace,
                     style == Style::Title ? theme.ink : theme.mutedInk);
    return 0;
  }
  if (style == Style::Heading) {
    painter.fillRect(rect.adjusted(0, 1, 0, -1), theme.chrome);
    for (qsizetype column = 0; column < cells.size(); ++column)
      views::paintText(painter, cellRect(rect, column), cells[column], noteFace.bold(),
                       theme.mutedInk);
    return 0;
  }

  if (std::ranges::any_of(row->subject.mentions, [&](const trace::Mention& mention) {
        return mention.name.entity == playhead_.selection().entity();
      }))
    painter.fillRect(rect, theme.selected.fill);
  views::paintText(painter, cellRect(rect, 0), cells[0], codeFace, theme.ink);
  for (const auto& [column, side] : {std::pair(1, Verdict::Ours), std::pair(2, Verdict::Llvm)}) {
    const QRectF cell = cellRect(rect, column);
    const bool isAhead = row->verdict == side;
    views::paintText(painter, cell, cells[column], proseFace,
                     isAhead ? theme.added.ink : theme.ink);
    if (isAhead || (row->verdict == Verdict::Different && column == 2))
      views::paintText(painter, QPointF(cell.left() - signWidth, cell.center().y()),
                       isAhead ? "★" : "≠", proseFace.bold(),
                       isAhead ? theme.added.ink : theme.current.ink);
  }
  return 0;
}

void ComparisonView::rowClicked(int index, double x, Qt::KeyboardModifiers /*modifiers*/) {
  const Row* row = lines_[index].row;
  if (!row || row->subject.mentions.empty())
    return;
  trace::EntityId picked = row->subject.mentions.front().name.entity;
  double left = margin;
  for (const views::Run& run : views::runsOf(row->subject, playhead_.trace(), notation_)) {
    if (run.entity != trace::EntityId::None && left <= x && x < cellRect(rowRect(index), 0).right())
      picked = run.entity;
    left += views::widthOf(run.text, codeFace);
  }
  playhead_.select(picked);
}

} // namespace passlab
