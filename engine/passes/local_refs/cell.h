// A cell is a piece of memory that holds one value: what ML calls a ref.
#pragma once

#include "engine/passes/local_refs/obstacles.h"
#include "engine/recording/tracer.h"

#include <llvm/IR/ValueHandle.h>

namespace passlab::local_refs {

enum class CellKind : std::uint8_t { Stack, Heap, Global };

/// Why a cell stays in memory. Without an obstacle, nothing keeps it there.
struct Refusal {
  const Obstacle* obstacle = nullptr;
  /// In the function that is being worked on.
  llvm::Instruction* blamed = nullptr;
  /// What the obstacle's wording calls `other`.
  const llvm::Value* other = nullptr;

  explicit operator bool() const { return obstacle != nullptr; }
};

/// What a call that returns twice means for a cell.
struct SecondReturn {
  /// Such a call, just after which the cell is live.
  const llvm::CallBase* liveAfter = nullptr;
  /// A store to the cell that can follow such a call.
  llvm::Instruction* store = nullptr;
};

struct Cell {
  CellKind kind = CellKind::Stack;
  /// Its place among the cells of its function.
  unsigned number = 0;
  /// The alloca, the allocating call or the global. Null once that has been erased.
  llvm::WeakVH address;
  /// The type of its loads and stores; null if it has none.
  llvm::Type* type = nullptr;
  /// It starts as zero, not as `undef`.
  bool zeroed = false;
  bool promoted = false;
  /// The last verdict. What it points to is valid until the function is edited.
  Refusal refusal;
  /// Only while recording.
  Text label;
};

inline Text describe(Tracer, const Cell& cell) {
  return cell.label;
}

/// Compares the instructions of one function by their places in its text.
class TextOrder {
public:
  explicit TextOrder(const llvm::Function& function) : function_(&function) {}

  bool operator()(const llvm::Instruction* a, const llvm::Instruction* b) const {
    if (a->getParent() == b->getParent())
      return a != b && a->comesBefore(b);
    // Most functions are never asked about two blocks.
    if (places_.empty()) {
      places_.resize(function_->getMaxBlockNumber());
      for (const auto& [place, block] : llvm::enumerate(*function_))
        places_[block.getNumber()] = place;
    }
    return places_[a->getParent()->getNumber()] < places_[b->getParent()->getNumber()];
  }

private:
  const llvm::Function* function_;
  mutable std::vector<unsigned> places_;
};

} // namespace passlab::local_refs
