#include "engine/passes/local_refs/variable_set.h"

#include <climits>

#include <bit>

namespace passlab::local_refs {

bool VariableSet::contains(unsigned variable) const {
  const unsigned word = variable / wordSize;
  const Word bit = Word{1} << variable % wordSize;
  if (word == 0)
    return (low_ & bit) != 0;
  const auto run = std::ranges::upper_bound(runs_, word, {}, &Run::end);
  return run != runs_.end() && run->first <= word && (run->bits & bit) != 0;
}

llvm::SmallVector<unsigned> VariableSet::members() const {
  llvm::SmallVector<unsigned> members;
  const auto add = [&](unsigned word, Word bits) {
    for (; bits != 0; bits &= bits - 1)
      members.push_back(word * wordSize + std::countr_zero(bits));
  };
  add(0, low_);
  for (const Run& run : runs_)
    for (unsigned word = run.first; word < run.end; ++word)
      add(word, run.bits);
  return members;
}

void VariableSet::append(unsigned variable) {
  const unsigned word = variable / wordSize;
  Word bits = Word{1} << variable % wordSize;
  if (word == 0) {
    low_ |= bits;
    return;
  }
  if (!runs_.empty() && runs_.back().end > word) {
    bits |= runs_.back().bits;
    if (--runs_.back().end == runs_.back().first)
      runs_.pop_back();
  }
  appendRun({word, word + 1, bits});
}

/// Goes from each place where either side changes to the next.
void VariableSet::combineRuns(llvm::ArrayRef<Run> left, llvm::ArrayRef<Run> right,
                              llvm::function_ref<Word(Word, Word)> operation) {
  // The stretch of equal words that starts at `word`, be it a run or a gap.
  const auto stretchAt = [](llvm::ArrayRef<Run>& runs, unsigned word) -> Run {
    if (!runs.empty() && runs.front().end == word)
      runs = runs.drop_front();
    if (runs.empty())
      return {word, UINT_MAX, 0};
    return runs.front().first <= word ? runs.front() : Run{word, runs.front().first, 0};
  };
  for (unsigned word = 1; word != UINT_MAX;) {
    const Run a = stretchAt(left, word);
    const Run b = stretchAt(right, word);
    const unsigned end = std::min(a.end, b.end);
    appendRun({word, end, operation(a.bits, b.bits)});
    word = end;
  }
}

void VariableSet::appendRun(const Run& run) {
  if (!runs_.empty() && runs_.back().end == run.first && runs_.back().bits == run.bits)
    runs_.back().end = run.end;
  else if (run.bits != 0)
    runs_.push_back(run);
}

} // namespace passlab::local_refs
