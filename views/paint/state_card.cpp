#include "views/paint/state_card.h"

#include "views/paint/text_painter.h"

namespace passlab::views {
namespace {

void paintNumberLine(QPainter& painter, const NumberLine& line, const Theme& theme) {
  const double span = line.scale.high - line.scale.low;
  const auto xOf = [&](double value) {
    return line.rect.left() +
           line.rect.width() * (span > 0 ? (value - line.scale.low) / span : 0.5);
  };
  const double y = line.rect.top() + 5;
  painter.fillRect(QRectF(line.rect.left(), y, line.rect.width(), 1), theme.plain.stroke);
  if (line.scale.low < 0 && 0 < line.scale.high)
    painter.fillRect(QRectF(xOf(0), y - 5, 1, 11), theme.plain.stroke);
  for (const trace::Interval& bar : line.bars)
    paintRounded(painter,
                 QRectF(QPointF(xOf(bar.low) - 3, y - 3), QPointF(xOf(bar.high) + 3, y + 4)), 3.5,
                 line.role == Role::Plain ? theme.passed : theme.of(line.role).stroke);
  if (!line.showsScale)
    return;
  const QRectF labels(line.rect.left() - 3, y + 6, line.rect.width() + 6, 14);
  const Face face{false, 10};
  paintText(painter, labels, QString::number(line.scale.low, 'g', 12), face, theme.mutedInk);
  paintText(painter, labels, QString::number(line.scale.high, 'g', 12), face, theme.mutedInk,
            Qt::AlignRight);
}

} // namespace

void StateCard::paint(QPainter& painter, const Theme& theme) const {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const QRectF& band : bands)
    painter.fillRect(band, mixed(theme.paper, theme.added.fill, 0.45));
  for (const double y : rules)
    painter.fillRect(QRectF(12, y, width - 24, 1), mixed(theme.paper, theme.rule, 0.6));
  for (const NumberLine& line : numberLines)
    paintNumberLine(painter, line, theme);
  const QRectF shown = painter.clipBoundingRect();
  for (const Flow& flow : flows)
    if (shown.isNull() || (flow.top() < shown.bottom() && flow.top() + flow.height() > shown.top()))
      flow.paint(painter);
}

EntityId StateCard::entityAt(QPointF point) const {
  for (const Flow& flow : flows)
    if (const EntityId entity = flow.entityAt(point); entity != EntityId::None)
      return entity;
  return EntityId::None;
}

} // namespace passlab::views
