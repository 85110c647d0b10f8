#include "views/paint/flow.h"

#include "views/paint/text_painter.h"

#include <QStringList>

#include <span>

namespace passlab::views {
namespace {

constexpr double chipPadding = 7;

} // namespace

void Flow::addWords(const QString& text, Face face, const QColor& ink) {
  bool isFirst = true;
  for (const QString& word : text.split(' ')) {
    if (!std::exchange(isFirst, false))
      addSpace(widthOf(" ", face));
    if (!word.isEmpty())
      add({word, face, ink});
  }
}

void Flow::addSpace(double width) {
  x_ += width;
  wordStart_ = placed_.size();
}

void Flow::add(Piece piece) {
  const double padding = piece.chip ? 2 * chipPadding : 0;
  piece.text = elided(piece.text, piece.face, width_ - padding);
  const double width = widthOf(piece.text, piece.face) + padding;
  const double wordX =
      wordStart_ < placed_.size() ? placed_[wordStart_].rect.x() - origin_.x() : x_;
  if (x_ + width > width_ + 0.5) {
    // A word that fills a line by itself breaks after all.
    const double shift = wordX > 0 && x_ - wordX + width <= width_ ? wordX : x_;
    if (shift != wordX)
      wordStart_ = placed_.size();
    for (Placed& placed : std::span(placed_).subspan(wordStart_))
      placed.rect.translate(-shift, lineHeight_);
    x_ -= shift;
    ++line_;
  }
  placed_.push_back(
      {std::move(piece), {origin_ + QPointF(x_, line_ * lineHeight_), QSizeF(width, lineHeight_)}});
  x_ += width;
}

void Flow::cutAt(double bottom) {
  std::erase_if(placed_, [&](const Placed& placed) { return placed.rect.bottom() > bottom; });
}

void Flow::paint(QPainter& painter) const {
  for (const auto& [piece, rect] : placed_) {
    const double padding = piece.chip ? chipPadding : 0;
    if (piece.chip) {
      const double height = piece.face.pixels + 7;
      const QRectF chip(std::round(rect.left()), std::round(rect.center().y() - height / 2),
                        std::round(rect.width()), height);
      paintRounded(painter, chip, height / 2, piece.chip->fill, QPen(piece.chip->stroke, 1));
    }
    const QPointF start(rect.left() + padding, rect.center().y());
    paintText(painter, start, piece.text, piece.face, piece.ink);
    if (piece.isStruck)
      strikeThrough(painter, start, rect.width() - 2 * padding, piece.ink);
  }
}

trace::EntityId Flow::entityAt(QPointF point) const {
  for (const auto& [piece, rect] : placed_)
    if (rect.contains(point))
      return piece.entity;
  return trace::EntityId::None;
}

} // namespace passlab::views
