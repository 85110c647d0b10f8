#include "views/export/storyboard.h"

#include "views/export/export.h"
#include "views/layout/layout.h"
#include "views/layout/limit.h"

namespace passlab::views {

std::shared_ptr<const Scene> Storyboard::sceneOf(std::shared_ptr<const Moment> moment,
                                                 Subject subject, bool folds) {
  Track& track = tracks_[subject];
  std::shared_ptr<const Sheet> sheet = track.drawing.sheet;
  if (!track.whole || !track.whole->serves(*moment, subject, staging_.notation)) {
    track.whole = std::make_shared<Sheet>(sheetAt(*moment, subject, staging_.notation));
    sheet = folds ? track.folding.apply(track.whole) : track.whole;
  }
  while (track.folding.reveal(*moment, *sheet))
    sheet = track.folding.apply(track.whole);

  const Sheet* last = track.drawing.sheet.get();
  try {
    if (!last || (last != sheet.get() && last->request != sheet->request))
      track.drawing.geometry = std::make_shared<layout::Geometry>(
          sheet->nodes.empty() ? layout::Geometry() : layOut(sheet->request, dot_));
  } catch (const layout::TooLargeError& error) {
    throw ExportError(std::string("the diagram is too large to draw: ") + error.what() +
                      (folds ? "" : "; --fold draws an overview"));
  }
  track.drawing.sheet = std::move(sheet);
  return std::make_shared<Scene>(views::sceneOf(track.drawing, std::move(moment)));
}

std::shared_ptr<const Scene> Storyboard::sceneAt(StepIndex step, Subject subject) {
  return sceneOf(std::make_shared<Moment>(replay_, step), subject, staging_.folds);
}

Page Storyboard::slideAt(StepIndex step) {
  const auto moment = std::make_shared<const Moment>(replay_, step);
  const bool folds = staging_.folds || staging_.framing != Framing::Whole;
  const std::shared_ptr<const Scene> cfg = sceneOf(moment, std::nullopt, folds);
  const Subject subject = graphOnSlide(*moment);
  const auto graph = subject ? sceneOf(moment, subject, folds) : nullptr;
  const StepIndex first = cfg->drawing.sheet->steps.first;
  if (std::exchange(planned_, first) != first)
    plan_ = planSlides(*cfg, graph.get(), staging_.framing);
  return slidePage(plan_, cfg, graph, *staging_.theme);
}

} // namespace passlab::views
