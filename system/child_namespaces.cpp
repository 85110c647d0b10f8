#include "system/child_namespaces.h"

#include "system/system_call.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <format>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>

namespace passlab::os {
namespace {

namespace fs = std::filesystem;

/// The user and group id inside the namespace. Not 0, so `execve` grants no capabilities.
constexpr unsigned confinedId = 1000;
constexpr unsigned nobodyId = 65534;
constexpr std::size_t maxFileCount = 16384;

/// Returns -1 and sets `errno` on failure.
ssize_t writeProcFile(pid_t process, std::string_view name, std::string_view text) {
  const UniqueDescriptor file(open(std::format("/proc/{}/{}", process, name).c_str(), O_WRONLY));
  return file.get() < 0 ? -1 : write(file.get(), text.data(), text.size());
}

/// RLIMIT_NPROC does not apply to root, so root's runs belong to `nobody` where that id exists.
void writeIdMap(pid_t child, std::string_view mapName, unsigned callerId) {
  const auto mapTo = [&](unsigned hostId) {
    return writeProcFile(child, mapName, std::format("{} {} 1", confinedId, hostId));
  };
  if (geteuid() != 0 || mapTo(nobodyId) < 0)
    checkResult(mapTo(callerId), std::format("write {}", mapName));
}

/// Mounts the host's `path` at the same path below the current directory.
void bindHostPath(const fs::path& path) {
  const fs::path target = path.relative_path();
  if (fs::is_directory(path))
    fs::create_directories(target);
  else if (fs::exists(path))
    createFile(target, "");
  else
    return;
  checkResult(mount(path.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr),
              "mount " + path.string());
}

void mountTmpfs(const fs::path& target, const std::string& mountOptions) {
  checkResult(mount("tmpfs", target.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, mountOptions.c_str()),
              "mount a tmpfs");
}

/// Beyond the data files, the program may store as many bytes as its memory limit.
std::string formatWorkingDirectoryOptions(const ChildOptions& options) {
  std::uint64_t byteCount = options.memoryBytes;
  for (const DataFile& file : options.dataFiles)
    byteCount += file.contents.size() + getpagesize();
  return std::format("mode=700,size={},nr_inodes={}", byteCount,
                     maxFileCount + options.dataFiles.size());
}

} // namespace

pid_t forkIntoNamespaces() {
  constexpr long flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC;
  return static_cast<pid_t>(
      checkResult(syscall(SYS_clone, flags | SIGCHLD, nullptr, nullptr, nullptr, nullptr),
                  "create a user namespace"));
}

void mapUserAndGroup(pid_t child) {
  checkResult(writeProcFile(child, "setgroups", "deny"), "write setgroups");
  writeIdMap(child, "uid_map", geteuid());
  writeIdMap(child, "gid_map", getegid());
}

void enterPrivateRoot(const ChildOptions& options) {
  checkResult(setresgid(confinedId, confinedId, confinedId), "setresgid");
  checkResult(setresuid(confinedId, confinedId, confinedId), "setresuid");
  umask(S_IWGRP | S_IWOTH);
  checkResult(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "make mounts private");

  // Any existing directory can hold the new root, since only this namespace sees the mount.
  mountTmpfs("/tmp", "mode=755");
  fs::current_path("/tmp");
  const fs::path workingDirectory = fs::path(confinedWorkingDirectory).relative_path();
  fs::create_directory(workingDirectory);
  fs::create_directory_symlink(workingDirectory, "tmp");
  fs::create_directory("dev");
  createFile("dev/stdin", options.input);
  for (const char* path : libraryDirectories)
    bindHostPath(path);
  for (const char* path : harmlessDevices)
    bindHostPath(path);
  // A read-only mount also refuses chmod, chown, utime and truncate. A device stays writable.
  mount_attr readOnly{.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID};
  checkResult(mount_setattr(AT_FDCWD, ".", AT_RECURSIVE, &readOnly, sizeof readOnly),
              "mount_setattr");
  mountTmpfs(workingDirectory, formatWorkingDirectoryOptions(options));

  // This stacks the old root on top of the new one, from where it is unmounted: pivot_root(2).
  checkResult(syscall(SYS_pivot_root, ".", "."), "pivot_root");
  checkResult(umount2(".", MNT_DETACH), "unmount the host's root");
  fs::current_path(confinedWorkingDirectory);
}

void dropCapabilities() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  const std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  checkResult(syscall(SYS_capset, &header, none.data()), "capset");
}

void replaceEnvironment() {
  for (char** variable = environ; variable && *variable; ++variable)
    explicit_bzero(*variable, std::strlen(*variable));
  clearenv();
  for (const auto& [name, value] : {std::pair{"HOME", confinedWorkingDirectory},
                                    {"TMPDIR", confinedWorkingDirectory},
                                    {"LANG", "C.UTF-8"},
                                    {"PATH", "/usr/bin:/bin"}})
    checkResult(setenv(name, value, 1), "setenv");
}

void createFile(const fs::path& path, std::string_view contents) {
  const std::string operation = "write " + path.string();
  const UniqueDescriptor file(
      checkResult(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0644), operation));
  writeAll(file.get(), contents, operation);
}

} // namespace passlab::os
