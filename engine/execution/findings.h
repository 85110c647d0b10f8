// What running a program showed. Plain values, without LLVM, so that they can be told again for any
// function without another run. Lists follow the order of the IR that they describe.
#pragma once

#include "engine/passes/options.h"
#include "engine/trace/change.h"

namespace passlab::execution {

enum class Ending : std::uint8_t {
  Exited,
  Crashed,
  TimeLimit,
  MemoryLimit,
  OutputLimit,
  MissingSymbol,
  /// It could not be turned into machine code.
  NotStarted,
};

/// Part of the message of a run that did not start, if its IR is at fault.
constexpr const char* invalidIr = "invalid IR: ";

struct Run {
  Ending ending = Ending::NotStarted;
  /// The exit status, or the signal of a crash.
  int code = 0;
  /// Completes "The program …".
  std::string message;
  std::string output;
  std::string errors;
  /// The result of a function other than `main`; empty if it gave none.
  std::string returned;
  /// Of processor time, without compiling.
  double seconds = 0;
  /// The first operations that confinement prevented, such as "remove /home/user/notes".
  std::vector<std::string> denials;
};

enum class Verdict : std::uint8_t {
  /// The run had nothing to say about the claim.
  Unobserved,
  Held,
  Violated,
  /// The run contradicts it, but is itself undefined, or breaks the user's assumption.
  Excused,
};

struct Tally {
  std::uint64_t checked = 0;
  std::uint64_t violated = 0;
};

struct ObservedRange {
  std::string name;
  Verdict verdict = Verdict::Unobserved;
  std::string claimed;
  std::vector<trace::Interval> claimedBars;
  /// Decimal, and signed unless only the unsigned reading of the claim is one stretch.
  std::string least;
  std::string greatest;
  trace::Interval bar;
  /// The first value outside the claim.
  std::string outlier;
  /// Why it was sometimes poison or uninitialised: "signed overflow at line 7".
  std::string undefined;
  /// Both ends of the claim were reached.
  bool isTight = false;
};

/// Two places in the function's list of addresses.
struct AddressPair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  /// Only for a pair that shared an allocation.
  Verdict verdict = Verdict::Held;
};

struct ObservedAliases {
  AliasMode mode = AliasMode::Stratified;
  std::vector<std::string> names;
  /// Each address's set, such as `S2`; empty for an address that was never used.
  std::vector<std::string> sets;
  /// The first few partners of each address, and every contradiction up to a limit.
  std::vector<AddressPair> shared;
  /// The first few pairs that may alias, were both used, and never shared an allocation.
  std::vector<AddressPair> cautious;
  std::uint64_t sharedCount = 0;
  std::uint64_t cautiousCount = 0;
  /// Pairs claimed not to alias that were both used.
  std::uint64_t apartCount = 0;
};

struct ObservedFunction {
  std::string symbol;
  std::uint64_t calls = 0;
  /// Unobserved unless it is claimed to run at most once.
  Verdict runsOnce = Verdict::Unobserved;
  std::vector<ObservedRange> ranges;
  std::vector<ObservedAliases> aliases;
};

/// A claim describes the IR that its pass received, so each version of the IR gets its own run.
struct Stage {
  std::uint32_t passesDone = 0;
  std::vector<ObservedFunction> functions;
};

struct EdgeCount {
  std::string to;
  std::uint64_t count = 0;
};

struct BlockCount {
  std::string name;
  std::uint64_t count = 0;
  std::vector<EdgeCount> edges;
};

struct FunctionCounts {
  std::string symbol;
  std::vector<BlockCount> blocks;
};

struct Remark {
  /// For a violation: `range`, `alias`, `runs_once` or `behaviour`. Otherwise `poison` or
  /// `undefined`.
  std::string kind;
  std::string function;
  /// In the user's own file, or 0.
  std::uint32_t line = 0;
  std::string message;
};

enum class Behaviour : std::uint8_t { Same, Different, Undecided };

struct Findings {
  /// Such as `sum_even(10)`.
  std::string call;
  Run before;
  Run after;
  Behaviour behaviour = Behaviour::Undecided;
  /// Why, in a sentence.
  std::string comparison;

  std::vector<Stage> stages;
  /// Of the program after the passes.
  std::vector<FunctionCounts> counts;
  Tally ranges;
  Tally aliases;
  Tally runsOnce;
  std::vector<Remark> violations;
  /// Poison and undefined behaviour in the program as it was given.
  std::vector<Remark> undefined;
  /// Sentences on what limited the check.
  std::vector<std::string> notes;
  /// Sentences on runs that could not be made, which leave the check incomplete.
  std::vector<std::string> failures;
};

} // namespace passlab::execution
