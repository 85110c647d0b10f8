// Reads graphs in the DOT language, with Graphviz's own parser.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace passlab::layout {

/// Nodes and edges are in the order of their first mention.
struct ParsedGraph {
  struct Edge {
    std::size_t to = 0;
    std::string label;
  };
  struct Node {
    std::string name;
    std::vector<Edge> edges;
  };

  /// Empty if it has none.
  std::string name;
  bool isDirected = true;
  /// Its `root` attribute.
  std::string root;
  std::vector<Node> nodes;
};

struct DotError : std::runtime_error {
  DotError(const std::string& message, std::uint32_t line)
      : std::runtime_error(message), line(line) {}

  /// From 1; 0 if unknown.
  std::uint32_t line;
};

/// Every graph in the text. Throws `DotError`, also for Graphviz's warnings and for a graph with
/// more than `edgeLimit` edges.
std::vector<ParsedGraph> readDot(const std::string& text, std::size_t edgeLimit);

} // namespace passlab::layout
