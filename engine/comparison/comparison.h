// Our results beside LLVM's. Plain values, without LLVM.
#pragma once

#include "engine/trace/trace.h"

#include <array>

namespace passlab::comparison {

/// In the order in which rows are listed.
enum class Verdict : std::uint8_t {
  /// The two disagree, and neither knows or does more.
  Different,
  /// Ours knows or does more.
  Ours,
  Llvm,
  Same,
};

/// Blocks and values are mentions if the function was recorded, and otherwise words.
struct Row {
  Verdict verdict = Verdict::Same;
  trace::Text subject;
  trace::Text ours;
  trace::Text llvm;
  /// Why they differ, if that is known.
  trace::Text note;
};

struct Tally {
  /// By verdict.
  std::array<std::uint64_t, 4> verdicts{};
  /// The subjects of which each side has its section's `finding`.
  std::uint64_t foundByUs = 0;
  std::uint64_t foundByLlvm = 0;

  void count(Verdict verdict, bool weFound, bool llvmFound);
  Tally& operator+=(const Tally& more);

  std::uint64_t operator[](Verdict verdict) const {
    return verdicts[static_cast<std::size_t>(verdict)];
  }
  std::uint64_t all() const;
  std::uint64_t differences() const { return all() - (*this)[Verdict::Same]; }
};

/// One kind of result, such as the cells, for one function.
struct Section {
  /// Its key in JSON.
  std::string name;
  std::string title;
  /// The part of LLVM that it stands beside.
  std::string peer;
  /// What a side can say of a subject: "promoted".
  std::string finding;
  /// Why nothing was compared; empty if all was.
  std::string skipped;
  Tally tally;
  /// By verdict, and then in the order of the program. The tally may count more.
  std::vector<Row> rows;

  /// Counts the row too.
  void add(Row row, bool weFound, bool llvmFound);
  /// "promoted: ours 3, mem2reg 2, of 4", or why there is nothing to say.
  std::string summary() const;
  /// The subjects that are counted but have no row, among the agreements or the differences.
  std::uint64_t unlisted(bool amongSame) const;
};

/// "1 block", "2 blocks".
std::string counted(std::size_t number, const std::string& noun);

struct Comparison {
  /// A symbol.
  std::string function;
  /// In the order of their passes.
  std::vector<Section> sections;
  /// Of the trace whose entities the rows mention; 0 without one.
  std::uint64_t fingerprint = 0;
};

/// The verdict when all that matters is who found something.
Verdict verdictOn(bool weFound, bool llvmFound);
/// "different", "ours", "llvm" or "same".
std::string_view nameOf(Verdict verdict);
/// Tells whether two runs saw the same function, so that their entities have the same ids.
std::uint64_t fingerprintOf(const trace::Trace& trace);

} // namespace passlab::comparison
