// Runs a function of small integers on every combination of arguments, with LLVM's rules for
// poison.
#pragma once

#include <llvm/IR/Function.h>

#include <bitset>

namespace passlab::test {

/// The numbers, other than poison, that an integer had at its definition or at one of its uses.
struct Observation {
  llvm::Value* value = nullptr;
  /// The block of the use; null for the definition.
  llvm::BasicBlock* useBlock = nullptr;
  std::bitset<256> numbers;
};

struct ObservedRuns {
  std::vector<Observation> observations;
  /// Whether every run returned, without undefined behaviour.
  bool allReturned = true;
};

/// Integers and pointers have at most 8 bits, and calls other than min and max do nothing. A run
/// stops after `maxBranchCount` conditional branches. Undefined behaviour stops it too, and
/// discards what it observed since its last conditional branch.
ObservedRuns observeAllRuns(llvm::Function& function, unsigned maxBranchCount);

} // namespace passlab::test
