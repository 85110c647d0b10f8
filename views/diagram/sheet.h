// All that a diagram holds at any step of a chapter, each box sized for its largest contents.
// One layout of a sheet serves all those steps, so nothing moves between them.
#pragma once

#include "views/diagram/moment.h"
#include "views/layout/geometry.h"

#include <QHash>

#include <stdexcept>

namespace passlab::views {

/// The CFG, or else one of the trace's graphs.
using Subject = std::optional<trace::GraphId>;

enum class Shape : std::uint8_t {
  /// A title bar over rows.
  Card,
  Pill,
  /// A case value, on its edge.
  Tag,
  /// Several blocks as one box.
  Fold,
};

struct Sheet {
  struct Node {
    /// None for a tag.
    EntityId entity = EntityId::None;
    Shape shape = Shape::Card;
    /// For a fold: its blocks, the one that it goes by included, and whether they are one loop.
    std::vector<EntityId> members;
    bool isLoop = false;
    bool hasHiddenNeighbours = false;
  };
  /// The edges from one node to another, drawn as one.
  struct Connection {
    EntityId from = EntityId::None;
    EntityId to = EntityId::None;
    layout::Index edge = layout::none;
    /// If it passes through a tag: that node, and the edge after it.
    layout::Index tag = layout::none;
    layout::Index secondEdge = layout::none;
  };

  std::shared_ptr<const trace::Replay> replay;
  Subject subject;
  Notation notation = Notation::Llvm;
  trace::StepRange steps;

  layout::Request request;
  bool hasRemarks = false;
  /// Nothing is folded or left out.
  bool isWhole = true;
  /// These two match the request's nodes and loops. A loop goes by its header.
  std::vector<Node> nodes;
  std::vector<EntityId> loops;
  std::vector<Connection> connections;
  /// A folded block has its fold's node.
  QHash<EntityId, layout::Index> nodeOf;
  /// By the nodes at its ends. An edge within a fold has none.
  QHash<std::pair<layout::Index, layout::Index>, layout::Index> connectionOf;

  bool serves(const Moment& moment, Subject wanted, Notation wantedNotation) const {
    return replay == moment.replay() && subject == wanted && notation == wantedNotation &&
           steps.contains(moment.step());
  }
};

template <class Key>
const layout::Index* lookUp(const QHash<Key, layout::Index>& indices,
                            const std::type_identity_t<Key>& key) {
  const auto found = indices.find(key);
  return found == indices.end() ? nullptr : &*found;
}

/// For a key that must be there. `QHash::value` would give index 0, and so draw a false edge.
template <class Key>
layout::Index indexAt(const QHash<Key, layout::Index>& indices,
                      const std::type_identity_t<Key>& key) {
  if (const layout::Index* index = lookUp(indices, key))
    return *index;
  throw std::out_of_range("a sheet lacks a node or an edge that its steps have");
}

/// The room that some lines of a listing need.
struct LineExtent {
  double width = 0;
  std::size_t rows = 0;
};
/// Of one trace in one notation. Its chapters have most lines in common.
using MeasuredLines = std::unordered_map<trace::TextId, LineExtent>;

/// The sheet that serves a step. That of a graph also ends where the graph is cleared, and that of
/// the CFG where a wide switch moves to another block.
Sheet sheetAt(const Moment& moment, Subject subject, Notation notation,
              MeasuredLines* measured = nullptr);

// What `sheetAt` consists of. They fill a sheet whose first four members are set.
void fillCfgSheet(Sheet& sheet, const Moment& first, MeasuredLines& measured);
void fillGraphSheet(Sheet& sheet, const Moment& first);

} // namespace passlab::views
