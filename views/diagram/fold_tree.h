// Which blocks of a CFG can be folded into which.
//
// A block's subtree is what it dominates within its own loop; a header's also has what it
// dominates in the loop around. So a fold has one way in, and lies within one loop's region.
//
// The arms of a wide switch would still fill a row by themselves, so neighbours also fold together.
#pragma once

#include "views/diagram/sheet.h"
#include "views/layout/ordering.h"

namespace passlab::views {

struct Folds {
  /// For each node, the one that stands for it: itself, unless it is folded away.
  std::vector<layout::Index> into;
  /// For a node that stands for others: whether they are exactly its loop.
  std::vector<bool> isLoop;
};

class FoldTree {
public:
  using Index = layout::Index;

  /// All is open at first.
  explicit FoldTree(const Sheet& sheet);

  bool hasChildren(Index node) const { return !children_[node].empty(); }

  void openAll();
  void closeAll();
  /// Opens the largest folds until `least` boxes show, and on to `most` while one fold holds over
  /// half the function.
  void openOverview(std::size_t least, std::size_t most);
  /// Opens the way to a node, and about `count` boxes from it on.
  void openAround(Index node, std::size_t count);
  /// If the node starts an arm, parts it and its neighbours.
  void partArms(Index node);
  void closeSubtree(Index node) { isOpen_[node] = !hasChildren(node); }
  void closeLoop(Index header);

  /// This closes the arms that it joins, so call it last.
  Folds folds();

private:
  Index loopAround(Index node) const;
  Index parentOf(Index node) const;
  bool isArm(Index node) const;
  void groupArms(Index parent);
  std::vector<Index> joinArms();
  void openLargest(std::span<const Index> starts, std::size_t least, std::size_t most);

  const Sheet& sheet_;
  layout::Ordering ordering_;
  /// For each loop.
  std::vector<Index> headers_;
  std::vector<bool> isLoopClosed_;
  /// For each node. Tags are no part of the tree.
  std::vector<Index> parents_;
  layout::Adjacency children_;
  std::vector<std::size_t> sizes_;
  std::vector<bool> isOpen_;
  /// Neighbouring arms, by their first blocks; and for each node that is one, its group, until it
  /// is parted from the others.
  std::vector<std::vector<Index>> groups_;
  std::vector<Index> groupOf_;
};

} // namespace passlab::views
