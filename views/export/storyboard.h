// Turns the steps of a trace into pages. It runs Graphviz, so keep it out of the window's process.
#pragma once

#include "views/diagram/folding.h"
#include "views/export/slide.h"
#include "views/layout/dot.h"

namespace passlab::views {

/// How each page is to look.
struct Staging {
  Notation notation = Notation::Llvm;
  const Theme* theme = nullptr;
  /// A slide folds a large diagram in any case.
  bool folds = false;
  Framing framing = Framing::Automatic;
};

class Storyboard {
public:
  Storyboard(std::shared_ptr<const trace::Replay> replay, const Staging& staging, layout::Dot& dot)
      : replay_(std::move(replay)), staging_(staging), dot_(dot) {}

  std::shared_ptr<const Scene> sceneAt(StepIndex step, Subject subject);
  Page slideAt(StepIndex step);

private:
  /// One diagram, as the last step left it.
  struct Track {
    std::shared_ptr<const Sheet> whole;
    Folding folding;
    Drawing drawing;
  };

  std::shared_ptr<const Scene> sceneOf(std::shared_ptr<const Moment> moment, Subject subject,
                                       bool folds);

  std::shared_ptr<const trace::Replay> replay_;
  Staging staging_;
  layout::Dot& dot_;
  std::map<Subject, Track> tracks_;
  /// The first step of the sheet that `plan_` is for.
  std::optional<StepIndex> planned_;
  SlidePlan plan_;
};

} // namespace passlab::views
