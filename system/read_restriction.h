// Starts a process that can read only certain files, with Landlock.
#pragma once

#include <string>
#include <vector>

namespace passlab::os {

bool canRestrictReads();

struct RestrictedCommand {
  /// The first is the executable's path.
  std::vector<std::string> arguments;
  /// Receives standard error. Standard input and output are /dev/null.
  std::string errorFile;
  unsigned memoryMegabytes = 0;
  /// The process and its descendants can read only the files at or below these, after resolving
  /// symbolic links. Nonexistent paths are ignored.
  std::vector<std::string> readablePaths;
};

/// Returns the process id. The process exits with status 126 if it cannot be restricted or
/// executed. Throws `std::system_error`.
int spawnRestricted(const RestrictedCommand& command);

} // namespace passlab::os
