#include "views/layout/dot.h"

#include "views/layout/cgraph.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <gvc.h>
#include <set>

// NOLINTNEXTLINE(readability-identifier-naming): Graphviz's own name.
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace passlab::layout {
namespace {

constexpr std::size_t mostRemembered = 20000;
/// dot's time is quadratic in the boxes. Real functions stay below 200 in a region; a complete
/// graph of 60 nodes has over 6,000, since each of its long edges takes a lane in many rows.
constexpr std::size_t dotBoxLimit = 1000;

/// Only the layout engine: finding the other plugins would take longer than most layouts.
GVC_t* openContext() {
  static const std::array<lt_symlist_t, 2> plugins{
      {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {nullptr, nullptr}}};
  return gvContextPlugins(plugins.data(), 0);
}

std::string inches(double points) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), points / 72).ptr};
}

std::string portName(int offset) {
  return "p" + std::to_string(offset);
}

/// A row of empty cells, with a thin named one at each port.
std::string tableWithPorts(int width, const std::set<int>& ports) {
  std::string html = R"(<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>)";
  int reached = 0;
  const auto addCell = [&](int end, const std::string& attributes) {
    if (end > reached)
      html +=
          R"(<TD HEIGHT="8" WIDTH=")" + std::to_string(end - reached) + '"' + attributes + "></TD>";
    reached = std::max(reached, end);
  };
  for (const int port : ports) {
    addCell(port - 1, "");
    addCell(std::max(port + 1, reached + 1), " PORT=\"" + portName(port) + '"');
  }
  addCell(width, "");
  return html + "</TR></TABLE>";
}

/// The middles of the boxes, with each row packed and centred. Linear, but the wires bend more
/// than dot's.
std::vector<double> packRows(const Problem& problem) {
  std::vector<Index> rows(problem.widths.size());
  for (const Problem::Arrow& arrow : problem.arrows)
    rows[arrow.to] = rows[arrow.from] + 1;
  std::vector<double> rowWidths(rows.back() + 1);
  std::vector<double> middles(rows.size());
  for (std::size_t box = 0; box < rows.size(); ++box) {
    middles[box] = rowWidths[rows[box]] + problem.widths[box] / 2.0;
    rowWidths[rows[box]] += problem.widths[box] + boxGap;
  }
  for (std::size_t box = 0; box < rows.size(); ++box)
    middles[box] = std::round(middles[box] - rowWidths[rows[box]] / 2);
  return middles;
}

} // namespace

Dot::Dot() : context_(openContext(), gvFreeContext) {}

void Dot::place(Layers& layers) {
  if (solved_.size() > mostRemembered)
    solved_.clear();
  Reduction reduction(layers);
  if (reduction.problem().widths.size() > dotBoxLimit) {
    reduction.apply(packRows(reduction.problem()));
    return;
  }
  auto known = solved_.find(reduction.problem());
  if (known == solved_.end())
    known = solved_.emplace(reduction.problem(), solve(reduction.problem())).first;
  reduction.apply(known->second);
}

std::vector<double> Dot::solve(const Problem& problem) {
  if (problem.arrows.empty())
    return {0};
  const OwnedGraph graph = openGraph("region");
  declare(graph, AGRAPH, "splines", "none");
  declare(graph, AGRAPH, "nodesep", inches(boxGap));
  declare(graph, AGNODE, "height", "0.1");
  Agsym_t* shape = declare(graph, AGNODE, "shape", "box");
  Agsym_t* fixed = declare(graph, AGNODE, "fixedsize", "true");
  Agsym_t* label = declare(graph, AGNODE, "label", "");
  Agsym_t* width = declare(graph, AGNODE, "width", "0");
  Agsym_t* weight = declare(graph, AGEDGE, "weight", "1");
  Agsym_t* tailPort = declare(graph, AGEDGE, "tailport", "");
  Agsym_t* headPort = declare(graph, AGEDGE, "headport", "");

  std::vector<Agnode_t*> nodes;
  for (const int points : problem.widths) {
    nodes.push_back(agnode(graph.get(), nullptr, 1));
    set(nodes.back(), width, inches(points));
  }
  std::map<Index, std::set<int>> ports;
  for (const Problem::Arrow& arrow : problem.arrows) {
    Agedge_t* edge = agedge(graph.get(), nodes[arrow.from], nodes[arrow.to], nullptr, 1);
    set(edge, weight, std::to_string(arrow.weight));
    if (arrow.fromPort >= 0) {
      ports[arrow.from].insert(arrow.fromPort);
      set(edge, tailPort, portName(arrow.fromPort) + ":s");
    }
    if (arrow.toPort >= 0) {
      ports[arrow.to].insert(arrow.toPort);
      set(edge, headPort, portName(arrow.toPort) + ":n");
    }
  }
  for (const auto& [box, offsets] : ports) {
    set(nodes[box], shape, "plain");
    set(nodes[box], fixed, "false");
    // The copy goes with the graph.
    agxset(nodes[box], label,
           agstrdup_html(graph.get(), tableWithPorts(problem.widths[box], offsets).data()));
  }

  if (gvLayout(context_.get(), graph.get(), "dot") != 0)
    throw std::runtime_error("Graphviz could not lay out the diagram");
  std::vector<double> middles;
  middles.reserve(nodes.size());
  for (Agnode_t* node : nodes)
    middles.push_back(std::round(ND_coord(node).x));
  gvFreeLayout(context_.get(), graph.get());
  return middles;
}

} // namespace passlab::layout
