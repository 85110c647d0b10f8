// Lists the edges of DOT text in the order in which they are written.
//
// Graphviz expands `A -> {C B}` in the order in which C and B were created, which can swap a
// branch's true and false edges. It also cannot be stopped while it expands `{…} -> {…}` into
// millions of edges, so they are counted here first.
#pragma once

#include "views/layout/dot_lexer.h"

#include <map>
#include <span>

namespace passlab::layout {

/// Maps the tail's and the head's name to the index of each edge between them, in ascending order.
using EdgeIndices = std::multimap<std::pair<std::string, std::string>, std::size_t>;

/// One map per graph. Syntax errors are left to Graphviz. Throws `DotError` if a graph has more
/// than `edgeLimit` edges.
std::vector<EdgeIndices> listWrittenEdges(std::span<const DotToken> tokens, std::size_t edgeLimit);

} // namespace passlab::layout
