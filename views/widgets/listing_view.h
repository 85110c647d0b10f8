// The function as text, at the present step.
#pragma once

#include "views/diagram/lines.h"
#include "views/diagram/type.h"
#include "views/widgets/row_view.h"

namespace passlab::views {

class ListingView : public RowView {
  Q_OBJECT

public:
  explicit ListingView(Playhead& playhead);

  QString textOf(int row) const { return joined(runsOf(row)); }

Q_SIGNALS:
  /// A click with Shift or Ctrl, which leaves the selection alone.
  void secondPicked(EntityId entity);

private:
  struct Entry {
    EntityId block;
    /// Without one, the row is the block's label.
    const ShownLine* line;
  };
  /// A block's lines are worked out only once one of them is wanted.
  struct Stretch {
    EntityId block;
    /// That of its label.
    int firstRow = 0;
    mutable std::optional<std::vector<ShownLine>> lines;
  };

  const std::vector<ShownLine>& linesOf(const Stretch& stretch) const;
  Entry entryAt(int row) const;
  void rebuild();
  void listBlocks();
  bool revealEntity(EntityId entity);
  Runs runsOf(int row) const;
  double paintRow(QPainter& painter, int row, const QRect& rect) const override;
  void rowClicked(int row, double x, Qt::KeyboardModifiers modifiers) override;
  void showEvent(QShowEvent* event) override;

  /// What the stretches were made for. While the view is hidden, they are not kept up.
  std::shared_ptr<const Moment> moment_;
  Notation notation_ = Notation::Llvm;
  std::vector<Stretch> stretches_;
};

} // namespace passlab::views
