// Replays the steps of a sheet, noting every node and link that its graph ever has.
#include "views/diagram/box_contents.h"
#include "views/diagram/sheet.h"

#include <algorithm>
#include <cmath>

namespace passlab::views {
namespace {

using layout::Index;

class Collector {
public:
  explicit Collector(Sheet& sheet) : sheet_(sheet), trace_(sheet.replay->trace()) {}

  void collect(trace::Graph first) {
    trace::State state;
    const trace::Graph& graph = state.graphs[*sheet_.subject] = std::move(first);
    for (const auto& [id, node] : graph.nodes)
      noteNode(id, node);
    for (const auto& [link, label] : graph.links)
      links_.insert(link);
    for (StepIndex step = sheet_.steps.first + 1; step <= sheet_.steps.last; ++step)
      replay(step, state, graph);
    addNodes();
    addEdges();
  }

private:
  struct Extent {
    double titleWidth = 0;
    double rowWidth = 0;
    std::size_t rows = 0;
  };

  void replay(StepIndex step, trace::State& state, const trace::Graph& graph) {
    std::set<EntityId> nodes;
    std::vector<trace::LinkId> links;
    const auto note = [&](const auto& edit) {
      if constexpr (requires { edit.graph; }) {
        if (edit.graph != *sheet_.subject)
          return;
        state.apply(edit);
        if constexpr (requires { edit.node; })
          nodes.insert(edit.node);
        if constexpr (requires { edit.link; })
          links.push_back(edit.link);
      }
    };
    for (const trace::Change& change : trace_.changesOf(step))
      std::visit(note, change);
    // What came and went within the step is never seen.
    for (const EntityId id : nodes)
      if (const trace::Node* node = lookUp(graph.nodes, id))
        noteNode(id, *node);
    for (const trace::LinkId& link : links)
      if (graph.links.contains(link))
        links_.insert(link);
  }

  void noteNode(EntityId id, const trace::Node& node) {
    Extent& extent = extents_[id];
    const QString title = joined(titleRuns(trace_[node.label], trace_, sheet_.notation));
    const QString note = joined(titleRuns(trace_[node.note], trace_, sheet_.notation));
    extent.titleWidth = std::max(extent.titleWidth, widthOf(title, faces::code) + badgeWidth(note));
    const std::vector<Runs> rows = memberRows(node, trace_, sheet_.notation);
    for (const Runs& row : rows)
      extent.rowWidth = std::max(extent.rowWidth, widthOf(joined(row), faces::code));
    extent.rows = std::max(extent.rows, rows.size());
  }

  void addNodes() {
    for (const auto& [id, extent] : extents_) {
      const bool isCard = extent.rows > 0;
      const double width = std::max({extent.titleWidth, extent.rowWidth, 24.0}) +
                           2 * metrics::sidePadding + (isCard ? 0 : 6);
      sheet_.nodeOf[id] = sheet_.nodes.size();
      sheet_.nodes.push_back({id, isCard ? Shape::Card : Shape::Pill});
      sheet_.request.nodes.push_back(
          {static_cast<float>(2 * std::ceil(width / 2)),
           static_cast<float>(isCard ? metrics::cardHeight(extent.rows) : metrics::pillHeight)});
    }
    sheet_.request.slanting = true;
  }

  void addEdges() {
    for (const trace::LinkId& link : links_) {
      sheet_.hasRemarks |= link.style == trace::LinkStyle::Remark;
      const Index* from = lookUp(sheet_.nodeOf, link.from);
      const Index* to = lookUp(sheet_.nodeOf, link.to);
      if (!from || !to || link.style == trace::LinkStyle::Remark ||
          sheet_.connectionOf.contains({*from, *to}))
        continue;
      sheet_.connectionOf[{*from, *to}] = sheet_.connections.size();
      sheet_.connections.push_back(
          {link.from, link.to, static_cast<Index>(sheet_.request.edges.size())});
      sheet_.request.edges.push_back({*from, *to});
    }
  }

  Sheet& sheet_;
  const trace::Trace& trace_;
  std::map<EntityId, Extent> extents_;
  std::set<trace::LinkId> links_;
};

} // namespace

void fillGraphSheet(Sheet& sheet, const Moment& first) {
  const trace::Graph* graph = lookUp(first.after().graphs, *sheet.subject);
  Collector(sheet).collect(graph ? *graph : trace::Graph());
}

} // namespace passlab::views
