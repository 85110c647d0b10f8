// Everything that a step can change, over a model that knows no pass.
#pragma once

#include "engine/trace/text.h"

#include <variant>

namespace passlab::trace {

enum class TableId : std::uint32_t {};
enum class GraphId : std::uint32_t {};

/// A CFG edge is a block and a successor index, so parallel edges are distinct.
struct EdgeId {
  EntityId from = EntityId::None;
  std::uint32_t index = 0;

  auto operator<=>(const EdgeId&) const = default;
};

/// An instruction as it reads at one moment.
struct Line {
  EntityId id = EntityId::None;
  TextId llvm = TextId::Empty;
  /// Empty if the textbook notation folds it into a later line, or has no use for it.
  TextId textbook = TextId::Empty;
  /// The textbook's `goto`, which a listing needs and a diagram draws as edges instead.
  TextId jump = TextId::Empty;

  bool operator==(const Line&) const = default;
};

struct Successor {
  EntityId block = EntityId::None;
  /// T, F or a case value.
  TextId label = TextId::Empty;

  bool operator==(const Successor&) const = default;
};

/// Where a block stands among the loops. A loop goes by its header.
struct Nesting {
  EntityId innermost = EntityId::None;
  /// For a header only: the loop around its own.
  EntityId outer = EntityId::None;

  bool operator==(const Nesting&) const = default;
};

/// A stretch of a number line, both ends included.
struct Interval {
  double low = 0;
  double high = 0;

  bool operator==(const Interval&) const = default;
};

enum class LinkStyle : std::uint8_t {
  /// From a parent to its child, without an arrowhead.
  Branch,
  Arrow,
  /// A dashed arrow drawn over the graph, with no say in its layout.
  Remark,
};

struct LinkId {
  EntityId from = EntityId::None;
  EntityId to = EntityId::None;
  LinkStyle style = LinkStyle::Branch;

  auto operator<=>(const LinkId&) const = default;
};

// clang-format off

// The listing. `after` is None for the first place.
struct AddBlock      { EntityId block; EntityId after; };
struct RemoveBlock   { EntityId block; };
struct SetSuccessors { EntityId block; std::vector<Successor> successors; };
struct SetNesting    { EntityId block; Nesting nesting; };
struct PutLine       { EntityId block; EntityId after; Line line; };
struct RemoveLine    { EntityId block; EntityId line; };

// Tables. A row goes by its key, and a table that is a plain list has one row with an empty key.
struct OpenTable     { TableId table; };
struct CloseTable    { TableId table; };
struct SetRow        { TableId table; TextId key; std::vector<TextId> items; };
struct SetBars       { TableId table; TextId key; std::vector<Interval> bars; };
struct AddItem       { TableId table; TextId key; TextId item; };
struct RemoveItem    { TableId table; TextId key; TextId item; };
struct RemoveRow     { TableId table; TextId key; };

// Graphs. A link is drawn only while both its ends exist.
struct ClearGraph    { GraphId graph; };
struct PutNode       { GraphId graph; EntityId node; TextId label; TextId note; };
struct AddMember     { GraphId graph; EntityId node; TextId member; };
struct RemoveNode    { GraphId graph; EntityId node; };
struct PutLink       { GraphId graph; LinkId link; TextId label; };
struct RemoveLink    { GraphId graph; LinkId link; };

// Marks on the CFG. An empty text removes a badge.
struct SetBadge      { EntityId entity; TextId text; };
struct SetEdgeBadge  { EdgeId edge; TextId text; };
struct ClearBadges   {};
/// While loops are concealed, only the regions and back edges revealed since are drawn as such.
struct ConcealLoops  { bool concealed; };
struct RevealLoop    { EntityId header; };
struct RevealBackEdge { EdgeId edge; };

// clang-format on

using Change =
    std::variant<AddBlock, RemoveBlock, SetSuccessors, SetNesting, PutLine, RemoveLine, OpenTable,
                 CloseTable, SetRow, SetBars, AddItem, RemoveItem, RemoveRow, ClearGraph, PutNode,
                 AddMember, RemoveNode, PutLink, RemoveLink, SetBadge, SetEdgeBadge, ClearBadges,
                 ConcealLoops, RevealLoop, RevealBackEdge>;

} // namespace passlab::trace
