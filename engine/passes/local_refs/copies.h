// The copies form: cells read as variables that may be assigned many times.
//
// That is not SSA, so the IR cannot hold it. The loads and stores stay where they are until they
// are renamed, and this index says what each of them means.
#pragma once

#include "engine/passes/local_refs/cell.h"

#include <llvm/IR/Instructions.h>

namespace passlab::local_refs {

enum class Effect : std::uint8_t {
  /// A load.
  Use,
  /// A store.
  Assign,
  /// The cell's creation, or a lifetime marker.
  Restart,
};

struct Copy {
  llvm::Instruction* instruction = nullptr;
  /// An index into the variables.
  unsigned variable = 0;
  Effect effect = Effect::Use;
};

struct Variable {
  Cell* cell = nullptr;
  /// Both in the order of the text.
  llvm::SmallVector<Block, 4> definitions;
  /// The blocks that read it before they define it.
  llvm::SmallVector<Block, 4> firstReads;

  /// What a restart leaves in it.
  llvm::Constant* initialValue() const;
};

inline Text describe(Tracer, const Variable& variable) {
  return variable.cell->label;
}

class Copies {
public:
  /// The cells must be local. Each becomes the variable with the same index.
  Copies(const FlowGraph& cfg, std::span<Cell* const> cells);

  std::span<const Variable> variables() const { return variables_; }
  /// In the order of the block's instructions.
  std::span<const Copy> in(const llvm::BasicBlock* block) const {
    return {copies_.data() + slices_[block].first, slices_[block].count};
  }

private:
  struct Slice {
    unsigned first = 0;
    unsigned count = 0;
  };

  void groupByBlock(const FlowGraph& cfg, std::span<const Copy> found);

  llvm::SmallVector<Variable, 32> variables_;
  llvm::SmallVector<Copy, 256> copies_;
  BlockMap<Slice> slices_;
};

/// The alloca that a function makes once, on entry.
bool isEntryAlloca(const llvm::Value& value);

/// "2 stores" or "1 load", as a text that also mentions each of them so that it is highlighted.
Text countAccesses(const Cell& cell, Effect effect, Tracer trace);

} // namespace passlab::local_refs
