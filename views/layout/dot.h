// Has Graphviz's dot place a region's cells, for short and straight edges.
#pragma once

#include "views/layout/problem.h"

#include <map>
#include <memory>

struct GVC_s;

namespace passlab::layout {

/// Graphviz is not thread-safe, and aborts on some graphs: keep this out of the window's process.
class Dot {
public:
  Dot();

  /// Sets each cell's x. Throws `std::runtime_error` if Graphviz fails.
  void place(Layers& layers);

private:
  /// The middles of its boxes.
  std::vector<double> solve(const Problem& problem);

  std::unique_ptr<GVC_s, int (*)(GVC_s*)> context_;
  /// From one chapter to the next, most regions stay as they were.
  std::map<Problem, std::vector<double>> solved_;
};

} // namespace passlab::layout
