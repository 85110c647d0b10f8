// What is on show while ranges are computed: the tree, the number line, the counts and the cache.
#pragma once

#include "engine/passes/ranges/terms.h"
#include "engine/recording/graph.h"
#include "engine/recording/table.h"

#include <llvm/ADT/MapVector.h>

namespace passlab::ranges {

/// Only while recording.
class Picture {
public:
  Picture(Tracer trace, Terms& terms);

  /// Starts a new tree unless that of this value or expression is on show.
  void showTree(Term& value);
  /// Puts a finished term's range on its node, and returns that node; or else the root.
  EntityId finish(const Term& term);
  /// The value's tree is drawn anew when it is next shown.
  void dropTree() { root_ = nullptr; }

  void clearLine() const { line_.clear(); }
  /// Adds a row to the number line.
  template <class Key>
  void plot(const Key& key, const Range& range) const {
    plotText(trace_.text(key), range);
  }
  void showCount(const Term& count) const;

  /// Shows a value's range in the cache, as a badge and as a fact.
  void cache(Term& value);
  void forget(const Term& value);
  /// A new chapter takes the badges away.
  void restoreBadges() const;
  /// Draws the largest tree that has a bounded root.
  void showBestTree();

private:
  struct Cached {
    /// Before any assumption.
    Range proved;
    /// Empty while it is forgotten.
    std::string badge;
  };

  void plotText(const Text& key, const Range& range) const;
  EntityId addNode(Term& term);
  void drawNode(const Term& term, EntityId node) const;
  Text labelOf(const Term& term) const;

  Tracer trace_;
  Terms& terms_;
  Graph tree_;
  Table line_;
  Table counts_;
  Table cache_;
  Facts facts_;
  Term* root_ = nullptr;
  llvm::DenseMap<const Term*, EntityId> nodes_;
  llvm::MapVector<const Term*, Cached> cached_;
  Term* best_ = nullptr;
  std::size_t bestScore_ = 0;
};

} // namespace passlab::ranges
