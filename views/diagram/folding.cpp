#include "views/diagram/folding.h"

#include "views/diagram/fold_tree.h"
#include "views/diagram/sheet_parts.h"

#include <algorithm>
#include <ranges>

namespace passlab::views {
namespace {

using layout::Index;

/// Larger sheets open as an overview, or as a neighbourhood.
constexpr qsizetype mostBlocks = 120;
constexpr qsizetype mostNodes = 80;
constexpr std::size_t overviewSize = 24;
constexpr std::size_t unfoldingSize = 20;
constexpr std::size_t neighbourhoodSize = 32;
/// Older places fold again, or a long walk would leave all unfolded.
constexpr std::size_t mostFocused = 4;
constexpr std::size_t mostSubjects = 3;

std::vector<Index> nodesOf(const auto& entities, const Sheet& sheet) {
  std::vector<Index> nodes;
  for (const EntityId entity : entities)
    if (const Index* node = lookUp(sheet.nodeOf, entity))
      nodes.push_back(*node);
  return nodes;
}

} // namespace

std::shared_ptr<const Sheet> Folding::apply(const std::shared_ptr<const Sheet>& whole) {
  const bool isLarge =
      isAutomatic_ && whole->nodeOf.size() > (whole->subject ? mostNodes : mostBlocks);
  if (!isLarge && loops_.empty() && subtrees_.empty())
    return whole;
  if (whole->subject)
    return std::make_shared<Sheet>(
        neighbourhood(*whole, nodesOf(focus_, *whole), neighbourhoodSize));

  if (std::exchange(treesSheet_, whole) != whole)
    tree_ = std::make_shared<FoldTree>(*whole);
  FoldTree& tree = *tree_;
  tree.openAll();
  if (isLarge) {
    tree.closeAll();
    tree.openOverview(overviewSize, mostBlocks);
    for (const Index node : nodesOf(opened_, *whole))
      tree.partArms(node);
    for (const std::vector<EntityId>* places : {&opened_, &focus_})
      for (const Index node : nodesOf(*places, *whole))
        tree.openAround(node, unfoldingSize);
  }
  for (const Index node : nodesOf(subtrees_, *whole))
    tree.closeSubtree(node);
  for (const Index node : nodesOf(loops_, *whole))
    tree.closeLoop(node);
  return std::make_shared<Sheet>(withFolds(*whole, tree.folds(), isLarge));
}

bool Folding::unfoldAround(EntityId block, const Sheet& shown) {
  const Index* node = lookUp(shown.nodeOf, block);
  if (!node || shown.nodes[*node].shape != Shape::Fold)
    return false;
  const EntityId root = shown.nodes[*node].entity;
  const bool wasUsers = loops_.erase(root) + subtrees_.erase(root) > 0;
  const bool wasFocused = std::erase(focus_, block) > 0;
  focus_.push_back(block);
  if (focus_.size() > mostFocused)
    focus_.erase(focus_.begin());
  return wasUsers || !wasFocused;
}

void Folding::jumpTo(const Moment& moment) {
  focus_.clear();
  for (const EntityId subject : moment.subjects() | std::views::take(mostSubjects))
    focus_.push_back(moment.blockOf(subject));
}

bool Folding::reveal(const Moment& moment, const Sheet& shown) {
  if (shown.isWhole)
    return false;
  if (!shown.subject) {
    bool changes = false;
    for (const EntityId subject : moment.subjects() | std::views::take(mostSubjects))
      changes |= unfoldAround(moment.blockOf(subject), shown);
    return changes;
  }

  const trace::Graph* graph = lookUp(moment.after().graphs, *shown.subject);
  std::vector<EntityId> wanted;
  for (const EntityId subject : moment.subjects())
    if (graph && graph->nodes.contains(subject) && wanted.size() < mostSubjects)
      wanted.push_back(subject);
  if (nodesOf(wanted, shown).size() == wanted.size())
    return false;
  return std::exchange(focus_, wanted) != wanted;
}

bool Folding::revealSelected(EntityId entity, const Moment& moment, const Sheet& shown) {
  if (shown.isWhole)
    return false;
  const Index* node = lookUp(shown.nodeOf, entity);
  if (!shown.subject) {
    // A click on a fold selects its first block, and leaves it folded.
    return !(node && shown.nodes[*node].entity == entity) &&
           unfoldAround(moment.blockOf(entity), shown);
  }

  const trace::Graph* graph = lookUp(moment.after().graphs, *shown.subject);
  if (!graph || (node && !shown.nodes[*node].hasHiddenNeighbours))
    return false;
  const auto holds = [&](const auto& entry) {
    return std::ranges::any_of(entry.second.members, [&](trace::TextId member) {
      const std::vector<trace::Mention>& mentions = moment.trace()[member].mentions;
      return !mentions.empty() && mentions.front().name.entity == entity;
    });
  };
  const auto home = graph->nodes.contains(entity) ? graph->nodes.find(entity)
                                                  : std::ranges::find_if(graph->nodes, holds);
  return home != graph->nodes.end() &&
         std::exchange(focus_, {home->first}) != std::vector{home->first};
}

bool Folding::toggle(EntityId block, bool wantsLoop, const Sheet& shown) {
  const Index* node = lookUp(shown.nodeOf, block);
  if (!node || shown.subject)
    return false;
  if (const Sheet::Node& fold = shown.nodes[*node]; fold.shape == Shape::Fold) {
    // One level at a time: a folded loop may be the start of a folded subtree.
    if (subtrees_.erase(fold.entity) == 0)
      loops_.erase(fold.entity);
    opened_.push_back(fold.entity);
    return true;
  }
  const Index loop = shown.request.nodes[*node].loop;
  if (!wantsLoop && FoldTree(shown).hasChildren(*node))
    return subtrees_.insert(block).second;
  return loop != layout::none && loops_.insert(shown.loops[loop]).second;
}

bool Folding::toggleAll(const Sheet& shown) {
  *this = {};
  isAutomatic_ = shown.isWhole;
  return true;
}

} // namespace passlab::views
