// A whole step on a 16:9 page: the CFG at full height, and beside it the title, the reason, the
// chapter's graph and the algorithm's tables.
#pragma once

#include "views/export/page.h"

namespace passlab::views {

/// How much of a diagram a slide shows.
enum class Framing : std::uint8_t {
  /// All of it, if it can then be read.
  Automatic,
  Whole,
  /// What the step is about, with a map of the whole.
  Near,
};

/// Where the parts stand. It serves the same steps as the CFG's sheet, so that nothing moves
/// between them. A part that they lack has a null rectangle.
struct SlidePlan {
  Framing framing = Framing::Automatic;
  QRectF cfg;
  QRectF words;
  /// The lines that the step marks, if the CFG shows them small.
  QRectF lines;
  QRectF graph;
  QRectF state;
  double stateScale = 1;
};

/// None if the step's chapter has no second diagram of its own.
Subject graphOnSlide(const Moment& moment);

// For both, `graph` shows what `graphOnSlide` names, or is null.
SlidePlan planSlides(const Scene& cfg, const Scene* graph, Framing framing);
Page slidePage(const SlidePlan& plan, std::shared_ptr<const Scene> cfg,
               std::shared_ptr<const Scene> graph, const Theme& theme);

} // namespace passlab::views
