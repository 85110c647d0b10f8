// Graphviz's C interface, with ownership and without its casts.
#pragma once

#include <cgraph.h>
#include <memory>
#include <string>

namespace passlab::layout {

using OwnedGraph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

inline OwnedGraph openGraph(std::string name) {
  return {agopen(name.data(), Agdirected, nullptr), agclose};
}

/// `kind` is AGRAPH, AGNODE or AGEDGE.
inline Agsym_t* declare(const OwnedGraph& graph, int kind, std::string name, std::string value) {
  return agattr(graph.get(), kind, name.data(), value.data());
}

inline void set(void* object, Agsym_t* attribute, std::string value) {
  agxset(object, attribute, value.data());
}

} // namespace passlab::layout
