// The range of each integer in a function. Other code uses this without a tracer.
#pragma once

#include "engine/passes/ranges/rules.h"
#include "engine/recording/tracer.h"

namespace passlab::ranges {

/// Computes ranges on demand and caches them. It does not change the function, and nothing else
/// may while it lives.
class Ranges {
public:
  explicit Ranges(llvm::Function& function, Tracer trace = {});
  ~Ranges();

  /// Covers all that a value of this function can be where it is defined, poison apart.
  /// A value that is no integer has no range.
  std::optional<Range> get(llvm::Value* value);
  /// The same in one block, where guards and exit values may say more.
  std::optional<Range> get(llvm::Value* value, Block block);

  /// Assumes that an argument or instruction lies in `range`, which must have its width.
  void narrow(llvm::Value* value, const Range& range);
  /// Forgets a value's range, what was assumed of it, and all that was computed from it.
  void remove(llvm::Value* value);
  void clear();
  bool isCached(llvm::Value* value);

  /// A line for each integer in the order of the program, with both readings of its range.
  void print(llvm::raw_ostream& out);

  /// While recording: the steps that follow open a new chapter, which shows the cache as it is.
  void beginChapter(const ChapterKind& chapter);
  /// While recording: opens the result, with every range and the largest expression.
  void beginResult();

private:
  class Cache;
  std::unique_ptr<Cache> cache_;
};

/// The integer arguments, and then the integer instructions in the order of the text.
std::vector<llvm::Value*> integersOf(llvm::Function& function);

/// Its nodes are values and the parts of their expressions.
extern const GraphKind treeGraph;

} // namespace passlab::ranges
