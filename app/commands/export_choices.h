// The options that only `export` has.
#pragma once

#include <string>

namespace passlab {

struct ExportChoices {
  /// Empty if the output's ending tells.
  std::string format;
  /// Of a PNG; 0 for the usual one.
  double scale = 0;
  /// How much of a diagram a slide shows: `auto`, `whole` or `near`.
  std::string frame = "auto";

  bool allSteps = false;
  /// Each of these narrows `allSteps`, and implies it.
  std::string chapter;
  std::string from;
  std::string to;
  /// As `views::findListed` takes it.
  std::string steps;

  bool allFunctions = false;
  bool beforeAfter = false;
  bool quiet = false;
  /// The window has started this export, and sends its program, saved or not, on standard input.
  bool forWindow = false;
};

} // namespace passlab
