// What a function does to the sets of its callers.
#pragma once

#include "engine/passes/alias_sets/constraints.h"
#include "engine/passes/alias_sets/stratified_sets.h"

namespace passlab::alias_sets {

using Builder = SetBuilder<Pointer>;

/// Why a call has no summary.
enum class Refusal : std::uint8_t {
  None,
  Indirect,
  Assembly,
  WrongType,
  NoBody,
  Replaceable,
  Variadic,
  Recursive,
  TooLarge,
};

/// The sets that can be reached downwards from a function's parameters and returned values.
struct Summary {
  /// Each call can double a chain's length, so without a limit summaries grow exponentially.
  static constexpr std::size_t mostSetsBesideParameters = 64;
  static constexpr unsigned result = UINT_MAX;

  struct Set {
    /// An index into `sets`. A set without a port comes after one that is above it.
    SetId below = SetId::None;
    Marks marks;
    /// Marks for the set below, if the caller turns out to have one.
    Marks contents;
  };
  /// Where a caller's pointer meets a set.
  struct Port {
    /// The index of a parameter, or `result`.
    unsigned position;
    SetId set;

    Pointer at(const llvm::CallBase& call) const {
      return position == result ? &call : call.getArgOperand(position);
    }
  };

  /// If it is not None, the rest is empty.
  Refusal refusal = Refusal::None;
  llvm::SmallVector<Set, 2> sets;
  llvm::SmallVector<Port, 3> ports;
};

using Summaries = llvm::DenseMap<const llvm::Function*, Summary>;

/// What rules out a summary before the body is even read.
Refusal refusalOf(const llvm::Function& definition);
/// For a `Rule::Call`. A callee that it names must be among the summaries.
const Summary& summaryFor(const Constraint& call, const Summaries& summaries);

/// From sets whose marks have not been propagated. `contents` is as in `Summary::Set`, by set.
Summary summarise(const llvm::Function& function, const Builder& sets,
                  llvm::ArrayRef<Pointer> returned, llvm::ArrayRef<Marks> contents);

/// Merges a fresh copy of the summary with the call's arguments and result. Returns the caller's
/// set for each of the summary's, or None where a null argument leaves it none.
llvm::SmallVector<SetId, 8> instantiate(const Summary& summary, const llvm::CallBase& call,
                                        Builder& sets);

} // namespace passlab::alias_sets
