#include "system/child_filter.h"

#include "system/child_namespaces.h"

#include <algorithm>
#include <fcntl.h>
#include <format>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>

namespace passlab::os {
namespace {

namespace fs = std::filesystem;

#if defined(__x86_64__)
constexpr std::uint32_t nativeArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t nativeArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "The seccomp filter needs the AUDIT_ARCH constant of this architecture."
#endif
/// The x32 ABI shares the architecture constant of x86-64, and numbers its calls from here.
constexpr std::uint32_t firstX32Call = 0x40000000;

constexpr std::size_t maxReportedDenials = 10;

constexpr std::array refusedCalls{SYS_add_key, SYS_request_key,     SYS_keyctl,      SYS_bpf,
                                  SYS_syslog,  SYS_perf_event_open, SYS_userfaultfd, SYS_unshare,
                                  SYS_setns,   SYS_io_uring_setup,  SYS_ptrace};

struct PathCall {
  int number;
  /// For "open", the argument after the path holds the flags, which make it "read" or "write".
  std::string_view operation;
  std::size_t pathIndex;
  /// Of the path within what the argument points to.
  std::size_t pathOffset = 0;
};

constexpr auto pathCalls = std::to_array<PathCall>({
#ifdef SYS_open
    {SYS_open, "open", 0},        {SYS_creat, "write", 0},
    {SYS_unlink, "remove", 0},    {SYS_rmdir, "remove", 0},
    {SYS_mkdir, "create", 0},     {SYS_symlink, "create", 1},
    {SYS_link, "link", 0},        {SYS_rename, "rename", 0},
    {SYS_rename, "create", 1},    {SYS_chmod, "modify", 0},
    {SYS_chown, "modify", 0},
#endif
    {SYS_openat, "open", 1},      {SYS_unlinkat, "remove", 1},
    {SYS_mkdirat, "create", 1},   {SYS_mknodat, "create", 1},
    {SYS_symlinkat, "create", 2}, {SYS_linkat, "link", 1},
    {SYS_renameat, "rename", 1},  {SYS_renameat, "create", 3},
    {SYS_fchmodat, "modify", 1},  {SYS_fchownat, "modify", 1},
    {SYS_utimensat, "modify", 1}, {SYS_truncate, "write", 0},
    {SYS_execve, "execute", 0},   {SYS_connect, "connect to", 1, offsetof(sockaddr_un, sun_path)},
});

/// The C library tries to read these by itself, and works without them.
constexpr std::array optionalPaths{"/etc/ld.so.cache", "/etc/localtime",    "/proc/stat",
                                   "/proc/sys",        "/usr/share/locale", "/sys"};

std::vector<sock_filter> buildFilter() {
  std::vector<sock_filter> code;
  const auto load = [&](std::uint32_t offset) {
    code.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset});
  };
  const auto skipUnless = [&](std::uint16_t test, std::uint32_t value, std::uint8_t count) {
    code.push_back({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), 0, count, value});
  };
  const auto finish = [&](std::uint32_t action) {
    code.push_back({BPF_RET | BPF_K, 0, 0, action});
  };
  const auto finishIf = [&](std::uint16_t test, std::uint32_t value, std::uint32_t action) {
    skipUnless(test, value, 1);
    finish(action);
  };

  load(offsetof(seccomp_data, arch));
  code.push_back({BPF_JMP | BPF_JEQ | BPF_K, 1, 0, nativeArchitecture});
  finish(SECCOMP_RET_ERRNO | ENOSYS);
  load(offsetof(seccomp_data, nr));
  finishIf(BPF_JGE, firstX32Call, SECCOMP_RET_ERRNO | ENOSYS);
  for (const int number : refusedCalls)
    finishIf(BPF_JEQ, number, SECCOMP_RET_ERRNO | EPERM);
  for (const PathCall& call : pathCalls)
    finishIf(BPF_JEQ, call.number, SECCOMP_RET_USER_NOTIF);
  finishIf(BPF_JEQ, SYS_socket, SECCOMP_RET_USER_NOTIF);
  // A nested user namespace would grant capabilities again. A filter cannot read the flags of
  // clone3, and on ENOSYS the C library calls clone.
  finishIf(BPF_JEQ, SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);
  skipUnless(BPF_JEQ, SYS_clone, 3);
  load(offsetof(seccomp_data, args));
  finishIf(BPF_JSET, CLONE_NEWUSER, SECCOMP_RET_ERRNO | EPERM);
  finish(SECCOMP_RET_ALLOW);
  return code;
}

