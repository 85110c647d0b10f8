// Words, names and chips, set in lines of a given width.
#pragma once

#include "views/diagram/type.h"
#include "views/paint/theme.h"

#include <QPainter>

namespace passlab::views {

struct Piece {
  QString text;
  Face face;
  QColor ink;
  /// What a click on it selects.
  trace::EntityId entity = trace::EntityId::None;
  /// Set for a chip.
  std::optional<Tone> chip;
  bool isStruck = false;
};

class Flow {
public:
  /// The first line's top left corner is at `origin`.
  Flow(QPointF origin, double width, double lineHeight)
      : origin_(origin), width_(width), lineHeight_(lineHeight) {}

  /// A line may break at each space.
  void addWords(const QString& text, Face face, const QColor& ink);
  /// It stays whole, and on the line of what came just before it.
  void add(Piece piece);
  void addSpace(double width);

  /// Drops the lines that reach below `bottom`.
  void cutAt(double bottom);

  double top() const { return origin_.y(); }
  double height() const { return (line_ + 1) * lineHeight_; }
  void paint(QPainter& painter) const;
  trace::EntityId entityAt(QPointF point) const;

private:
  struct Placed {
    Piece piece;
    QRectF rect;
  };

  QPointF origin_;
  double width_;
  double lineHeight_;
  std::vector<Placed> placed_;
  int line_ = 0;
  double x_ = 0;
  /// The first piece since the last space.
  std::size_t wordStart_ = 0;
};

} // namespace passlab::views
