// Replays a chapter, noting every block and edge and the most room that each block needs.
#include "views/diagram/block_edits.h"
#include "views/diagram/box_contents.h"
#include "views/diagram/lines.h"
#include "views/diagram/sheet.h"

#include <algorithm>
#include <cmath>

namespace passlab::views {
namespace {

using layout::Index;
using trace::TextId;

/// Room for the usual badges is always kept, so that most chapters share one layout.
constexpr double leastBadgeWidth = 84;
constexpr double leastCardWidth = 132;

class Collector {
public:
  Collector(Sheet& sheet, MeasuredLines& measured)
      : sheet_(sheet), trace_(sheet.replay->trace()), extents_(measured) {}

  void collect(const Moment& first) {
    for (StepIndex step = sheet_.steps.first; step <= sheet_.steps.last; ++step)
      for (const trace::Change& change : trace_.changesOf(step))
        noteBadge(change);

    for (const EntityId id : first.after().listing.order) {
      static const trace::Block nothing;
      const trace::Block* before = first.blockBefore(id);
      noteBlock(id, before ? *before : nothing, *first.blockAfter(id));
    }
    for (const auto& [id, before] : first.editedBlocks())
      if (before && !first.blockAfter(id))
        noteBlock(id, *before, *before);
    BlockEdits edits(first.after().listing);
    for (StepIndex step = sheet_.steps.first + 1; step <= sheet_.steps.last; ++step)
      for (const auto& [id, edit] : edits.follow(trace_.changesOf(step))) {
        if (!edit.isRemoved)
          noteBlock(id, edit.before, edit.after);
        else if (const Index* gone = lookUp(sheet_.nodeOf, id))
          seen_[*gone].rows = 0;
      }
    addLoops();
    addEdges();
  }

private:
  struct Exit {
    EntityId target;
    bool isLabelled = false;
    double tagWidth = 0;
  };
  struct Seen {
    trace::Nesting nesting;
    std::vector<Exit> exits;
    bool isSwitch = false;
    /// As of the step that the replay has reached.
    std::size_t rows = 0;
  };

  void noteBadge(const trace::Change& change) {
    if (const auto* badge = std::get_if<trace::SetBadge>(&change)) {
      double& width = badges_[badge->entity];
      width = std::max(width, badgeWidth(stringOf(trace_[badge->text], trace_, sheet_.notation)));
    }
  }

  double badgeRoom(EntityId entity) const {
    const double* width = lookUp(badges_, entity);
    return width ? *width : 0;
  }

  LineExtent measure(TextId text) const {
    if (const QString whole = displayed(trace_.toString(text, sheet_.notation));
        whole.size() <= metrics::instructionColumns)
      return {widthOf(whole, faces::code), 1};
    LineExtent extent;
    for (const Runs& row : instructionRows(text, trace_, sheet_.notation))
      extent = {std::max(extent.width, widthOf(joined(row), faces::code)), extent.rows + 1};
    return extent;
  }

  LineExtent extentOf(TextId text) {
    const auto [known, isNew] = extents_.try_emplace(text);
    if (isNew)
      known->second = measure(text);
    return known->second;
  }

  LineExtent extentOf(const trace::Block& before, const trace::Block& after) {
    LineExtent total;
    for (const ShownLine& line : shownLines(&before, &after, sheet_.notation)) {
      const LineExtent extent = extentOf(line.text);
      total = {std::max(total.width, extent.width + badgeRoom(line.id)), total.rows + extent.rows};
    }
    return total;
  }

  void addBlock(EntityId id, const trace::Block& before, trace::Nesting nesting) {
    const QString title = joined(titleRuns(trace::Text{} << id, trace_, sheet_.notation));
    const LineExtent extent = extentOf(before, before);
    sheet_.nodeOf[id] = sheet_.nodes.size();
    sheet_.nodes.push_back({id});
    seen_.push_back({.nesting = nesting, .rows = extent.rows});
    grow(sheet_.request.nodes.emplace_back(),
         std::max(metrics::sidePadding + widthOf(title, faces::code) +
                      std::max(leastBadgeWidth, badgeRoom(id)),
                  metrics::rowIndent + extent.width),
         extent.rows);
    noteExits(seen_.back(), before.successors);
  }

  static void grow(layout::Node& node, double width, std::size_t rows) {
    width = 2 * std::ceil(std::max(leastCardWidth, width + metrics::sidePadding) / 2);
    node.width = std::max<float>(node.width, width);
    node.height = std::max<float>(node.height, metrics::cardHeight(rows));
  }

