// The CFG at one step. What the step took away is still there, marked as removed.
#include "views/diagram/box_contents.h"
#include "views/diagram/scene.h"

#include <algorithm>

namespace passlab::views {
namespace {

using layout::Index;

/// Colour never carries a meaning alone.
QString wordFor(Role role, bool isNew) {
  switch (role) {
  case Role::Current:
    return "current";
  case Role::Added:
    return isNew ? "+ new" : "decided";
  case Role::Blamed:
    return "the cause";
  case Role::Removed:
    return "removed";
  case Role::Plain:
    break;
  }
  return {};
}

class Builder {
public:
  explicit Builder(Scene& scene)
      : scene_(scene),
        sheet_(*scene.drawing.sheet),
        geometry_(*scene.drawing.geometry),
        moment_(*scene.moment),
        trace_(moment_.trace()),
        now_(moment_.after()),
        arrowOf_(sheet_.connections.size(), layout::none) {}

  void build() {
    for (Index node = 0; node < sheet_.nodes.size(); ++node)
      if (sheet_.nodes[node].shape == Shape::Card)
        addBlock(node);
      else if (sheet_.nodes[node].shape == Shape::Fold)
        addFold(node);
    for (Arrow& arrow : scene_.arrows)
      addCaption(arrow);
    addLoops();
  }

private:
  QString spelled(trace::TextId text) const {
    return stringOf(trace_[text], trace_, sheet_.notation);
  }

  void addBlock(Index node) {
    const EntityId id = sheet_.nodes[node].entity;
    const trace::Block* old = moment_.blockBefore(id);
    const trace::Block* block = lookUp(now_.listing.blocks, id);
    if (!old && !block)
      return;
    const Role role = !block ? Role::Removed : !old ? Role::Added : moment_.roleOf(id);
    const trace::TextId* badge = lookUp(now_.badges, id);
    scene_.boxes.push_back({id, Shape::Card, toRect(geometry_.nodes[node]), role,
                            titleRuns(trace::Text{} << id, trace_, sheet_.notation),
                            badge && block ? spelled(*badge) : wordFor(role, !old)});
    addEdges(id, old, block);
  }

  void addFold(Index node) {
    const Sheet::Node& fold = sheet_.nodes[node];
    std::size_t living = 0;
    bool isGone = true;
    Role role = Role::Plain;
    for (const EntityId id : fold.members) {
      const trace::Block* block = moment_.blockAfter(id);
      const trace::Block* old =
          moment_.editedBlocks().contains(id) ? moment_.blockBefore(id) : block;
      living += block ? 1 : 0;
      isGone &= !old && !block;
      role = std::max(role, block ? moment_.roleOf(id) : Role::Plain);
      addEdges(id, old, block);
    }
    const bool isKnownLoop =
        fold.isLoop && (!now_.loopsConcealed || now_.revealedLoops.contains(fold.entity));
    if (!isGone)
      scene_.boxes.push_back({fold.entity, Shape::Fold, toRect(geometry_.nodes[node]),
                              living == 0 ? Role::Removed : role,
                              titleRuns(trace::Text{} << fold.entity, trace_, sheet_.notation),
                              foldCaption(living, isKnownLoop)});
  }

  void addEdges(EntityId id, const trace::Block* old, const trace::Block* block) {
    const bool isRewired = old != block && (!old || !block || old->successors != block->successors);
    if (block)
      for (std::uint32_t index = 0; index < block->successors.size(); ++index)
        addEdge({id, index}, block->successors[index], isRewired);
    if (old && isRewired)
      for (const trace::Successor& successor : old->successors)
        addFormerEdge(id, successor);
  }

  /// Null for an edge within a fold.
  Arrow* arrowFor(EntityId from, EntityId to, Role roleIfNew) {
    const Index* connection =
        lookUp(sheet_.connectionOf, {indexAt(sheet_.nodeOf, from), indexAt(sheet_.nodeOf, to)});
    if (!connection)
      return nullptr;
    if (arrowOf_[*connection] == layout::none) {
      arrowOf_[*connection] = scene_.arrows.size();
      scene_.arrows.push_back({.connection = *connection,
                               .from = sheet_.connections[*connection].from,
                               .to = sheet_.connections[*connection].to,
                               .role = roleIfNew});
    }
    return &scene_.arrows[arrowOf_[*connection]];
  }

