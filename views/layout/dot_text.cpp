#include "views/layout/dot_text.h"

#include "system/process.h"
#include "views/layout/cgraph.h"

namespace passlab::layout {
namespace {

/// cgraph escapes quotes itself. Within a label, backslashes and entities have a meaning too.
std::string asLabel(const std::string& text) {
  std::string label;
  for (const char letter : text)
    label += letter == '\\' ? "\\\\" : letter == '&' ? "&amp;" : std::string(1, letter);
  return label;
}

} // namespace

std::string dotText(const DotGraph& graph) {
  const OwnedGraph out = openGraph(asLabel(graph.name));
  declare(out, AGRAPH, "bgcolor", graph.background);
  declare(out, AGNODE, "shape", "box");
  declare(out, AGNODE, "style", "rounded,filled");
  for (const int kind : {AGNODE, AGEDGE}) {
    declare(out, kind, "fontname", "monospace");
    declare(out, kind, "fontcolor", graph.ink);
  }

  Agsym_t* text = declare(out, AGNODE, "label", "");
  Agsym_t* fill = declare(out, AGNODE, "fillcolor", "");
  Agsym_t* border = declare(out, AGNODE, "color", "");
  std::vector<Agnode_t*> nodes;
  for (const DotGraph::Node& node : graph.nodes) {
    // cgraph keeps names that start with % for itself.
    std::string name = "n" + std::to_string(nodes.size());
    nodes.push_back(agnode(out.get(), name.data(), 1));
    std::string lines = asLabel(node.name) + "\\l";
    for (const std::string& line : node.lines)
      lines += "  " + asLabel(line) + "\\l";
    set(nodes.back(), text, lines);
    set(nodes.back(), fill, node.fill);
    set(nodes.back(), border, node.border);
  }

  Agsym_t* label = declare(out, AGEDGE, "label", "");
  Agsym_t* colour = declare(out, AGEDGE, "color", "");
  Agsym_t* style = declare(out, AGEDGE, "style", "solid");
  Agsym_t* head = declare(out, AGEDGE, "arrowhead", "normal");
  for (const DotGraph::Edge& edge : graph.edges) {
    Agedge_t* added = agedge(out.get(), nodes[edge.from], nodes[edge.to], nullptr, 1);
    set(added, label, asLabel(edge.label));
    set(added, colour, edge.colour);
    set(added, style, edge.dashed ? "dashed" : "solid");
    set(added, head, edge.arrow ? "normal" : "none");
  }
  return os::writtenBy([&](std::FILE* stream) { agwrite(out.get(), stream); });
}

} // namespace passlab::layout
