// The algorithm's tables at one step, with what the step changed marked, under the facts about
// the selection.
#pragma once

#include "views/diagram/selection.h"
#include "views/paint/flow.h"

namespace passlab::views {

/// Stretches of a number line, on the scale that their table shares.
struct NumberLine {
  QRectF rect;
  trace::Interval scale;
  std::vector<trace::Interval> bars;
  Role role = Role::Plain;
  bool showsScale = false;
};

struct StateCard {
  std::vector<Flow> flows;
  std::vector<NumberLine> numberLines;
  /// The heights of the lines between sections.
  std::vector<double> rules;
  /// Behind the rows that the step changed.
  std::vector<QRectF> bands;
  double width = 0;
  double height = 0;
  /// What the step changed; null if it changed no table.
  QRectF changed;

  void paint(QPainter& painter, const Theme& theme) const;
  EntityId entityAt(QPointF point) const;
};

/// Of a long table or list, it holds only the part around the change.
StateCard stateCardOf(const Moment& moment, const Selection& selection, Notation notation,
                      const Theme& theme, double width);

} // namespace passlab::views