  /// A T or an F means nothing on a fold.
  void addLabel(Arrow& arrow, trace::TextId label) const {
    if (sheet_.nodes[indexAt(sheet_.nodeOf, arrow.from)].shape == Shape::Card)
      arrow.labels.push_back(label);
  }

  void addEdge(trace::EdgeId edge, const trace::Successor& successor, bool isRewired) {
    const EntityId to = successor.block;
    Arrow* found = arrowFor(edge.from, to, isRewired ? Role::Added : Role::Plain);
    if (!found)
      return;
    Arrow& arrow = *found;
    arrow.role = arrow.role == Role::Removed ? Role::Plain : arrow.role;
    addLabel(arrow, successor.label);
    arrow.role = std::max(arrow.role, moment_.roleOf(edge));
    const bool isHeader = now_.listing.blocks.at(to).nesting.innermost == to;
    arrow.isDashed |= now_.loopsConcealed ? now_.revealedBackEdges.contains(edge)
                                          : isHeader && now_.listing.isInLoop(edge.from, to);
    if (const trace::TextId* badge = lookUp(now_.edgeBadges, edge))
      arrow.caption = spelled(*badge);
  }

  void addFormerEdge(EntityId from, const trace::Successor& successor) {
    Arrow* arrow = arrowFor(from, successor.block, Role::Removed);
    if (arrow && arrow->role == Role::Added)
      arrow->role = Role::Plain;
    else if (arrow && arrow->role == Role::Removed)
      addLabel(*arrow, successor.label);
  }

  void addCaption(Arrow& arrow) {
    const Index tag = sheet_.connections[arrow.connection].tag;
    QString cases = caseList(arrow.labels, trace_);
    if (tag != layout::none && widthOf(cases, faces::badge) > geometry_.nodes[tag].width - 12 &&
        arrow.labels.size() > 1)
      cases = QString("%1 cases").arg(arrow.labels.size());
    if (tag != layout::none)
      scene_.boxes.push_back({EntityId::None,
                              Shape::Tag,
                              toRect(geometry_.nodes[tag]),
                              arrow.role,
                              {{cases.isEmpty() ? jumpSign : cases}}});
    else if (!cases.isEmpty())
      arrow.caption = arrow.caption.isEmpty() ? cases : cases + " " + arrow.caption;
  }

  /// A loop is drawn only while it holds just the blocks that it was laid out with.
  void addLoops() {
    const auto headerOf = [&](Index loop) {
      return loop == layout::none ? EntityId::None : sheet_.loops[loop];
    };
    std::unordered_set<EntityId> changed;
    for (Index node = 0; node < sheet_.nodes.size(); ++node) {
      const trace::Block* block = lookUp(now_.listing.blocks, sheet_.nodes[node].entity);
      const EntityId drawnIn = headerOf(sheet_.request.nodes[node].loop);
      if (block && sheet_.nodes[node].shape == Shape::Card && block->nesting.innermost != drawnIn)
        changed.insert(drawnIn);
    }
    for (Index loop = 0; loop < sheet_.loops.size(); ++loop) {
      const EntityId header = sheet_.loops[loop];
      if (!now_.listing.blocks.contains(header) || changed.contains(header) ||
          (now_.loopsConcealed && !now_.revealedLoops.contains(header)))
        continue;
      LoopArea area{header, toRect(geometry_.loops[loop])};
      for (EntityId outer = header; outer != EntityId::None; ++area.depth)
        outer = now_.listing.blocks.at(outer).nesting.outer;
      scene_.loops.push_back(area);
    }
    std::ranges::sort(scene_.loops, {},
                      [](const LoopArea& area) { return std::pair(area.depth, area.header); });
  }

  Scene& scene_;
  const Sheet& sheet_;
  const layout::Geometry& geometry_;
  const Moment& moment_;
  const trace::Trace& trace_;
  const trace::State& now_;
  /// For each connection.
  std::vector<Index> arrowOf_;
};

} // namespace

void fillCfgScene(Scene& scene) {
  Builder(scene).build();
}

} // namespace passlab::views
