// The C and C++ libraries' allocators. Unoptimised IR has no attributes that tell them apart, so
// they go by name. Whether a call may be taken at its word is for each user to decide.
#pragma once

#include <llvm/ADT/StringSwitch.h>

namespace passlab {

struct Allocator {
  /// Memory is released by the family that allocated it.
  enum Family : std::uint8_t { NoFamily, Malloc, New, NewArray };
  enum Action : std::uint8_t { NoAction, Allocate, AllocateZeroed, Reallocate, Release };

  Family family = NoFamily;
  Action action = NoAction;

  bool makesFreshMemory() const { return action == Allocate || action == AllocateZeroed; }
};

inline Allocator allocatorNamed(llvm::StringRef name) {
  return llvm::StringSwitch<Allocator>(name)
      .Case("malloc", {Allocator::Malloc, Allocator::Allocate})
      .Case("calloc", {Allocator::Malloc, Allocator::AllocateZeroed})
      .Case("realloc", {Allocator::Malloc, Allocator::Reallocate})
      .Case("free", {Allocator::Malloc, Allocator::Release})
      .StartsWith("_Znw", {Allocator::New, Allocator::Allocate})
      .StartsWith("_Zdl", {Allocator::New, Allocator::Release})
      .StartsWith("_Zna", {Allocator::NewArray, Allocator::Allocate})
      .StartsWith("_Zda", {Allocator::NewArray, Allocator::Release})
      .Default({});
}

} // namespace passlab
