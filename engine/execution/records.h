// What a watched run writes down, in memory that outlives it.
#pragma once

#include "engine/execution/claims.h"
#include "system/shared_array.h"

namespace passlab::execution {

using Wide = unsigned __int128;

/// An instruction's number within the module, from 1.
using Site = std::uint32_t;
/// Stands for whoever looks at the exit status or the result.
constexpr Site resultOfRun = UINT32_MAX;

/// Why a value is not a proper one: a site and a `Flaw`. It is 0 for a proper value.
using Origin = std::uint32_t;
enum class Flaw : std::uint8_t {
  /// The instruction broke a promise of its own, such as `nsw`.
  BrokenPromise,
  PoisonOperand,
  UndefOperand,
  /// It read memory that nothing had written.
  Uninitialised,
};
constexpr Origin originOf(Site site, Flaw flaw) {
  return site << 2 | static_cast<Origin>(flaw);
}
constexpr Site siteOf(Origin origin) {
  return origin >> 2;
}
constexpr Flaw flawOf(Origin origin) {
  return static_cast<Flaw>(origin & 3);
}
/// This bit tells `undef`, whose bits are each unknown, from poison, which spoils all it touches.
constexpr Origin undefBit = 2;

enum class FaultKind : std::uint8_t {
  UsesFlawedValue,
  DivisionByZero,
  DivisionOverflow,
  NullPointer,
  OutOfBounds,
  UseAfterEnd,
  BadFree,
  Unreachable,
  /// A library function wrote to the guard bytes after an object.
  LibraryOverflow,
  FloatingPointEnvironment,
};

/// Undefined behaviour.
struct Fault {
  Site site;
  FaultKind kind;
  Origin origin;
};

/// Each site's first fault, in the order of their happening.
struct Faults {
  std::uint32_t count;
  std::array<Fault, 16> first;
};

struct IntegerRecord {
  // The claim: the `size` values from `lower` on, wrapping within `mask`; or all of them.
  Wide lower;
  Wide size;
  Wide mask;
  bool isFull;

  bool wasSeen;
  bool wasOutside;
  Origin firstFlaw;
  Wide outlier;
  /// Unsigned, and then signed, which is kept with the sign bit flipped.
  std::array<Wide, 2> least;
  std::array<Wide, 2> greatest;
};

struct FunctionRecord {
  std::uint64_t calls;
  /// The most calls that one process saw, counting those made before it was forked.
  std::uint64_t maxCallsPerProcess;
  /// In the order of the function's claims.
  std::span<IntegerRecord> integers;
  /// A row of bits for each address: the earlier addresses with which it shared an allocation, and
  /// itself if it was used.
  std::span<std::uint64_t> sharing;
  std::size_t wordsPerRow;

  std::uint64_t& word(std::size_t later, std::size_t earlier) const {
    return sharing[later * wordsPerRow + earlier / 64];
  }
  bool shared(std::size_t later, std::size_t earlier) const {
    return (word(later, earlier) >> earlier % 64 & 1) != 0;
  }
  bool used(std::size_t address) const { return shared(address, address); }
};

class Records {
public:
  explicit Records(const Claims& claims);

  /// In the order of the claims.
  std::span<FunctionRecord> functions() const { return functions_; }
  Faults& faults() const { return faults_.front(); }
  /// Of every instruction of the claims' functions, in their order.
  const llvm::Instruction& instructionAt(Site site) const { return *sites_[site - 1]; }
  llvm::ArrayRef<llvm::Instruction*> instructions() const { return sites_; }

private:
  os::SharedArray<FunctionRecord> functions_;
  os::SharedArray<IntegerRecord> integers_;
  os::SharedArray<std::uint64_t> sharing_;
  os::SharedArray<Faults> faults_;
  std::vector<llvm::Instruction*> sites_;
};

} // namespace passlab::execution
