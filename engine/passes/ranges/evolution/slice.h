// The instructions of one loop that a comparison is computed from, evaluated on ranges.
//
// A loop's count cannot use the ranges of the values in that loop, since those use the count. A
// slice needs only the ranges that hold when the loop is entered.
#pragma once

#include "engine/passes/ranges/control_flow.h"
#include "engine/passes/ranges/rules.h"

#include <llvm/ADT/SetVector.h>

namespace passlab::ranges {

struct Slice {
  struct HeaderPhi {
    llvm::PHINode* phi = nullptr;
    llvm::Value* entryInput = nullptr;
    llvm::Value* backEdgeInput = nullptr;
  };

  /// The integers that are defined before the loop, constants apart.
  llvm::SmallSetVector<llvm::Value*, 2> inputs;
  /// The inputs that are computed from another input, each after that one.
  llvm::SmallVector<llvm::Instruction*, 2> derivedInputs;
  llvm::SmallVector<HeaderPhi, 1> phis;
  /// Each after its operands. A value that is in none of these lists counts as unknown.
  llvm::SmallVector<llvm::Instruction*, 2> instructions;
};

enum class SliceExtent : std::uint8_t { OneIteration, AcrossBackEdges };

Slice buildSlice(llvm::ArrayRef<llvm::Value*> roots, const llvm::Loop& loop,
                 const ControlFlow& flow, SliceExtent extent);

/// The ranges of a slice's values on some iteration.
class SliceState {
public:
  /// `inputRanges` is parallel to `slice.inputs`. The state starts on iteration 0.
  SliceState(const Slice& slice, llvm::ArrayRef<Range> inputRanges);

  /// `value` must be an integer.
  Range getRange(const llvm::Value* value) const;
  /// Goes to the next iteration. Returns whether the range of any phi changed.
  bool advanceIteration();
  /// Makes the ranges cover every iteration.
  void forgetPhis();

private:
  Range evaluate(const llvm::Instruction& instruction) const;
  void evaluateInstructions();

  const Slice& slice_;
  llvm::SmallDenseMap<const llvm::Value*, Range, 8> ranges_;
};

} // namespace passlab::ranges
