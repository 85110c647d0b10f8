//   caller ── supervisor ── program ── whatever the program forks
//
// The supervisor enforces the wall-clock timeout and ends all descendants with the run. It does so
// even if the caller is killed first, which the caller could not do itself. In a confined run it is
// process 1 of the namespaces, so the descendants also end if the supervisor is killed.
//
// The standard streams are anonymous files in memory, so a full disk cannot lose output.
#include "system/child.h"

#include "system/child_filter.h"
#include "system/child_namespaces.h"
#include "system/child_program.h"
#include "system/shared_array.h"

#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

namespace passlab::os {
namespace {

using Clock = std::chrono::steady_clock;

/// What the supervisor reports to the caller. The program's process does not map it.
struct SupervisorStatus {
  bool isConfinementRefused;
  bool hasProgramStarted;
  bool hasTimedOut;
  /// If false, the supervisor failed or was killed, and the members below are not valid.
  bool isComplete;
  int waitStatus;
  double secondsAtEnd;
  DenialLog denials;
  SharedString<1024> failure;
};

/// What the three processes of one run share.
struct Channels {
  SharedArray<SupervisorStatus> supervisorStatus;
  SharedArray<ProgramStatus> programStatus;
  std::array<UniqueDescriptor, 3> streams;
  /// A pipe. One byte tells the supervisor to begin, and end of file that the caller has ended.
  UniqueDescriptor controlReader;
  UniqueDescriptor controlWriter;
};

Channels createChannels(std::string_view input) {
  Channels channels;
  for (UniqueDescriptor& stream : channels.streams) {
    stream = UniqueDescriptor(checkResult(memfd_create("stream", 0), "memfd_create"));
    // Otherwise concurrent writes by several processes could overwrite each other.
    checkResult(fcntl(stream.get(), F_SETFL, O_APPEND), "fcntl");
  }
  writeAll(channels.streams[STDIN_FILENO].get(), input, "write standard input");
  checkResult(lseek(channels.streams[STDIN_FILENO].get(), 0, SEEK_SET), "lseek");
  std::array<int, 2> ends{};
  checkResult(pipe(ends.data()), "pipe");
  channels.controlReader = UniqueDescriptor(ends[0]);
  channels.controlWriter = UniqueDescriptor(ends[1]);
  return channels;
}

std::string readStream(const UniqueDescriptor& stream) {
  std::string contents;
  std::array<char, 1 << 16> buffer{};
  while (const ssize_t count =
             checkResult(pread(stream.get(), buffer.data(), buffer.size(), std::ssize(contents)),
                         "read output"))
    contents.append(buffer.data(), count);
  return contents;
}

/// For an unconfined run. The supervisor is a subreaper, so each orphan becomes its child.
void killOrphans() {
  for (pid_t child = 0; std::ifstream("/proc/thread-self/children") >> child;) {
    if (kill(child, SIGKILL) < 0)
      return;
    waitpid(child, nullptr, __WALL);
  }
}

class Supervisor {
public:
  Supervisor(const ChildOptions& options, const Channels& channels)
      : options_(options), channels_(channels), status_(channels.supervisorStatus.front()) {}

  /// Throws `std::system_error`.
  void run(const std::function<Executable()>& build) {
    // The caller's process group and terminal must be out of the program's reach.
    checkResult(setsid(), "setsid");
    blockSignals();
    if (char byte = 0; read(channels_.controlReader.get(), &byte, 1) != 1)
      return;
    const UniqueDescriptor procDirectory(checkResult(open("/proc", O_PATH), "open /proc"));
    prepareEnvironment();
    checkResult(madvise(&status_, sizeof status_, MADV_DONTFORK), "madvise");
    program_ = checkResult(fork(), "fork");
    if (program_ == 0) {
      const auto& [input, output, errors] = channels_.streams;
      runProgram(options_, {{input.get(), output.get(), errors.get()}, procDirectory.get()},
                 channels_.programStatus.front(), build);
    }
    setpgid(program_, program_);
    while (!status_.isComplete && handleNextEvent()) {
    }
    endRun();
  }

private:
  void blockSignals() {
    std::signal(SIGCHLD, SIG_DFL);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    signals_ = UniqueDescriptor(checkResult(signalfd(-1, &all, SFD_NONBLOCK), "signalfd"));
  }

  void prepareEnvironment() {
    status_.isConfinementRefused = !options_.unconfinedDirectory;
    if (options_.unconfinedDirectory) {
      prctl(PR_SET_CHILD_SUBREAPER, 1);
      std::filesystem::current_path(*options_.unconfinedDirectory);
    } else {
      enterPrivateRoot(options_);
    }
    status_.isConfinementRefused = false;
    for (const DataFile& file : options_.dataFiles)
      createFile(file.name, file.contents);
    if (options_.unconfinedDirectory)
      return;
    prctl(PR_SET_DUMPABLE, 0);
    status_.isConfinementRefused = true;
    listener_ = installSyscallFilter();
    status_.isConfinementRefused = false;
  }

  /// Returns false if the run must be stopped.
  bool handleNextEvent() {
    std::array events{pollfd{channels_.controlReader.get(), POLLIN}, pollfd{signals_.get(), POLLIN},
                      pollfd{listener_.get(), POLLIN}};
    int timeoutMilliseconds = -1;
    if (status_.hasProgramStarted) {
      const auto remaining = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
      timeoutMilliseconds = static_cast<int>(remaining.count());
      status_.hasTimedOut = timeoutMilliseconds <= 0;
    }
    if (status_.hasTimedOut)
      return false;
    checkResult(TEMP_FAILURE_RETRY(poll(events.data(), events.size(), timeoutMilliseconds)),
                "poll");
    hasCallerEnded_ = events[0].revents != 0;
    readSignals();
    if ((events[2].revents & POLLIN) != 0)
      answerNotification(listener_.get(), status_.hasProgramStarted ? &status_.denials : nullptr);
    while (reapChild(-1, WNOHANG) && Clock::now() < deadline_) {
    }
    return !hasCallerEnded_;
  }

