// Containers that show themselves in the state pane, so the picture cannot drift from the
// algorithm. Each is on show for as long as it lives.
#pragma once

#include "engine/recording/table.h"

#include <llvm/ADT/SetVector.h>

namespace passlab {

/// First in, first out.
template <class T>
class Worklist {
public:
  Worklist(Tracer trace, std::string_view title) : table_(trace, title) { table_.set(""); }

  void push(const T& item) {
    items_.push_back(item);
    table_.add("", item);
  }
  std::optional<T> pop() {
    if (empty())
      return std::nullopt;
    table_.remove("", items_[next_]);
    T item = items_[next_++];
    if (empty()) {
      items_.clear();
      next_ = 0;
    }
    return item;
  }
  bool empty() const { return next_ == items_.size(); }

private:
  Table table_;
  llvm::SmallVector<T, 16> items_;
  std::size_t next_ = 0;
};

/// Keeps the order of insertion.
template <class T>
class TracedSet {
public:
  TracedSet(Tracer trace, std::string_view title) : table_(trace, title) { table_.set(""); }

  /// Says whether the item was new.
  bool insert(const T& item) {
    if (!items_.insert(item))
      return false;
    table_.add("", item);
    return true;
  }
  void clear() {
    items_.clear();
    table_.set("");
  }
  bool contains(const T& item) const { return items_.contains(item); }
  llvm::ArrayRef<T> items() const { return items_.getArrayRef(); }

private:
  Table table_;
  llvm::SmallSetVector<T, 16> items_;
};

/// A value for each block. A block gets its row when it is first set.
template <class T>
class TracedBlockMap {
public:
  TracedBlockMap(Tracer trace, const llvm::Function& function, std::string_view title,
                 std::initializer_list<std::string_view> columns = {})
      : table_(trace, title, columns), values_(function) {}

  const T& operator[](Block block) const { return values_[block]; }
  void set(Block block, const T& value) {
    values_[block] = value;
    table_.set(block, value);
  }
  const BlockMap<T>& values() const { return values_; }

private:
  Table table_;
  BlockMap<T> values_;
};

} // namespace passlab
