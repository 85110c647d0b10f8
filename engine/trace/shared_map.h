// An ordered map whose copies share what they have in common.
//
// The entries lie in short sorted runs. A copy of the map points to the same runs, and a write
// first copies the one run that it touches. So keeping the state of another step costs about as
// much as the difference, and not as much as the function.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

namespace passlab::trace {

/// Any write may move the values, so keep no reference to one across it.
template <class Key, class Value>
class SharedMap {
  using Entry = std::pair<Key, Value>;
  struct Run {
    /// That of its last entry.
    Key last;
    std::shared_ptr<std::vector<Entry>> entries;
  };

public:
  using key_type = Key;
  using mapped_type = Value;

  class Iterator {
  public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const Run* run, std::size_t index) : run_(run), index_(index) {}

    const Entry& operator*() const { return (*run_->entries)[index_]; }
    const Entry* operator->() const { return &**this; }
    Iterator& operator++() {
      if (++index_ == run_->entries->size())
        *this = {run_ + 1, 0};
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

  private:
    const Run* run_ = nullptr;
    std::size_t index_ = 0;
  };

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Iterator begin() const { return {runs_.data(), 0}; }
  Iterator end() const { return {runs_.data() + runs_.size(), 0}; }
  const Key& lastKey() const { return runs_.back().last; }

  Iterator lower_bound(const Key& key) const {
    const auto run = std::ranges::lower_bound(runs_, key, {}, &Run::last);
    return run == runs_.end() ? end() : Iterator(&*run, placeIn(*run->entries, key));
  }
  Iterator find(const Key& key) const {
    const Iterator found = lower_bound(key);
    return found != end() && found->first == key ? found : end();
  }
  bool contains(const Key& key) const { return find(key) != end(); }
  const Value& at(const Key& key) const {
    const Iterator found = find(key);
    if (found == end())
      throw std::out_of_range("no such key in a state's map");
    return found->second;
  }

  Value& operator[](const Key& key) {
    auto run = std::ranges::lower_bound(runs_, key, {}, &Run::last);
    if (run == runs_.end() && (runs_.empty() || runs_.back().entries->size() >= longestRun))
      run = runs_.insert(run, {key, std::make_shared<std::vector<Entry>>()});
    else if (run == runs_.end())
      (--run)->last = key;
    else if (run->entries->size() > longestRun)
      run = split(run, key);

    std::vector<Entry>& entries = own(*run);
    const auto place = entries.begin() + placeIn(entries, key);
    if (place != entries.end() && place->first == key)
      return place->second;
    ++size_;
    return entries.emplace(place, key, Value())->second;
  }

  void erase(const Key& key) {
    if (!contains(key))
      return;
    const auto run = std::ranges::lower_bound(runs_, key, {}, &Run::last);
    std::vector<Entry>& entries = own(*run);
    entries.erase(entries.begin() + placeIn(entries, key));
    --size_;
    if (entries.empty())
      runs_.erase(run);
    else
      run->last = entries.back().first;
  }
  void clear() { *this = {}; }

  bool operator==(const SharedMap& other) const { return std::ranges::equal(*this, other); }

private:
  static constexpr std::size_t longestRun = 32;

  static std::size_t placeIn(const std::vector<Entry>& entries, const Key& key) {
    return std::ranges::lower_bound(entries, key, {}, &Entry::first) - entries.begin();
  }

  static std::vector<Entry>& own(Run& run) {
    if (run.entries.use_count() > 1)
      run.entries = std::make_shared<std::vector<Entry>>(*run.entries);
    return *run.entries;
  }

  /// Returns the half that the key belongs in.
  std::vector<Run>::iterator split(std::vector<Run>::iterator run, const Key& key) {
    std::vector<Entry>& entries = own(*run);
    const auto middle = entries.begin() + longestRun / 2;
    auto front = std::make_shared<std::vector<Entry>>(std::move_iterator(entries.begin()),
                                                      std::move_iterator(middle));
    entries.erase(entries.begin(), middle);
    run = runs_.insert(run, {front->back().first, front});
    return run->last < key ? run + 1 : run;
  }

  std::vector<Run> runs_;
  std::size_t size_ = 0;
};

} // namespace passlab::trace
