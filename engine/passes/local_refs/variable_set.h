// A set of variables, by their numbers.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace passlab::local_refs {

/// A bit vector that keeps neighbouring equal words once, and empty ones not at all. A function
/// with thousands of variables has them live in long stretches, and a plain bit vector for each of
/// its blocks would make time and memory quadratic.
class VariableSet {
public:
  bool empty() const { return low_ == 0 && runs_.empty(); }
  bool contains(unsigned variable) const;
  /// In rising order.
  llvm::SmallVector<unsigned> members() const;

  /// The variable must be higher than every member.
  void append(unsigned variable);

  VariableSet operator|(const VariableSet& other) const { return combine(other, std::bit_or()); }
  VariableSet operator&(const VariableSet& other) const { return combine(other, std::bit_and()); }
  VariableSet operator-(const VariableSet& other) const {
    return combine(other, [](Word own, Word others) { return own & ~others; });
  }

private:
  using Word = std::uint64_t;
  static constexpr unsigned wordSize = 64;

  /// The words from `first` up to but excluding `end` all have these bits.
  struct Run {
    unsigned first = 0;
    unsigned end = 0;
    Word bits = 0;
  };

  template <class Operation>
  VariableSet combine(const VariableSet& other, Operation operation) const {
    VariableSet result;
    result.low_ = operation(low_, other.low_);
    if (!runs_.empty() || !other.runs_.empty()) [[unlikely]]
      result.combineRuns(runs_, other.runs_, operation);
    return result;
  }
  void combineRuns(llvm::ArrayRef<Run> left, llvm::ArrayRef<Run> right,
                   llvm::function_ref<Word(Word, Word)> operation);
  void appendRun(const Run& run);

  /// Word 0, which is all that most functions need.
  Word low_ = 0;
  /// The other words, in rising order.
  llvm::SmallVector<Run, 1> runs_;
};

} // namespace passlab::local_refs
