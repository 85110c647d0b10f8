// Writes a graph in the DOT language, for other tools to draw.
#pragma once

#include "views/layout/geometry.h"

#include <string>

namespace passlab::layout {

/// Colours are `#rrggbb`. All text is plain: nothing in it has a meaning to DOT.
struct DotGraph {
  struct Node {
    std::string name;
    std::vector<std::string> lines;
    std::string fill;
    std::string border;
  };
  struct Edge {
    Index from = 0;
    Index to = 0;
    std::string label;
    std::string colour;
    bool dashed = false;
    bool arrow = true;
  };

  std::string name;
  std::string background;
  std::string ink;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

std::string dotText(const DotGraph& graph);

} // namespace passlab::layout
