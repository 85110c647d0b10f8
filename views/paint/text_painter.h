// Paints single lines of text, and lines of code with their names marked.
#pragma once

#include "views/diagram/lines.h"
#include "views/diagram/selection.h"
#include "views/diagram/type.h"
#include "views/paint/theme.h"

#include <QPainter>

namespace passlab::views {

/// `start` is the left end of the text, at half the height of its capitals.
void paintText(QPainter& painter, QPointF start, const QString& text, Face face, const QColor& ink);
/// Centred from top to bottom in `rect`, and cut short if it is wider.
void paintText(QPainter& painter, const QRectF& rect, const QString& text, Face face,
               const QColor& ink, Qt::Alignment alignment = Qt::AlignLeft);
void strikeThrough(QPainter& painter, QPointF start, double width, const QColor& ink);
void paintRounded(QPainter& painter, const QRectF& rect, double radius, const QColor& fill,
                  const QPen& outline = Qt::NoPen);

/// What decides how a name in code looks.
struct CodeStyle {
  const Moment& moment;
  const Selection& selection;
  const Theme& theme;
};

/// Values that the step names are bold, and the selected one is underlined on a tint.
void paintCode(QPainter& painter, QPointF start, const Runs& runs, const CodeStyle& style,
               bool isRemoved = false);
/// The band behind a line of code, and the sign of its edit at `signX`.
void paintLineMarks(QPainter& painter, const QRectF& rect, double signX, Role role, Edit edit,
                    bool isSelected, const Theme& theme);

} // namespace passlab::views
