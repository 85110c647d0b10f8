// All that a worker process asks of the operating system: that it dies with the window, and
// leaves nothing behind.
#pragma once

#include <cstdint>
#include <cstdio>

namespace passlab::os {

/// Names the folder that the window has made for a worker's temporary files.
constexpr const char* workerFolderVariable = "PASSLAB_WORKER_FOLDER";

// In the window.

/// For the new process, between fork and exec. It leads a group, so that clang can be killed with
/// it, and it is told if the window dies.
void becomeWorker();
/// The worker and all that it has started, even if the worker itself is gone.
void killGroup(std::int64_t worker);

// In the worker.

/// From here on, the window's death leads to `leave`.
void watchWindow();
/// Standard output, which then is standard error to everyone else.
std::FILE* takeStandardOutput();
/// Ends the worker's group and removes its folder, as the window would have.
[[noreturn]] void leave();

} // namespace passlab::os
