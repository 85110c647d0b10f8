// Strongly connected components of any small graph, through LLVM's `scc_iterator`.
#pragma once

#include <vector>

namespace passlab {

/// A graph on the nodes 0, 1, 2, …, as each node's successors.
using Adjacency = std::vector<std::vector<unsigned>>;

struct Component {
  /// In rising order.
  std::vector<unsigned> nodes;
  /// False only for a single node without an edge to itself.
  bool hasCycle = false;
};

/// Each component comes after all those that it can reach.
std::vector<Component> stronglyConnectedComponents(const Adjacency& successors);

} // namespace passlab
