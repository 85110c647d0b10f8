#include "views/diagram/box_contents.h"

#include <QStringList>

namespace passlab::views {

Runs titleRuns(const trace::Text& text, const trace::Trace& trace, trace::Notation notation) {
  return wrapped(runsOf(text, trace, notation), 44, 1, 0).front();
}

std::vector<Runs> instructionRows(trace::TextId text, const trace::Trace& trace,
                                  trace::Notation notation) {
  return wrapped(runsOf(trace[text], trace, notation), metrics::instructionColumns, 4, 4);
}

std::vector<Runs> memberRows(const trace::Node& node, const trace::Trace& trace,
                             trace::Notation notation) {
  constexpr int columns = 26;
  constexpr std::size_t mostRows = 6;
  std::vector<Runs> rows;
  qsizetype used = columns;
  for (std::size_t index = 0; index < node.members.size(); ++index) {
    const Runs member = titleRuns(trace[node.members[index]], trace, notation);
    const qsizetype length = joined(member).size();
    const bool needsRow = used + 2 + length > columns;
    if (needsRow && rows.size() + 1 == mostRows && index + 1 < node.members.size()) {
      rows.push_back({{QString("and %1 more").arg(node.members.size() - index)}});
      break;
    }
    if (needsRow)
      rows.emplace_back();
    else
      rows.back().push_back({", "});
    used = needsRow ? length : used + 2 + length;
    rows.back().insert(rows.back().end(), member.begin(), member.end());
  }
  return rows;
}

QString caseList(const std::vector<trace::TextId>& labels, const trace::Trace& trace) {
  // Three or more values in a row read as a span.
  QStringList parts;
  const auto numberAt = [&](std::size_t index) {
    bool isNumber = false;
    const qlonglong number = displayed(trace[labels[index]].words).toLongLong(&isNumber);
    return isNumber ? std::optional(number) : std::nullopt;
  };
  for (std::size_t first = 0, last = 0; first < labels.size(); first = ++last) {
    while (last + 1 < labels.size() && numberAt(last) && numberAt(last + 1) > numberAt(last) &&
           *numberAt(last + 1) - 1 == *numberAt(last))
      ++last;
    last = last - first < 2 ? first : last;
    if (labels[first] != trace::TextId::Empty)
      parts << displayed(trace[labels[first]].words) +
                   (last > first ? ".." + displayed(trace[labels[last]].words) : "");
  }
  constexpr qsizetype most = 6;
  if (parts.size() > most)
    return parts.first(most - 1).join(", ") + QString(" and %1 more").arg(parts.size() - most + 1);
  return parts.join(", ");
}

QString foldCaption(std::size_t blocks, bool isLoop) {
  return QString("▸ %1%2 block%3")
      .arg(isLoop ? "loop of " : "")
      .arg(blocks)
      .arg(blocks == 1 ? "" : "s");
}

double badgeWidth(const QString& badge) {
  return badge.isEmpty() ? 0 : metrics::badgeGap + widthOf(badge, faces::badge);
}

} // namespace passlab::views