  /// For a block that is known already, the two need hold only what differs.
  void noteBlock(EntityId id, const trace::Block& before, const trace::Block& after) {
    const Index node = sheet_.nodeOf.value(id, sheet_.nodes.size());
    if (node == sheet_.nodes.size())
      addBlock(id, before, after.nesting);
    Seen& seen = seen_[node];
    if (&before == &after)
      return;
    if (before.successors != after.successors)
      noteExits(seen, after.successors);
    const std::size_t unchanged = seen.rows - extentOf(before, before).rows;
    const LineExtent shown = extentOf(before, after);
    seen.rows = unchanged + extentOf(after, after).rows;
    grow(sheet_.request.nodes[node], metrics::rowIndent + shown.width, unchanged + shown.rows);
  }

  void noteExits(Seen& seen, const std::vector<trace::Successor>& successors) {
    seen.isSwitch |= successors.size() > 2;
    std::map<EntityId, std::size_t> places;
    for (std::size_t place = 0; place < seen.exits.size(); ++place)
      places[seen.exits[place].target] = place;
    std::map<std::size_t, std::vector<TextId>> labels;
    for (const trace::Successor& successor : successors) {
      const auto [place, isNew] = places.try_emplace(successor.block, seen.exits.size());
      if (isNew)
        seen.exits.push_back({successor.block});
      labels[place->second].push_back(successor.label);
      seen.exits[place->second].isLabelled |= successor.label != TextId::Empty;
    }
    if (seen.isSwitch)
      for (const auto& [place, cases] : labels) {
        double& width = seen.exits[place].tagWidth;
        width = std::max(width, widthOf(caseList(cases, trace_), faces::badge));
      }
  }

  /// A block keeps the loop that it had when it was first seen.
  void addLoops() {
    std::unordered_map<EntityId, Index> loopOf;
    for (std::size_t node = 0; node < seen_.size(); ++node)
      if (const EntityId block = sheet_.nodes[node].entity;
          seen_[node].nesting.innermost == block) {
        loopOf[block] = sheet_.loops.size();
        sheet_.loops.push_back(block);
      }
    const auto indexOf = [&](EntityId header) {
      const Index* loop = lookUp(loopOf, header);
      return loop ? *loop : layout::none;
    };
    for (const EntityId header : sheet_.loops)
      sheet_.request.loopParents.push_back(
          indexOf(seen_[indexAt(sheet_.nodeOf, header)].nesting.outer));
    for (std::size_t node = 0; node < seen_.size(); ++node)
      sheet_.request.nodes[node].loop = indexOf(seen_[node].nesting.innermost);
  }

  /// A switch's arms keep the source's order, but those that leave its loops go to the right of
  /// those that stay. In between, each would cross the others' way back to the header.
  void groupArms(Index from) {
    const layout::Request& request = sheet_.request;
    std::multimap<Index, Exit> byLoopsLeft;
    for (const Exit& exit : seen_[from].exits) {
      Index left = 0;
      for (Index loop = request.nodes[from].loop;
           !request.isIn(indexAt(sheet_.nodeOf, exit.target), loop);
           loop = request.loopParents[loop])
        ++left;
      byLoopsLeft.emplace(left, exit);
    }
    std::ranges::transform(byLoopsLeft, seen_[from].exits.begin(),
                           [](const auto& entry) { return entry.second; });
  }

  void addEdges() {
    layout::Request& request = sheet_.request;
    for (Index from = 0; from < seen_.size(); ++from) {
      request.nodes[from].fansOut = seen_[from].isSwitch;
      if (seen_[from].isSwitch)
        groupArms(from);
      for (const Exit& exit : seen_[from].exits) {
        const Index to = indexAt(sheet_.nodeOf, exit.target);
        Sheet::Connection connection{sheet_.nodes[from].entity, exit.target,
                                     static_cast<Index>(request.edges.size())};
        if (seen_[from].isSwitch) {
          connection.tag = request.nodes.size();
          connection.secondEdge = connection.edge + 1;
          sheet_.nodes.push_back({.shape = Shape::Tag});
          const double words = std::max(exit.tagWidth, widthOf(jumpSign, faces::badge));
          const auto width = static_cast<float>(2 * std::ceil(words / 2) + 16);
          request.nodes.push_back({width, metrics::tagHeight, request.nodes[from].loop});
          request.edges.push_back({from, connection.tag});
          request.edges.push_back({connection.tag, to});
        } else {
          request.edges.push_back({from, to, exit.isLabelled});
        }
        sheet_.connectionOf[{from, to}] = sheet_.connections.size();
        sheet_.connections.push_back(connection);
      }
    }
  }

  Sheet& sheet_;
  const trace::Trace& trace_;
  /// For each block's node.
  std::vector<Seen> seen_;
  std::unordered_map<EntityId, double> badges_;
  MeasuredLines& extents_;
};

} // namespace

void fillCfgSheet(Sheet& sheet, const Moment& first, MeasuredLines& measured) {
  Collector(sheet, measured).collect(first);
}

} // namespace passlab::views