  /// The program can send any signal, so only the first start signal has an effect.
  void readSignals() {
    std::array<signalfd_siginfo, NSIG> pending{};
    const ssize_t byteCount = std::max<ssize_t>(read(signals_.get(), &pending, sizeof pending), 0);
    for (const signalfd_siginfo& signal : std::span(pending).first(byteCount / sizeof pending[0]))
      if (signal.ssi_signo == programStartSignal && !std::exchange(status_.hasProgramStarted, true))
        deadline_ = Clock::now() + std::chrono::ceil<Clock::duration>(
                                       std::chrono::duration<double>(options_.wallSeconds));
  }

  /// Returns whether it reaped a process other than the program.
  bool reapChild(pid_t selector, int flags) {
    int waitStatus = 0;
    rusage usage{};
    const pid_t child = wait4(selector, &waitStatus, flags, &usage);
    if (child != program_)
      return child > 0;
    status_.waitStatus = waitStatus;
    status_.secondsAtEnd =
        static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
        static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    status_.isComplete = true;
    return false;
  }

  void endRun() {
    kill(-program_, SIGKILL);
    if (!status_.isComplete) {
      kill(program_, SIGKILL);
      reapChild(program_, 0);
    }
    readSignals();
    if (!options_.unconfinedDirectory)
      return;
    killOrphans();
    if (std::error_code ignored; hasCallerEnded_)
      std::filesystem::remove_all(*options_.unconfinedDirectory, ignored);
  }

  const ChildOptions& options_;
  const Channels& channels_;
  SupervisorStatus& status_;
  UniqueDescriptor signals_;
  /// Of the seccomp filter. In an unconfined run it is -1, which `poll` ignores.
  UniqueDescriptor listener_;
  pid_t program_ = -1;
  Clock::time_point deadline_ = Clock::time_point::max();
  bool hasCallerEnded_ = false;
};

[[noreturn]] void runSupervisor(const ChildOptions& options, Channels& channels,
                                const std::function<Executable()>& build) {
  channels.controlWriter = UniqueDescriptor();
  try {
    Supervisor(options, channels).run(build);
  } catch (const std::exception& error) {
    channels.supervisorStatus.front().failure.assign(error.what());
  }
  std::_Exit(0);
}

void superviseRun(const ChildOptions& options, Channels& channels,
                  const std::function<Executable()>& build) {
  SupervisorStatus& status = channels.supervisorStatus.front();
  pid_t supervisor = -1;
  try {
    supervisor = options.unconfinedDirectory ? checkResult(fork(), "fork") : forkIntoNamespaces();
    if (supervisor == 0)
      runSupervisor(options, channels, build);
    if (!options.unconfinedDirectory)
      mapUserAndGroup(supervisor);
    writeAll(channels.controlWriter.get(), "1", "start the supervisor");
  } catch (const std::system_error& error) {
    status.isConfinementRefused = !options.unconfinedDirectory;
    status.failure.assign(error.what());
    channels.controlWriter = UniqueDescriptor();
  }
  if (supervisor > 0)
    TEMP_FAILURE_RETRY(waitpid(supervisor, nullptr, 0));
}

ChildReport classifyExit(const SupervisorStatus& supervisor, const ProgramStatus& program) {
  if (!supervisor.hasProgramStarted)
    return {Fate::NotStarted, 0, std::string(program.failure.view())};
  if (WIFEXITED(supervisor.waitStatus))
    return {Fate::Exited, WEXITSTATUS(supervisor.waitStatus)};
  const int signal = WTERMSIG(supervisor.waitStatus);
  if (!program.missingSymbol.view().empty())
    return {Fate::TouchedMissingSymbol, signal, std::string(program.missingSymbol.view())};
  const Fate fate = supervisor.hasTimedOut ? Fate::WaitedTooLong
                    : signal == SIGPROF    ? Fate::RanTooLong
                    : signal == SIGXFSZ    ? Fate::WroteTooMuch
                    : program.lackedMemory ? Fate::LackedMemory
                                           : Fate::Signalled;
  const char* name = sigabbrev_np(signal);
  return {fate, signal, "SIG" + (name ? name : std::to_string(signal))};
}

} // namespace

ChildReport runChild(const ChildOptions& options, const std::function<Executable()>& build) {
  Channels channels = createChannels(options.input);
  // What is still buffered would otherwise be written by the child too.
  std::fflush(nullptr);
  superviseRun(options, channels, build);

  const SupervisorStatus& supervisor = channels.supervisorStatus.front();
  const ProgramStatus& program = channels.programStatus.front();
  const std::string failure(supervisor.failure.view());
  if (supervisor.isConfinementRefused && !failure.empty())
    throw ConfinementError(failure);
  if (!supervisor.isComplete)
    throw std::runtime_error(failure.empty() ? "its supervisor process was killed" : failure);
  ChildReport report = classifyExit(supervisor, program);
  report.returned = program.returned.view();
  report.seconds = supervisor.secondsAtEnd - program.secondsAtStart;
  report.output = readStream(channels.streams[STDOUT_FILENO]);
  report.errors = readStream(channels.streams[STDERR_FILENO]);
  report.denials = formatDenials(supervisor.denials);
  return report;
}

bool isMemoryFault(int signal) {
  return signal == SIGSEGV || signal == SIGBUS;
}

} // namespace passlab::os
