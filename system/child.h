// Runs machine code in a forked child process, under resource limits and by default confined.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace passlab::os {

/// A program that is ready to start.
struct Executable {
  int (*start)(int count, char** words) = nullptr;
  /// What `start` gets.
  std::vector<std::string> words;
  /// Each symbol that no library defines stands for one inaccessible stretch, in this order.
  std::vector<std::string> missing;
  const char* missingStart = nullptr;

  static constexpr std::size_t bytesPerMissing = std::size_t{1} << 16;
};

/// A file that the program finds in its working directory.
struct DataFile {
  std::string name;
  std::string contents;
};

struct ChildOptions {
  /// Standard input.
  std::string_view input;
  std::span<const DataFile> dataFiles;
  /// If set, the program runs in this directory with all the user's rights and environment. The
  /// directory is removed if the caller is killed.
  std::optional<std::filesystem::path> unconfinedDirectory;
  double processorSeconds = 0;
  double wallSeconds = 0;
  std::uint64_t memoryBytes = 0;
  std::uint64_t stackBytes = 0;
  std::uint64_t fileBytes = 0;
};

enum class Fate : std::uint8_t {
  NotStarted,
  Exited,
  TouchedMissingSymbol,
  WaitedTooLong,
  RanTooLong,
  WroteTooMuch,
  LackedMemory,
  Signalled,
};

struct ChildReport {
  Fate fate = Fate::NotStarted;
  /// The exit status, or the signal.
  int code = 0;
  /// Why it did not start, if it could tell; the missing symbol; or the signal's name.
  std::string detail;
  std::string returned;
  /// Of processor time, from its start.
  double seconds = 0;
  std::string output;
  std::string errors;
  /// The first operations that confinement prevented, such as "remove /home/user/notes".
  std::vector<std::string> denials;
};

/// The kernel refused a step of confinement. The program has not run.
class ConfinementError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// `build` is called in the child, where it may throw. The caller must have no other thread.
/// Throws `ConfinementError`, or another `std::runtime_error` if the run could not be made or its
/// result could not be read.
ChildReport runChild(const ChildOptions& options, const std::function<Executable()>& build);

bool isMemoryFault(int signal);

// In the child.
[[noreturn]] void failToStart(std::string_view why);
void reportReturned(std::string_view value);

} // namespace passlab::os
