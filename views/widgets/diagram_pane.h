// The CFG, or the graph beside it, with its zoom controls.
#pragma once

#include "views/widgets/diagram_view.h"
#include "views/widgets/pane.h"
#include "views/widgets/scene_source.h"

#include <QTimer>

namespace passlab::views {

class DiagramPane : public Pane {
  Q_OBJECT

public:
  enum class Shows : std::uint8_t { Cfg, Graphs };

  DiagramPane(Shows shows, Playhead& playhead, std::unique_ptr<LayoutService> layouts);

  DiagramView& view() { return *view_; }
  Subject subject() const { return subject_; }
  /// Until the steps call for another graph.
  void showGraph(trace::GraphId graph);
  /// The selected block, or else the step's. A header folds its loop.
  void toggleFold();
  void toggleAllFolds() { source_.toggleAllFolds(); }
  /// Whether the view shows the playhead's step, and has come to rest.
  bool isSettled() const { return !source_.isWaiting() && !view_->isMoving(); }

Q_SIGNALS:
  void subjectChanged();

private:
  void addZoomControls();
  void followStep();
  void showScene();

  Playhead& playhead_;
  SceneSource source_;
  DiagramView* view_;
  Notice* slow_ = new Notice("info");
  QTimer patience_;
  Subject subject_;
  /// The graph that the last step called for.
  Subject followed_;
};

} // namespace passlab::views
