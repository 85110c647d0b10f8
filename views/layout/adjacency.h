// A list of nodes for each node, all in one array.
#pragma once

#include "views/layout/geometry.h"

#include <numeric>
#include <span>

namespace passlab::layout {

class Adjacency {
public:
  /// A node, and one for its list.
  using Pairs = std::vector<std::pair<Index, Index>>;

  Adjacency() = default;
  /// Each list keeps the order of the pairs.
  Adjacency(std::size_t nodes, const Pairs& pairs) : starts_(nodes + 2), all_(pairs.size()) {
    for (const auto& [owner, listed] : pairs)
      ++starts_[owner + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [owner, listed] : pairs)
      all_[starts_[owner + 1]++] = listed;
    starts_.pop_back();
  }

  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Index> operator[](Index node) const {
    return {all_.data() + starts_[node], all_.data() + starts_[node + 1]};
  }

private:
  std::vector<Index> starts_{0};
  std::vector<Index> all_;
};

} // namespace passlab::layout
