#include "views/widgets/listing_view.h"

#include "views/paint/text_painter.h"

namespace passlab::views {
namespace {

constexpr double labelLeft = 12;
constexpr double lineLeft = 28;

} // namespace

ListingView::ListingView(Playhead& playhead) : RowView(playhead, 20) {
  connect(&playhead, &Playhead::changed, this, &ListingView::rebuild);
  connect(&playhead, &Playhead::selected, this,
          [this] { revealEntity(playhead_.selection().entity()); });
}

void ListingView::showEvent(QShowEvent* /*event*/) {
  rebuild();
}

void ListingView::rebuild() {
  if (isVisible() && moment_ == playhead_.moment() && notation_ == playhead_.notation())
    return;
  moment_ = isVisible() ? playhead_.moment() : nullptr;
  notation_ = playhead_.notation();
  if (!moment_) {
    stretches_.clear();
    setRowCount(0);
    return;
  }
  listBlocks();
  for (const EntityId subject : moment_->subjects())
    if (revealEntity(subject))
      break;
}

void ListingView::listBlocks() {
  const auto isShown = [&](const trace::Line& line) {
    return notation_ == Notation::Llvm || line.textbook != trace::TextId::Empty ||
           line.jump != trace::TextId::Empty;
  };
  stretches_.clear();
  int rows = 0;
  for (const EntityId block : moment_->after().listing.order) {
    const Stretch& stretch = stretches_.emplace_back(Stretch{block, rows});
    rows += 1 + (moment_->editedBlocks().contains(block)
                     ? std::ssize(linesOf(stretch))
                     : std::ranges::count_if(moment_->blockAfter(block)->lines, isShown));
  }
  setRowCount(rows);
}

const std::vector<ShownLine>& ListingView::linesOf(const Stretch& stretch) const {
  if (!stretch.lines)
    stretch.lines = linesAt(*moment_, stretch.block, notation_, true);
  return *stretch.lines;
}

ListingView::Entry ListingView::entryAt(int row) const {
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches_, row, {}, &Stretch::firstRow));
  return {stretch.block,
          row == stretch.firstRow ? nullptr : &linesOf(stretch)[row - stretch.firstRow - 1]};
}

bool ListingView::revealEntity(EntityId entity) {
  const EntityId block = moment_ ? moment_->blockOf(entity) : EntityId::None;
  const auto stretch = std::ranges::find(stretches_, block, &Stretch::block);
  if (stretch == stretches_.end())
    return false;
  const std::vector<ShownLine>& lines = linesOf(*stretch);
  const auto line =
      std::ranges::find_if(lines, [&](const ShownLine& each) { return each.standsFor(entity); });
  reveal(stretch->firstRow +
         (line == lines.end() ? 0 : 1 + static_cast<int>(line - lines.begin())));
  return true;
}

Runs ListingView::runsOf(int row) const {
  const auto [block, line] = entryAt(row);
  const trace::Trace& trace = moment_->trace();
  const trace::Text text = line ? trace::Text{} << trace[line->text] << trace[line->jump]
                                : trace::Text{} << block << ":";
  return wrapped(views::runsOf(text, trace, notation_), 400, 1, 0).front();
}

double ListingView::paintRow(QPainter& painter, int row, const QRect& rect) const {
  const auto [block, line] = entryAt(row);
  const Theme& theme = playhead_.theme();
  const EntityId selected = playhead_.selection().entity();
  const Role role = line ? roleOf(*line, *moment_) : moment_->roleOf(block);
  paintLineMarks(painter, rect, rect.left() + (line ? 14 : 3), role, line ? line->edit : Edit::None,
                 line ? line->standsFor(selected) : block == selected, theme);

  const Runs runs = runsOf(row);
  const QPointF start(rect.left() + (line ? lineLeft : labelLeft), QRectF(rect).center().y());
  if (line)
    paintCode(painter, start, runs, {*moment_, playhead_.selection(), theme},
              role == Role::Removed);
  else
    paintText(painter, start, joined(runs), faces::code.bold(), theme.ink);
  double end = start.x() + widthOf(joined(runs), faces::code) + 12;
  if (const trace::TextId* badge = lookUp(moment_->after().badges, line ? line->id : block)) {
    const QString words = stringOf(moment_->trace()[*badge], moment_->trace(), notation_);
    paintText(painter, QPointF(end, start.y()), words, faces::badge, theme.of(role).ink);
    end += widthOf(words, faces::badge) + 12;
  }
  return end;
}

void ListingView::rowClicked(int row, double x, Qt::KeyboardModifiers modifiers) {
  const auto [block, line] = entryAt(row);
  EntityId entity = line ? nameAt(runsOf(row), x - lineLeft) : block;
  entity = entity == EntityId::None ? line->id : entity;
  if (modifiers & (Qt::ShiftModifier | Qt::ControlModifier))
    Q_EMIT secondPicked(entity);
  else
    playhead_.select(entity);
}

} // namespace passlab::views
