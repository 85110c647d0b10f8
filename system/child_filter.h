// The seccomp filter of a confined run. Internal to `runChild`. It has two purposes:
//
// 1. It refuses the system calls that namespaces do not isolate, such as those of the key rings.
// 2. It shows the supervisor each call that takes a path, so that the report can name what was
//    denied. That is only a report: the mount namespace decides whether the call succeeds.
#pragma once

#include "system/child_program.h"
#include "system/system_call.h"

namespace passlab::os {

/// In shared memory. Each entry is distinct.
struct DenialLog {
  struct Entry {
    SharedString<32> operation;
    /// Absolute and lexically normal, or empty if the operation has no path.
    SharedString<512> path;
  };

  std::size_t count;
  std::array<Entry, 256> entries;
};

/// Filters this process and its descendants. The descriptor is readable while one of them waits
/// for `answerNotification`, so this process must not open files afterwards.
/// Throws `std::system_error`.
UniqueDescriptor installSyscallFilter();

/// Resumes one waiting system call. If confinement denies it and `log` is not null, records it.
void answerNotification(int listener, DenialLog* log);

/// Outside the namespaces: the first entries that concern the host, as "remove /home/user/notes".
std::vector<std::string> formatDenials(const DenialLog& log);

} // namespace passlab::os
