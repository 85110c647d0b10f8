// What the passes say of every run of one version of the program.
#pragma once

#include "engine/passes/alias_sets/analysis.h"
#include "engine/passes/context.h"
#include "engine/passes/ranges/result.h"

namespace passlab::execution {

struct AliasClaim {
  AliasMode mode;
  alias_sets::SetTable sets;
  /// For each of the function's addresses.
  std::vector<alias_sets::SetId> setOf;

  bool areApart(std::size_t first, std::size_t second) const {
    return compare(sets, setOf[first], setOf[second]) == alias_sets::Ground::Apart;
  }
};

struct FunctionClaims {
  llvm::Function* function = nullptr;
  bool runsOnce = false;
  /// One for each of `watchedIntegers`; full if nothing is claimed.
  ranges::Result ranges;
  std::vector<const llvm::Value*> addresses;
  std::vector<AliasClaim> aliases;
};

struct ClaimKinds {
  bool runsOnce = false;
  bool ranges = false;
  std::vector<AliasMode> aliasModes;

  bool any() const { return runsOnce || ranges || !aliasModes.empty(); }
};

struct Claims {
  ClaimKinds kinds;
  std::vector<FunctionClaims> functions;
};

/// For each of the context's functions. Throws `InputError` for a bad assumption.
Claims claimsOf(const PassContext& context, const ClaimKinds& kinds);

/// The arguments and instructions of up to 128 bits.
std::vector<llvm::Value*> watchedIntegers(llvm::Function& function);
/// The pointers through which the function reads or writes, each once, up to a limit.
std::vector<const llvm::Value*> watchedAddresses(const llvm::Function& function);
/// Those of one instruction.
llvm::SmallVector<llvm::Value*, 2> addressesOf(const llvm::Instruction& instruction);

} // namespace passlab::execution
