// The passes, with the chapters of the present pass and the steps of the present chapter.
#pragma once

#include "views/widgets/row_view.h"

namespace passlab::views {

struct PassEntry {
  std::string name;
  QString title;
  bool isOn = true;
};

class OutlineView : public RowView {
  Q_OBJECT

public:
  explicit OutlineView(Playhead& playhead);

  void setPasses(std::vector<PassEntry> passes);
  QString textOf(int row) const;

Q_SIGNALS:
  void passToggled(int index);
  /// A pass that is on, but that the playhead's trace lacks. `place` counts only those that are on.
  void absentPassChosen(int place);

private:
  enum class Level : std::uint8_t { Pass, Chapter, Step };
  struct Entry {
    Level level;
    /// Into the passes, the trace's chapters or its steps.
    std::uint32_t index;
  };

  void rebuild();
  /// Null if the pass did not run.
  const trace::PassRun* runOf(std::uint32_t pass) const;
  double paintRow(QPainter& painter, int row, const QRect& rect) const override;
  void paintPass(QPainter& painter, std::uint32_t index, const QRect& rect) const;
  void rowClicked(int row, double x, Qt::KeyboardModifiers modifiers) override;

  std::vector<PassEntry> passes_;
  std::vector<Entry> entries_;
  bool isCollapsed_ = false;
};

} // namespace passlab::views
