// A sequence that keeps its spare room where it was last edited, as text editors do.
//
// A pass works through a block line by line. In a plain vector, each removal would move all the
// lines after it, and a long block would take quadratic time.
#pragma once

#include <algorithm>
#include <vector>

namespace passlab::trace {

template <class T>
class GapVector {
public:
  class Iterator {
  public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const GapVector& owner, std::size_t place) : owner_(&owner), place_(place) {}

    const T& operator*() const { return (*owner_)[place_]; }
    Iterator& operator++() { return *this = {*owner_, place_ + 1}; }
    Iterator operator++(int) { return {*owner_, place_++}; }
    bool operator==(const Iterator&) const = default;

  private:
    const GapVector* owner_ = nullptr;
    std::size_t place_ = 0;
  };

  std::size_t size() const { return slots_.size() - gapSize_; }
  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, size()}; }
  const T& operator[](std::size_t place) const { return slots_[slotOf(place)]; }
  T& operator[](std::size_t place) { return slots_[slotOf(place)]; }

  void append(const T& item) { slots_.push_back(item); }
  void insert(std::size_t place, const T& item) {
    moveGap(place);
    if (gapSize_ == 0) {
      gapSize_ = 1 + (size() - place) / 8;
      slots_.insert(slots_.begin() + place, gapSize_, T());
    }
    slots_[gap_++] = item;
    --gapSize_;
  }
  void erase(std::size_t place) {
    moveGap(place);
    ++gapSize_;
    // Every copy has the gap too, so it must not grow large.
    if (gapSize_ > size() / 4) {
      slots_.erase(slots_.begin() + gap_, slots_.begin() + gap_ + gapSize_);
      gapSize_ = 0;
    }
  }

  bool operator==(const GapVector& other) const { return std::ranges::equal(*this, other); }

private:
  std::size_t slotOf(std::size_t place) const { return place < gap_ ? place : place + gapSize_; }

  void moveGap(std::size_t place) {
    const auto first = slots_.begin();
    if (gapSize_ > 0 && place < gap_)
      std::move_backward(first + place, first + gap_, first + gap_ + gapSize_);
    else if (gapSize_ > 0)
      std::move(first + gap_ + gapSize_, first + place + gapSize_, first + gap_);
    gap_ = place;
  }

  std::vector<T> slots_;
  /// The slots from this one on, as many as `gapSize_`, hold nothing.
  std::size_t gap_ = 0;
  std::size_t gapSize_ = 0;
};

} // namespace passlab::trace
