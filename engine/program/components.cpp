#include "engine/program/components.h"

#include <llvm/ADT/SCCIterator.h>

namespace passlab {
namespace {

struct Vertex {
  std::vector<const Vertex*> successors;
};

struct VertexTraits {
  using NodeRef = const Vertex*;
  using ChildIteratorType = std::vector<const Vertex*>::const_iterator;

  static NodeRef getEntryNode(NodeRef vertex) { return vertex; }
  static ChildIteratorType child_begin(NodeRef vertex) { return vertex->successors.begin(); }
  static ChildIteratorType child_end(NodeRef vertex) { return vertex->successors.end(); }
};

} // namespace

std::vector<Component> stronglyConnectedComponents(const Adjacency& successors) {
  // The search starts from one extra vertex that leads to all the others.
  std::vector<Vertex> vertices(successors.size());
  Vertex start;
  for (const auto& [vertex, targets] : llvm::zip(vertices, successors)) {
    start.successors.push_back(&vertex);
    for (const unsigned target : targets)
      vertex.successors.push_back(&vertices[target]);
  }

  std::vector<Component> components;
  for (auto found = llvm::scc_iterator<const Vertex*, VertexTraits>::begin(&start);
       found->front() != &start; ++found) {
    Component component{.hasCycle = found.hasCycle()};
    for (const Vertex* vertex : *found)
      component.nodes.push_back(vertex - vertices.data());
    llvm::sort(component.nodes);
    components.push_back(std::move(component));
  }
  return components;
}

} // namespace passlab
