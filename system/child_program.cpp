#include "system/child_program.h"

#include "system/child_namespaces.h"
#include "system/system_call.h"

#include <cmath>
#include <fcntl.h>
#include <iostream>
#include <stdio_ext.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>

namespace passlab::os {
namespace {

/// Processes and threads that a confined run may have at one time.
constexpr rlim_t maxTaskCount = 256;

// Set only in the program's process, for its signal handler and `failToStart`.
ProgramStatus* programStatus = nullptr;
const Executable* runningExecutable = nullptr;

enum class LimitKind : std::uint8_t { Soft, SoftAndHard };

void setLimit(int resource, rlim_t maximum, LimitKind kind = LimitKind::SoftAndHard) {
  rlimit limits{};
  checkResult(getrlimit(resource, &limits), "getrlimit");
  limits.rlim_cur = std::min(maximum, limits.rlim_max);
  if (kind == LimitKind::SoftAndHard)
    limits.rlim_max = limits.rlim_cur;
  checkResult(setrlimit(resource, &limits), "setrlimit");
}

void recordCrash(int signal, siginfo_t* details, void* /*context*/) {
  programStatus->lackedMemory = errno == ENOMEM;
  const std::size_t index = (reinterpret_cast<std::uintptr_t>(details->si_addr) -
                             reinterpret_cast<std::uintptr_t>(runningExecutable->missingStart)) /
                            Executable::bytesPerMissing;
  if (signal == SIGSEGV && index < runningExecutable->missing.size())
    programStatus->missingSymbol.assign(runningExecutable->missing[index]);
  raise(signal);
}

void resetSignals() {
  for (int signal = 1; signal < NSIG; ++signal)
    std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

void installCrashHandler() {
  struct sigaction action{};
  action.sa_sigaction = recordCrash;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGABRT})
    sigaction(signal, &action, nullptr);
}

void redirectStreams(const std::array<int, 3>& streams) {
  // Closing stdin with input still buffered would seek backwards in the caller's file.
  __fpurge(stdin);
  for (int target = STDIN_FILENO; std::FILE* file : {stdin, stdout, stderr}) {
    // Reopening discards the caller's end-of-file flag, offset and orientation.
    if (!std::freopen("/dev/null", file == stdin ? "r" : "w", file))
      throw std::system_error(errno, std::generic_category(), "freopen /dev/null");
    checkResult(dup2(streams[target], target), "dup2");
    ++target;
  }
  // Unbuffered, so that a crash loses nothing.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
  std::cin.clear();
}

/// Closes all descriptors above standard error. Returns a new one, of /proc/self/statm.
UniqueDescriptor closeInheritedDescriptors(int procDirectory) {
  constexpr int statm = STDERR_FILENO + 1;
  checkResult(dup2(checkResult(openat(procDirectory, "self/statm", O_RDONLY), "open statm"), statm),
              "dup2");
  closefrom(statm + 1);
  return UniqueDescriptor(statm);
}

/// The address space that LLVM already occupies, as `statm` gives it, does not count.
void applyLimits(const ChildOptions& options, const UniqueDescriptor& statm) {
  std::array<char, 128> text{};
  checkResult(read(statm.get(), text.data(), text.size() - 1), "read statm");
  setLimit(RLIMIT_AS, std::stoull(text.data()) * getpagesize() + options.memoryBytes);
  setLimit(RLIMIT_STACK, options.stackBytes, LimitKind::Soft);
  setLimit(RLIMIT_FSIZE, options.fileBytes);
  if (!options.unconfinedDirectory)
    setLimit(RLIMIT_NPROC, maxTaskCount);
}

void startTimers(double processorSeconds) {
  programStatus->secondsAtStart = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  checkResult(kill(getppid(), programStartSignal), "signal the supervisor");
  const auto microseconds = std::max<std::int64_t>(std::llround(processorSeconds * 1e6), 1);
  const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

/// Exit handlers run latest first, so this comes after the program's and cuts off the caller's.
void exitImmediately(int status, void* /*context*/) {
  std::cout.flush();
  std::clog.flush();
  std::fflush(nullptr);
  std::_Exit(status);
}

} // namespace

void runProgram(const ChildOptions& options, const ProgramDescriptors& descriptors,
                ProgramStatus& status, const std::function<Executable()>& build) {
  programStatus = &status;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  resetSignals();
  on_exit(exitImmediately, nullptr);
  Executable executable;
  std::vector<char*> arguments;
  try {
    redirectStreams(descriptors.streams);
    const UniqueDescriptor statm = closeInheritedDescriptors(descriptors.procDirectory);
    // A limit of 1 also stops a core dump to a pipe, which a limit of 0 does not.
    setLimit(RLIMIT_CORE, 1);
    // The supervisor reads the paths of denied calls from this process's memory.
    prctl(PR_SET_DUMPABLE, options.unconfinedDirectory ? 0 : 1);
    if (!options.unconfinedDirectory) {
      dropCapabilities();
      replaceEnvironment();
    }
    // Compilation is confined too, since inline assembly can read files with `.incbin`.
    executable = build();
    for (std::string& word : executable.words)
      arguments.push_back(word.data());
    arguments.push_back(nullptr);
    runningExecutable = &executable;
    installCrashHandler();
    applyLimits(options, statm);
    startTimers(options.processorSeconds);
  } catch (const std::exception& error) {
    failToStart(error.what());
  }
  errno = 0;
  std::exit(executable.start(static_cast<int>(executable.words.size()), arguments.data()));
}

void failToStart(std::string_view why) {
  programStatus->failure.assign(why);
  std::_Exit(1);
}

void reportReturned(std::string_view value) {
  programStatus->returned.assign(value);
}

} // namespace passlab::os
