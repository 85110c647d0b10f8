// Sets, the links between them and their marks. What the sets hold is the builder's business.
//
// A set has at most one set below it. In stratified mode it also has at most one other set above
// it, so the sets form chains, and only the last set of a chain can point to itself.
#pragma once

#include "engine/passes/alias_sets/marks.h"
#include "engine/passes/options.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

namespace passlab::alias_sets {

enum class SetId : std::uint32_t { None = UINT32_MAX };

constexpr std::uint32_t indexOf(SetId set) {
  return static_cast<std::uint32_t>(set);
}

/// Two sets that have to become one.
struct Merge {
  enum Cause : std::uint8_t {
    /// The caller said so.
    Asked,
    /// The caller wants the second above `neighbour`, where a chain has the first already.
    SecondAbove,
    /// The caller closed a cycle in a chain. The second is directly below the first.
    Cycle,
    /// An earlier merge left both below `neighbour`.
    BothBelow,
    /// An earlier merge left both above `neighbour`.
    BothAbove,
  };

  SetId first;
  SetId second;
  Cause cause = Asked;
  SetId neighbour = SetId::None;
};

/// `S1` for the set with index 0.
inline std::string labelOf(SetId set) {
  return "S" + std::to_string(indexOf(set) + 1);
}

/// Hears of each change just after it is made.
class SetObserver {
public:
  virtual ~SetObserver() = default;
  virtual void linked(SetId upper, SetId lower) = 0;
  virtual void marked(SetId set) = 0;
  virtual void merged(const Merge& merge, llvm::ArrayRef<Merge> pending) = 0;
  virtual void inherited(SetId upper, SetId lower, const Marks& before,
                         llvm::ArrayRef<SetId> pending) = 0;
};

/// An id stays usable after its set has been merged into another.
class SetGraph {
public:
  explicit SetGraph(AliasMode mode) : isStratified_(mode == AliasMode::Stratified) {}
  void observe(SetObserver* observer) { observer_ = observer; }

  SetId create();
  /// The set below, which is created empty if there is none.
  SetId ensureBelow(SetId set);
  void merge(SetId first, SetId second);
  /// Makes `lower` the set below `upper`.
  void link(SetId upper, SetId lower);
  /// Says whether any of the marks was new.
  bool mark(SetId set, const Marks& marks);
  /// Every set below a marked set inherits its marks and becomes unknown.
  void propagate();

  /// The living set that has taken this one in, or else this one. None stays None.
  SetId find(SetId set) const {
    return set == SetId::None || node(set).parent == set ? set : findAndCompress(set);
  }
  SetId below(SetId set) const { return find(node(find(set)).below); }
  const Marks& marks(SetId set) const { return node(find(set)).marks; }
  /// What `propagate` would leave on the set. It takes as long, too.
  Marks inheritedMarks(SetId set) const;

  std::uint32_t createdCount() const { return nodes_.size(); }
  std::uint32_t liveCount() const { return liveCount_; }

private:
  struct Node {
    SetId parent;
    /// A second union-find, which tells at once whether two sets lie in one chain.
    SetId chain;
    std::uint32_t size = 1;
    SetId below = SetId::None;
    /// Only in stratified mode, and never the set itself.
    SetId above = SetId::None;
    Marks marks;
  };

  Node& node(SetId set) const { return nodes_[indexOf(set)]; }
  SetId findAndCompress(SetId set) const;
  SetId chainOf(SetId set);
  bool joinChains(SetId first, SetId second);
  SetId upperOf(SetId first, SetId second) const;
  void connect(SetId upper, SetId lower);
  void collapse(SetId top);
  void cascade(Merge first);
  void unite(const Merge& merge, llvm::SmallVectorImpl<Merge>& pending);

  bool isStratified_;
  SetObserver* observer_ = nullptr;
  /// Path compression changes no answer.
  mutable llvm::SmallVector<Node, 32> nodes_;
  std::uint32_t liveCount_ = 0;
};

/// The living sets of a graph, numbered from 0 in the order of their ids there.
class SetTable {
public:
  explicit SetTable(const SetGraph& graph);

  std::uint32_t size() const { return sets_.size(); }
  const Marks& marks(SetId set) const { return sets_[indexOf(set)].marks; }
  SetId below(SetId set) const { return sets_[indexOf(set)].below; }
  /// The other sets that have this one below them.
  llvm::SmallVector<SetId, 1> above(SetId set) const;

protected:
  SetId numberOf(SetId inGraph) const { return numbers_[indexOf(inGraph)]; }

private:
  struct Set {
    SetId below;
    /// The sets above one set form a list.
    SetId firstAbove = SetId::None;
    SetId nextBeside = SetId::None;
    Marks marks;
  };

  std::vector<Set> sets_;
  std::vector<SetId> numbers_;
};

} // namespace passlab::alias_sets
