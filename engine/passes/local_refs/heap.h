// The calls that make and release heap cells: malloc, calloc and free, and C++'s new and delete.
#pragma once

#include "engine/passes/local_refs/cell.h"
#include "engine/program/allocators.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstrTypes.h>

namespace passlab::local_refs {

class HeapLibrary {
public:
  explicit HeapLibrary(const llvm::Module& module);

  bool allocates(const llvm::CallBase& call) const;
  /// These three take a call that allocates.
  bool zeroes(const llvm::CallBase& allocation) const;
  /// In bytes, if that is a constant.
  std::optional<std::uint64_t> sizeOf(const llvm::CallBase& allocation) const;
  /// Why the allocation must really happen, whatever its uses.
  Refusal checkRemovable(llvm::CallBase& allocation) const;

  /// Whether the use hands a cell to the deallocation that matches its allocation.
  bool releases(const llvm::Use& use) const;

private:
  Allocator routineOf(const llvm::CallBase& call) const {
    return routines_.lookup(call.getCalledFunction());
  }

  llvm::SmallDenseMap<const llvm::Function*, Allocator, 8> routines_;
};

} // namespace passlab::local_refs
