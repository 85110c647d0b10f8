// The present chapter's pseudocode, with the step's line marked.
#pragma once

#include "views/widgets/row_view.h"

namespace passlab::views {

class PseudocodeView : public RowView {
public:
  explicit PseudocodeView(Playhead& playhead);

private:
  void follow();
  double paintRow(QPainter& painter, int row, const QRect& rect) const override;

  std::vector<std::string> lines_;
  /// From 1; 0 if the step belongs to no line.
  std::uint32_t current_ = 0;
};

} // namespace passlab::views
