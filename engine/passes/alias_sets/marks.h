// What a set's pointers have to do with the world outside their function.
#pragma once

#include <llvm/ADT/SmallBitVector.h>

#include <string>
#include <vector>

namespace passlab::alias_sets {

/// Any number of marks. There is one for each argument, however many a function has.
class Marks {
public:
  enum Kind : std::uint8_t {
    /// The set holds the address of a global.
    Global = 1,
    /// Other code may have got one of its pointers.
    Escaped = 2,
    /// Other code may have supplied one of its pointers.
    Unknown = 4,
  };

  Marks() = default;
  Marks(Kind kind) : kinds_(kind) {}
  /// The caller supplies one of its pointers, as the argument with that index.
  static Marks argument(unsigned index) {
    Marks marks;
    marks.arguments_.resize(index + 1);
    marks.arguments_.set(index);
    return marks;
  }

  bool empty() const { return kinds_ == 0 && !hasArgument(); }
  bool has(Kind kind) const { return (kinds_ & kind) != 0; }
  bool hasArgument() const { return !arguments_.empty(); }
  bool includes(const Marks& other) const {
    return (other.kinds_ & ~kinds_) == 0 &&
           !(other.hasArgument() && other.arguments_.test(arguments_));
  }
  bool operator==(const Marks&) const = default;

  Marks& operator|=(const Marks& other) {
    kinds_ |= other.kinds_;
    if (other.hasArgument())
      arguments_ |= other.arguments_;
    return *this;
  }

  /// One at a time: the arguments in order, then global, escaped and unknown.
  std::vector<Marks> each() const;
  /// "argument 1", "global", and so on, in the same order. Arguments count from 1.
  std::vector<std::string> names() const;

private:
  std::uint8_t kinds_ = 0;
  /// Its last bit is always set, so equal marks have equal sizes.
  llvm::SmallBitVector arguments_;
};

} // namespace passlab::alias_sets
