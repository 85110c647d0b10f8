// Keeps one diagram's scene in step with the playhead, asking for a layout when a sheet is new.
#pragma once

#include "views/diagram/folding.h"
#include "views/diagram/scene.h"
#include "views/widgets/playhead.h"
#include "views/widgets/sheet_store.h"

#include <QTimer>

#include <deque>
#include <functional>

namespace passlab::views {

/// Lays out diagrams somewhere else, since Graphviz cannot be cancelled and may abort.
class LayoutService {
public:
  /// A geometry, or why there is none.
  using Answer = std::variant<layout::Geometry, QString>;

  virtual ~LayoutService() = default;
  /// An earlier request that has had no answer will get none.
  virtual void layOut(const layout::Request& request, std::function<void(Answer)> done) = 0;
  virtual void cancel() = 0;
};

class SceneSource : public QObject {
  Q_OBJECT

public:
  SceneSource(const Playhead& playhead, std::unique_ptr<LayoutService> layouts);

  /// Brings the scene up to date with the playhead.
  void show(Subject subject);
  void stop();
  /// As `Folding` has them.
  void toggleFold(EntityId block, bool wantsLoop);
  void toggleAllFolds();

  /// While a layout is awaited, it is that of an earlier step. Null if there is none.
  const std::shared_ptr<const Scene>& scene() const { return scene_; }
  bool isWaiting() const { return framing_.sheet && !geometry_ && failure_.isEmpty(); }
  const QString& failure() const { return failure_; }

Q_SIGNALS:
  void changed();

private:
  /// Which part of a diagram to show.
  struct Framing {
    std::shared_ptr<const Sheet> whole;
    Folding folding;
    /// The step that was last brought into sight. The user may fold it away.
    std::optional<StepIndex> step;
    /// The part of `whole` to show.
    std::shared_ptr<const Sheet> sheet;
  };

  Framing framingFor(const Moment& moment, Subject subject);
  void refold();
  void findGeometry();
  std::shared_ptr<const layout::Geometry> knownGeometry(const Sheet& sheet) const;
  void askForGeometry(const Sheet& sheet);
  void publish();
  void lookAhead();

  const Playhead& playhead_;
  std::unique_ptr<LayoutService> layouts_;
  SheetStore sheets_;
  Framing framing_;
  EntityId revealedSelection_ = EntityId::None;
  /// While the user reads a step, the next one in the same direction is framed and laid out.
  QTimer pause_;
  int direction_ = 1;
  std::optional<Framing> ahead_;
  std::shared_ptr<const layout::Geometry> geometry_;
  std::shared_ptr<const Scene> scene_;
  QString failure_;
  std::optional<layout::Request> awaited_;
  /// The latest first. Chapters often share a layout, and going back meets the same ones again.
  std::deque<std::pair<layout::Request, std::shared_ptr<const layout::Geometry>>> recent_;
};

} // namespace passlab::views
