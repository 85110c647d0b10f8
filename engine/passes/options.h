// What the user can choose about the passes. Plain values, without LLVM.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace passlab {

enum class AliasMode : std::uint8_t { Stratified, Steensgaard };
enum class SsaForm : std::uint8_t { Pruned, Minimal };

/// A range that the user supposes for a value.
struct Assumption {
  /// A symbol; empty for every function that has such a value.
  std::string function;
  /// `%n`, or a source variable's name.
  std::string value;
  /// Decimal, both included.
  std::string low;
  std::string high;

  /// As `--assume` takes it.
  std::string toString() const { return value + "=" + low + ".." + high; }
  bool operator==(const Assumption&) const = default;
};

/// Whether two pointers may alias. The answer becomes the last steps of the alias pass.
struct AliasQuestion {
  /// A symbol.
  std::string function;
  /// `%p`, `@p`, or a source variable's name.
  std::string first;
  std::string second;

  bool operator==(const AliasQuestion&) const = default;
};

struct Options {
  AliasMode aliasMode = AliasMode::Stratified;
  SsaForm ssa = SsaForm::Pruned;
  std::vector<Assumption> assumptions;
  std::vector<AliasQuestion> aliasQuestions;

  bool operator==(const Options&) const = default;
};

} // namespace passlab
