// What stands in a box, and how much room that takes. Sheets measure it and scenes show it.
#pragma once

#include "engine/trace/state.h"
#include "views/diagram/type.h"

namespace passlab::views {

namespace metrics {
constexpr double titleHeight = 24;
constexpr double rowHeight = 19;
/// Above the first row and below the last.
constexpr double rowPadding = 4;
/// Before a row, with room for the sign of an edit.
constexpr double rowIndent = 20;
constexpr double sidePadding = 10;
/// Between a text and its badge.
constexpr double badgeGap = 14;
constexpr double pillHeight = 26;
/// For the cases of several arms in one fold.
constexpr double sharedTagWidth = 110;
constexpr double tagHeight = 18;
constexpr double foldHeight = 48;
/// In an overview, a longer block shows only the rows around the step's.
constexpr std::size_t mostOverviewRows = 18;
/// A longer instruction is wrapped.
constexpr int instructionColumns = 58;

constexpr double cardHeight(std::size_t rows) {
  return titleHeight + 2 * rowPadding + rows * rowHeight;
}
} // namespace metrics

/// A name that is too long for a box loses its end.
Runs titleRuns(const trace::Text& text, const trace::Trace& trace, trace::Notation notation);
/// A long instruction takes several rows.
std::vector<Runs> instructionRows(trace::TextId text, const trace::Trace& trace,
                                  trace::Notation notation);
/// A node's members, several to a row.
std::vector<Runs> memberRows(const trace::Node& node, const trace::Trace& trace,
                             trace::Notation notation);
/// "1, 2, 7" for the edges that a switch has to one block.
QString caseList(const std::vector<trace::TextId>& labels, const trace::Trace& trace);
/// On the tag of a plain jump, from a block that has a switch at another step.
constexpr const char* jumpSign = "↓";

QString foldCaption(std::size_t blocks, bool isLoop);

/// The room that a badge adds to its row.
double badgeWidth(const QString& badge);

} // namespace passlab::views
