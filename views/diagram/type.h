// Fonts, and text cut into runs that can be measured, painted and clicked.
#pragma once

#include "engine/trace/trace.h"

#include <QFont>
#include <QGlyphRun>
#include <QString>

namespace passlab::views {

struct Face {
  bool isCode = false;
  int pixels = 13;
  bool isBold = false;

  constexpr Face bold() const { return {isCode, pixels, true}; }
  auto operator<=>(const Face&) const = default;
};

namespace faces {
constexpr Face code{true, 13};
constexpr Face prose{false, 13};
constexpr Face badge{false, 11, true};
} // namespace faces

/// Unhinted, so that a text takes the same share of its box at every zoom.
const QFont& fontOf(Face face);
double widthOf(const QString& text, Face face);
/// Cuts the end off a text that is wider.
QString elided(const QString& text, Face face, double width);

struct Glyphs {
  QList<QGlyphRun> runs;
  /// From their origin down to the baseline.
  double ascent = 0;
};
Glyphs glyphsOf(const QString& text, Face face);

/// One name, or the words between two.
struct Run {
  QString text;
  trace::EntityId entity = trace::EntityId::None;
};
using Runs = std::vector<Run>;

/// Control characters, which a quoted LLVM name may hold, become visible.
QString displayed(std::string_view text);
Runs runsOf(const trace::Text& text, const trace::Trace& trace, trace::Notation notation);
QString joined(const Runs& runs);
/// The name that lies `x` from the start of a line of code, or None.
trace::EntityId nameAt(const Runs& runs, double x);
inline QString stringOf(const trace::Text& text, const trace::Trace& trace,
                        trace::Notation notation) {
  return joined(runsOf(text, trace, notation));
}

/// Breaks at spaces into rows of at most `columns` characters. What does not fit in `mostRows`
/// becomes an ellipsis.
std::vector<Runs> wrapped(const Runs& runs, int columns, std::size_t mostRows, int indent);

} // namespace passlab::views
