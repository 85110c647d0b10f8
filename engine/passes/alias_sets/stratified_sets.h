// Stratified sets of any type that `llvm::DenseMap` takes as a key, and their builder.
#pragma once

#include "engine/passes/alias_sets/set_graph.h"

#include <llvm/ADT/DenseMap.h>

namespace passlab::alias_sets {

template <class T>
class SetBuilder;

/// Finished: the sets are numbered densely, and their marks include those inherited.
template <class T>
class StratifiedSets : public SetTable {
public:
  /// None if the element is in no set.
  SetId find(const T& element) const {
    const auto found = places_.find(element);
    return found == places_.end() ? SetId::None : numberOf(found->second);
  }
  /// In the order of their arrival.
  llvm::ArrayRef<T> elements() const { return elements_; }
  /// The elements of each set, by its number.
  std::vector<std::vector<T>> members() const {
    std::vector<std::vector<T>> members(size());
    for (const T& element : elements_)
      members[indexOf(find(element))].push_back(element);
    return members;
  }

private:
  friend SetBuilder<T>;
  StratifiedSets(const SetGraph& graph, llvm::DenseMap<T, SetId> places, std::vector<T> elements)
      : SetTable(graph), places_(std::move(places)), elements_(std::move(elements)) {}

  llvm::DenseMap<T, SetId> places_;
  std::vector<T> elements_;
};

/// Each `add` says whether `element` was new. A `neighbour` that is new is added too.
template <class T>
class SetBuilder {
public:
  explicit SetBuilder(AliasMode mode, std::size_t expectedElements = 0)
      : graph_(mode), places_(expectedElements) {
    elements_.reserve(expectedElements);
  }

  bool add(const T& element) {
    return place(element, [&] { return graph_.create(); }).second;
  }
  bool addTo(SetId set, const T& element) {
    const auto [present, isNew] = place(element, [&] { return set; });
    if (!isNew)
      graph_.merge(set, present);
    return isNew;
  }
  bool addWith(const T& neighbour, const T& element) {
    if (const SetId set = find(neighbour); set != SetId::None)
      return addTo(set, element);
    const bool isNew = add(element);
    addTo(find(element), neighbour);
    return isNew;
  }
  bool addBelow(const T& neighbour, const T& element) {
    const SetId upper = ensure(neighbour);
    const auto [lower, isNew] = place(element, [&] { return graph_.ensureBelow(upper); });
    if (!isNew)
      graph_.link(upper, lower);
    return isNew;
  }
  bool addAbove(const T& neighbour, const T& element) {
    const SetId lower = ensure(neighbour);
    const bool isNew = add(element);
    graph_.link(find(element), lower);
    return isNew;
  }
  /// One mark or several.
  void mark(const T& element, const Marks& marks) { graph_.mark(ensure(element), marks); }

  /// The element's set, which is created if it has none.
  SetId ensure(const T& element) {
    return graph_.find(place(element, [&] { return graph_.create(); }).first);
  }
  /// None if the element is in no set.
  SetId find(const T& element) const {
    const auto found = places_.find(element);
    return found == places_.end() ? SetId::None : graph_.find(found->second);
  }
  bool has(const T& element) const { return places_.contains(element); }
  llvm::ArrayRef<T> elements() const { return elements_; }
  std::size_t setCount() const { return graph_.liveCount(); }

  /// Those given to the element's set itself.
  Marks rawMarks(const T& element) const {
    return has(element) ? graph_.marks(find(element)) : Marks();
  }
  /// With those inherited from above.
  Marks allMarks(const T& element) const {
    return has(element) ? graph_.inheritedMarks(find(element)) : Marks();
  }

  /// For working on sets that hold no element.
  SetGraph& graph() { return graph_; }
  const SetGraph& graph() const { return graph_; }

  StratifiedSets<T> build() && {
    graph_.propagate();
    return {graph_, std::move(places_), std::move(elements_)};
  }

private:
  template <class Choose>
  std::pair<SetId, bool> place(const T& element, Choose setForNewcomer) {
    const auto [found, isNew] = places_.try_emplace(element);
    if (isNew) {
      found->second = setForNewcomer();
      elements_.push_back(element);
    }
    return {found->second, isNew};
  }

  SetGraph graph_;
  llvm::DenseMap<T, SetId> places_;
  std::vector<T> elements_;
};

} // namespace passlab::alias_sets
