#include "engine/trace/state.h"

#include <algorithm>

namespace passlab::trace {
namespace {

template <class Key>
void setOrErase(SharedMap<Key, TextId>& texts, Key key, TextId text) {
  if (text == TextId::Empty)
    texts.erase(key);
  else
    texts[key] = text;
}

class Applier {
public:
  explicit Applier(State& state) : state_(state), listing_(state.listing) {}

  void operator()(const AddBlock& add) {
    // The search runs backwards, since most additions append.
    std::vector<EntityId>& order = listing_.order;
    order.insert(std::find(order.rbegin(), order.rend(), add.after).base(), add.block);
    listing_.blocks[add.block];
  }
  void operator()(const RemoveBlock& remove) {
    std::erase(listing_.order, remove.block);
    listing_.blocks.erase(remove.block);
  }
  void operator()(const SetSuccessors& set) { block(set.block).successors = set.successors; }
  void operator()(const SetNesting& set) { block(set.block).nesting = set.nesting; }
  void operator()(const PutLine& put) {
    Block& edited = block(put.block);
    const std::size_t place = put.after == EntityId::None ? 0 : edited.placeOf(put.after) + 1;
    edited.lastEdit = place;
    if (place < edited.lines.size() && edited.lines[place].id == put.line.id)
      edited.lines[place] = put.line;
    else
      edited.lines.insert(place, put.line);
  }
  void operator()(const RemoveLine& remove) {
    Block& edited = block(remove.block);
    edited.lastEdit = edited.placeOf(remove.line);
    if (edited.lastEdit < edited.lines.size())
      edited.lines.erase(edited.lastEdit);
  }

  void operator()(const OpenTable& open) { state_.tables[open.table] = {}; }
  void operator()(const CloseTable& close) { state_.tables.erase(close.table); }
  void operator()(const SetRow& set) { row(set.table, set.key).items = set.items; }
  void operator()(const SetBars& set) { row(set.table, set.key).bars = set.bars; }
  void operator()(const AddItem& add) { row(add.table, add.key).items.push_back(add.item); }
  void operator()(const RemoveItem& remove) {
    // The last of equal items goes, as a stack needs.
    std::vector<TextId>& items = row(remove.table, remove.key).items;
    const auto found = std::find(items.rbegin(), items.rend(), remove.item);
    if (found != items.rend())
      items.erase(std::prev(found.base()));
  }
  void operator()(const RemoveRow& remove) {
    Table& table = state_.tables[remove.table];
    if (table.arrival.contains(remove.key))
      table.rows.erase(table.arrival.at(remove.key));
    table.arrival.erase(remove.key);
  }

  void operator()(const ClearGraph& clear) { state_.graphs.erase(clear.graph); }
  void operator()(const PutNode& put) {
    Node& node = state_.graphs[put.graph].nodes[put.node];
    node.label = put.label;
    node.note = put.note;
  }
  void operator()(const AddMember& add) {
    state_.graphs[add.graph].nodes[add.node].members.push_back(add.member);
  }
  void operator()(const RemoveNode& remove) {
    state_.graphs[remove.graph].nodes.erase(remove.node);
  }
  void operator()(const PutLink& put) { state_.graphs[put.graph].links[put.link] = put.label; }
  void operator()(const RemoveLink& remove) {
    state_.graphs[remove.graph].links.erase(remove.link);
  }

  void operator()(const SetBadge& set) { setOrErase(state_.badges, set.entity, set.text); }
  void operator()(const SetEdgeBadge& set) { setOrErase(state_.edgeBadges, set.edge, set.text); }
  void operator()(const ClearBadges&) {
    state_.badges.clear();
    state_.edgeBadges.clear();
  }
  void operator()(const ConcealLoops& conceal) {
    state_.loopsConcealed = conceal.concealed;
    state_.revealedLoops.clear();
    state_.revealedBackEdges.clear();
  }
  void operator()(const RevealLoop& reveal) { state_.revealedLoops.insert(reveal.header); }
  void operator()(const RevealBackEdge& reveal) { state_.revealedBackEdges.insert(reveal.edge); }

private:
  Block& block(EntityId id) { return listing_.blocks[id]; }

  Row& row(TableId id, TextId key) {
    Table& table = state_.tables[id];
    if (!table.arrival.contains(key))
      table.arrival[key] = table.rows.empty() ? 0 : table.rows.lastKey() + 1;
    Row& found = table.rows[table.arrival.at(key)];
    found.key = key;
    return found;
  }

  State& state_;
  Listing& listing_;
};

} // namespace

std::size_t Block::placeOf(EntityId line) const {
  // A place before the first wraps around, and is then out of range too.
  for (std::size_t distance = 0; distance < lines.size(); ++distance)
    for (const std::size_t place :
         {lastEdit + distance, lastEdit - distance - 1, lines.size() - distance - 1})
      if (place < lines.size() && lines[place].id == line)
        return place;
  return lines.size();
}

bool Listing::isInLoop(EntityId block, EntityId header) const {
  EntityId loop = blocks.at(block).nesting.innermost;
  while (loop != EntityId::None && loop != header)
    loop = blocks.at(loop).nesting.outer;
  return loop != EntityId::None;
}

const Row* Table::find(TextId key) const {
  const auto found = arrival.find(key);
  return found == arrival.end() ? nullptr : &rows.at(found->second);
}

void State::apply(const Change& change) {
  std::visit(Applier(*this), change);
}

std::size_t State::weight() const {
  std::size_t total = badges.size() + edgeBadges.size() + revealedBackEdges.size();
  for (const auto& [id, block] : listing.blocks)
    total += 4 + block.lines.size() + block.successors.size();
  for (const auto& [id, table] : tables)
    for (const auto& [arrival, row] : table.rows)
      total += 2 + row.items.size() / 4;
  for (const auto& [id, graph] : graphs)
    total += graph.nodes.size() + graph.links.size();
  return total;
}

} // namespace passlab::trace