bool isWithin(const fs::path& path, const fs::path& directory) {
  return std::ranges::mismatch(directory, path).in1 == directory.end();
}

bool isReadOnlyOperation(std::string_view operation) {
  return operation == "read" || operation == "execute";
}

bool isReportable(std::string_view operation, const fs::path& path) {
  const auto containsPath = [&](const char* directory) { return isWithin(path, directory); };
  if (containsPath(confinedWorkingDirectory) || path == "/tmp" || path == "/tmp/" ||
      (operation == "write" && std::ranges::any_of(harmlessDevices, containsPath)))
    return false;
  return !isReadOnlyOperation(operation) ||
         (path != "/dev/stdin" && std::ranges::none_of(harmlessDevices, containsPath) &&
          std::ranges::none_of(libraryDirectories, containsPath) &&
          std::ranges::none_of(optionalPaths, containsPath));
}

void addDenial(DenialLog& log, std::string_view operation, std::string_view path) {
  const auto isEqual = [&](const DenialLog::Entry& entry) {
    return entry.operation.view() == operation && entry.path.view() == path;
  };
  if (log.count == log.entries.size() ||
      std::ranges::any_of(std::span(log.entries).first(log.count), isEqual))
    return;
  log.entries[log.count].operation.assign(operation);
  log.entries[log.count++].path.assign(path);
}

void logPathCall(DenialLog& log, const seccomp_notif& request, const PathCall& call) {
  SharedString<512> text{};
  const iovec local{text.bytes.data(), text.bytes.size() - 1};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process.
  const iovec remote{reinterpret_cast<void*>(request.data.args[call.pathIndex] + call.pathOffset),
                     local.iov_len};
  if (process_vm_readv(static_cast<pid_t>(request.pid), &local, 1, &remote, 1, 0) <= 0)
    return;
  std::string_view operation = call.operation;
  if (operation == "open")
    operation = (request.data.args[call.pathIndex + 1] & (O_ACCMODE | O_CREAT | O_TRUNC)) != 0
                    ? "write"
                    : "read";
  const fs::path path = (fs::path(confinedWorkingDirectory) / text.view()).lexically_normal();
  if (isReportable(operation, path))
    addDenial(log, operation, path.native());
}

/// Reading a file that the host lacks too is no denial, and nor is using the private /tmp.
bool concernsHost(std::string_view operation, const fs::path& path) {
  std::error_code ignored;
  if (isWithin(path, "/tmp") && !fs::exists("/tmp" / *std::next(path.begin(), 2), ignored))
    return false;
  return !isReadOnlyOperation(operation) || fs::exists(path, ignored);
}

} // namespace

UniqueDescriptor installSyscallFilter() {
  std::vector<sock_filter> code = buildFilter();
  const sock_fprog program{static_cast<std::uint16_t>(code.size()), code.data()};
  checkResult(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs");
  return UniqueDescriptor(static_cast<int>(checkResult(
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program),
      "install a seccomp filter")));
}

void answerNotification(int listener, DenialLog* log) {
  seccomp_notif request{};
  // This fails if a signal has interrupted the call.
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) < 0)
    return;
  seccomp_notif_resp response{.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  // Not every address family respects network namespaces: AF_VSOCK does not.
  if (request.data.nr == SYS_socket && static_cast<int>(request.data.args[0]) != AF_UNIX) {
    response = {.id = request.id, .error = -EACCES};
    if (log)
      addDenial(*log, "open a network socket", "");
  }
  for (const PathCall& call : pathCalls)
    if (log && call.number == request.data.nr)
      logPathCall(*log, request, call);
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

std::vector<std::string> formatDenials(const DenialLog& log) {
  std::vector<std::string> denials;
  for (const DenialLog::Entry& entry : std::span(log.entries).first(log.count)) {
    const std::string operation(entry.operation.view());
    const std::string path(entry.path.view());
    if (denials.size() < maxReportedDenials && concernsHost(operation, path))
      denials.push_back(path.empty() ? operation : std::format("{} {}", operation, path));
  }
  return denials;
}

} // namespace passlab::os
