// What Linux tells of running processes.
#pragma once

#include "tests/support/files.h"

#include <csignal>
#include <sstream>
#include <unistd.h>

namespace passlab::test {

inline std::string procFile(pid_t process, const std::string& name) {
  return contentsOf("/proc/" + std::to_string(process) + "/" + name);
}

/// Those that its main thread has started.
inline std::vector<pid_t> childrenOf(pid_t process = getpid()) {
  std::istringstream list(procFile(process, "task/" + std::to_string(process) + "/children"));
  return {std::istream_iterator<pid_t>(list), {}};
}

/// One that has ended has no command line, even before anybody has waited for it.
inline bool isRunning(pid_t process) {
  return !procFile(process, "cmdline").empty();
}

/// Its share of the resident memory.
inline double megabytesOf(pid_t process) {
  const std::string usage = procFile(process, "smaps_rollup");
  const std::size_t at = usage.find("\nPss:");
  return at == std::string::npos ? 0 : std::stod(usage.substr(at + 5)) / 1024;
}

} // namespace passlab::test
