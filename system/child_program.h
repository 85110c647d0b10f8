// The program's own process, from the fork to its entry point. Internal to `runChild`.
#pragma once

#include "system/child.h"

#include <array>
#include <csignal>

namespace passlab::os {

/// A string in shared memory. The program may have overwritten the terminator.
template <std::size_t Capacity>
struct SharedString {
  std::array<char, Capacity> bytes;

  /// Truncates `text` to the capacity. Safe in a signal handler.
  void assign(std::string_view text) { bytes[text.copy(bytes.data(), Capacity - 1)] = '\0'; }
  std::string_view view() const {
    const std::string_view all(bytes.data(), Capacity);
    return all.substr(0, all.find('\0'));
  }
};

/// What the program's process reports to the caller, in memory that the program can write.
struct ProgramStatus {
  bool lackedMemory;
  double secondsAtStart;
  SharedString<1024> failure;
  SharedString<1024> missingSymbol;
  SharedString<64> returned;
};

/// Sent to the supervisor after compilation, just before the program's first instruction.
constexpr int programStartSignal = SIGUSR1;

struct ProgramDescriptors {
  /// Become standard input, output and error.
  std::array<int, 3> streams;
  /// The host's /proc, which a confined process cannot reach by its path.
  int procDirectory;
};

[[noreturn]] void runProgram(const ChildOptions& options, const ProgramDescriptors& descriptors,
                             ProgramStatus& status, const std::function<Executable()>& build);

} // namespace passlab::os
