// Makes a large sheet small enough to read: a CFG by folding, and a graph by showing only the
// neighbourhood of what matters now.
#pragma once

#include "views/diagram/sheet.h"

namespace passlab::views {

class FoldTree;

class Folding {
public:
  /// The part of `whole` to show. A small sheet that the user has not folded is shown whole.
  std::shared_ptr<const Sheet> apply(const std::shared_ptr<const Sheet>& whole);
  /// For a CFG, after a jump: the places of earlier steps fold again, and this one's unfold.
  void jumpTo(const Moment& moment);

  // Each of these says whether `apply` will now give another sheet than `shown`.

  /// Brings the step's subjects into sight.
  bool reveal(const Moment& moment, const Sheet& shown);
  /// Brings a block or value into sight, and in a graph its neighbours too.
  bool revealSelected(EntityId entity, const Moment& moment, const Sheet& shown);
  /// Opens the fold that a block stands for. Otherwise folds what it dominates; or its loop, if
  /// that is asked for or it dominates nothing.
  bool toggle(EntityId block, bool wantsLoop, const Sheet& shown);
  /// Between everything unfolded and the overview.
  bool toggleAll(const Sheet& shown);

private:
  bool unfoldAround(EntityId block, const Sheet& shown);

  bool isAutomatic_ = true;
  /// What the user has folded, by header and by root.
  std::set<EntityId> loops_;
  std::set<EntityId> subtrees_;
  /// What the user has unfolded, and where the last few steps were.
  std::vector<EntityId> opened_;
  std::vector<EntityId> focus_;
  /// Of the last CFG that was folded, since it takes longer to build than to use.
  std::shared_ptr<const Sheet> treesSheet_;
  std::shared_ptr<FoldTree> tree_;
};

} // namespace passlab::views
