#include "views/paint/text_painter.h"

#include <QPaintEngine>

#include <cmath>

namespace passlab::views {

void paintText(QPainter& painter, QPointF start, const QString& text, Face face,
               const QColor& ink) {
  if (text.isEmpty())
    return;
  const QPointF baseline(start.x(), std::round(start.y() + 0.35 * face.pixels));
  painter.setPen(ink);
  // Files keep text as text. Pixels need only the glyphs, which saves shaping them again.
  if (painter.paintEngine()->type() != QPaintEngine::Raster) {
    painter.setFont(fontOf(face));
    painter.drawText(baseline, text);
    return;
  }
  const Glyphs glyphs = glyphsOf(text, face);
  for (const QGlyphRun& run : glyphs.runs)
    painter.drawGlyphRun(baseline - QPointF(0, glyphs.ascent), run);
}

void paintText(QPainter& painter, const QRectF& rect, const QString& text, Face face,
               const QColor& ink, Qt::Alignment alignment) {
  if (text.isEmpty())
    return;
  const QString shown = elided(text, face, rect.width());
  const double spare = alignment == Qt::AlignLeft ? 0 : rect.width() - widthOf(shown, face);
  const double x = rect.left() + (alignment == Qt::AlignHCenter ? spare / 2 : spare);
  paintText(painter, QPointF(x, rect.center().y()), shown, face, ink);
}

void strikeThrough(QPainter& painter, QPointF start, double width, const QColor& ink) {
  painter.fillRect(QRectF(start.x(), std::round(start.y()), width, 1), ink);
}

void paintRounded(QPainter& painter, const QRectF& rect, double radius, const QColor& fill,
                  const QPen& outline) {
  painter.setPen(outline);
  painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
  // A thin outline is sharp only in the middle of a pixel.
  const double inset = outline.style() == Qt::NoPen || outline.widthF() >= 2 ? 0 : 0.5;
  painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius);
}

void paintCode(QPainter& painter, QPointF start, const Runs& runs, const CodeStyle& style,
               bool isRemoved) {
  const QColor& ink = isRemoved ? style.theme.blamed.ink : style.theme.ink;
  QPointF next = start;
  QString plain;
  const auto paintPlain = [&] {
    paintText(painter, next, plain, faces::code, ink);
    next.rx() += widthOf(std::exchange(plain, {}), faces::code);
  };
  for (const Run& run : runs) {
    const Relation relation = style.selection.relationOf(run.entity);
    const bool isValue = style.moment.trace()[run.entity].kind != trace::EntityKind::Block;
    const bool isNamed = isValue && style.moment.mentions(run.entity);
    if (!isNamed && (!isValue || relation == Relation::Unrelated) &&
        relation != Relation::Selected) {
      plain += run.text;
      continue;
    }
    paintPlain();
    const double width = widthOf(run.text, faces::code);
    if (relation != Relation::Unrelated)
      paintRounded(painter, {next.x() - 1, next.y() - 8, width + 2, 16}, 3,
                   style.theme.selected.fill);
    if (relation == Relation::Selected)
      painter.fillRect(QRectF(next.x(), std::round(next.y()) + 7, width, 1.5),
                       style.theme.selected.stroke);
    paintText(painter, next, run.text, isNamed ? faces::code.bold() : faces::code, ink);
    next.rx() += width;
  }
  paintPlain();
  if (isRemoved)
    strikeThrough(painter, start, next.x() - start.x(), ink);
}

void paintLineMarks(QPainter& painter, const QRectF& rect, double signX, Role role, Edit edit,
                    bool isSelected, const Theme& theme) {
  if (role != Role::Plain)
    painter.fillRect(rect, theme.of(role).fill);
  if (isSelected)
    painter.fillRect(QRectF(rect.topLeft(), QSizeF(3, rect.height())), theme.selected.stroke);
  const char* sign = edit == Edit::Added                            ? "+"
                     : edit == Edit::Removed                        ? "−"
                     : edit == Edit::Changed                        ? "~"
                     : role == Role::Blamed                         ? "!"
                     : role == Role::Plain || role == Role::Removed ? ""
                                                                    : "›";
  paintText(painter, QPointF(signX, rect.center().y()), sign, faces::code.bold(),
            theme.of(role).ink);
}

} // namespace passlab::views
