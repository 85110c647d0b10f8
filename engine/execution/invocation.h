// How to run a program. Plain values, without LLVM.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace passlab::execution {

/// For each run.
struct Limits {
  /// Of processor time. A program that sleeps or waits gets `patience` times as long.
  double seconds = 5;
  std::uint32_t megabytes = 512;
  /// For standard output, standard error, and each file that it writes.
  std::uint32_t outputKilobytes = 1024;

  static constexpr int patience = 3;

  bool operator==(const Limits&) const = default;
};

struct Invocation {
  /// A symbol or a demangled name. Empty means `main`, or else the user's first function.
  std::string function;
  /// Decimal integers. `main` gets them as its `argv`.
  std::vector<std::string> arguments;
  /// Standard input.
  std::string input;
  Limits limits;
  /// Hold the sets of both alias modes against the run, not only those of the chosen mode.
  bool bothAliasModes = false;
  /// Paths of files to copy into each run's working directory.
  std::vector<std::string> dataFiles;
  /// Run with all the user's rights and environment.
  bool isUnconfined = false;

  bool operator==(const Invocation&) const = default;
};

} // namespace passlab::execution
