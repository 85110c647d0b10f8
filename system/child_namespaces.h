// The Linux namespaces that confine a run. Internal to `runChild`.
//
//   mount     Only the paths below exist, and all but the working directory are read-only.
//   PID       No outside process has an id. When process 1 ends, the kernel kills all others.
//   network   No interface is up, and the host's abstract Unix sockets do not exist.
//   IPC       The host's System V objects and message queues do not exist.
//   user      Lets an ordinary user create the other four.
//
// Each function throws `std::system_error`.
#pragma once

#include "system/child.h"

#include <array>
#include <sys/types.h>

namespace passlab::os {

/// A tmpfs that vanishes with the run. /tmp is a symbolic link to it.
constexpr const char* confinedWorkingDirectory = "/passlab-run";
constexpr std::array libraryDirectories{"/lib", "/lib64", "/usr/lib", "/usr/lib64"};
constexpr std::array harmlessDevices{"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                     "/dev/urandom"};

/// Like `fork`, but the child is process 1 of new namespaces.
pid_t forkIntoNamespaces();
/// In the parent. `child` must wait for this before it calls `enterPrivateRoot`.
void mapUserAndGroup(pid_t child);

/// In process 1: replaces the root directory, and changes to the working directory.
void enterPrivateRoot(const ChildOptions& options);

// In the program's process.
void dropCapabilities();
/// Also erases the caller's variables from memory.
void replaceEnvironment();

/// Creates the file, which must not exist.
void createFile(const std::filesystem::path& path, std::string_view contents);

} // namespace passlab::os
