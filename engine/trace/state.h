// All that is on show after one step. It is built by applying changes, and by nothing else.
#pragma once

#include "engine/trace/change.h"
#include "engine/trace/gap_vector.h"
#include "engine/trace/shared_map.h"

#include <map>
#include <set>
#include <unordered_map>

namespace passlab::trace {

struct Block {
  GapVector<Line> lines;
  std::vector<Successor> successors;
  Nesting nesting;
  /// Where a search starts. In a long block, most edits are near the one before or near the end.
  std::size_t lastEdit = 0;

  /// The number of lines, if it has no such line.
  std::size_t placeOf(EntityId line) const;
  bool operator==(const Block& other) const {
    return lines == other.lines && successors == other.successors && nesting == other.nesting;
  }
};

struct Listing {
  /// The blocks in the order of the program's text; the entry is first.
  std::vector<EntityId> order;
  SharedMap<EntityId, Block> blocks;

  /// Whether `block` lies in the loop that `header` heads.
  bool isInLoop(EntityId block, EntityId header) const;
  bool operator==(const Listing&) const = default;
};

struct Row {
  TextId key = TextId::Empty;
  std::vector<TextId> items;
  std::vector<Interval> bars;

  bool operator==(const Row&) const = default;
};

struct Table {
  /// By the time of arrival, which is the order on show.
  SharedMap<std::uint32_t, Row> rows;
  SharedMap<TextId, std::uint32_t> arrival;

  const Row* find(TextId key) const;
  bool operator==(const Table&) const = default;
};

struct Node {
  TextId label = TextId::Empty;
  TextId note = TextId::Empty;
  std::vector<TextId> members;

  bool operator==(const Node&) const = default;
};

struct Graph {
  SharedMap<EntityId, Node> nodes;
  /// Each link's label.
  SharedMap<LinkId, TextId> links;

  bool joins(const LinkId& link) const {
    return nodes.contains(link.from) && nodes.contains(link.to);
  }
  bool operator==(const Graph&) const = default;
};

struct State {
  Listing listing;
  std::map<TableId, Table> tables;
  std::map<GraphId, Graph> graphs;
  SharedMap<EntityId, TextId> badges;
  SharedMap<EdgeId, TextId> edgeBadges;
  bool loopsConcealed = false;
  std::set<EntityId> revealedLoops;
  std::set<EdgeId> revealedBackEdges;

  void apply(const Change& change);
  /// Roughly how many things it holds.
  std::size_t weight() const;
  bool operator==(const State&) const = default;
};

} // namespace passlab::trace
