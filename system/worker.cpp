#include "system/worker.h"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <initializer_list>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace passlab::os {
namespace {

// A signal handler can be given nothing but globals.
const char* folder = nullptr;

void maskTermination(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigprocmask(how, &signals, nullptr);
}

} // namespace

void becomeWorker() {
  setpgid(0, 0);
  // The signal waits until the worker is ready to clean up.
  maskTermination(SIG_BLOCK);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // Waking it with a request must not take the processor from the window, which has yet to paint.
  const sched_param usual{};
  sched_setscheduler(0, SCHED_BATCH, &usual);
}

void killGroup(std::int64_t worker) {
  if (worker > 0)
    kill(-static_cast<pid_t>(worker), SIGKILL);
}

void watchWindow() {
  folder = std::getenv(workerFolderVariable);
  for (const int signal : {SIGTERM, SIGPIPE})
    std::signal(signal, [](int) { leave(); });
  maskTermination(SIG_UNBLOCK);
}

std::FILE* takeStandardOutput() {
  std::FILE* taken = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return taken;
}

// This may interrupt anything, even `malloc`, so another program has to walk the folder.
void leave() {
  if (folder) {
    std::signal(SIGTERM, SIG_IGN);
    kill(-getpid(), SIGTERM);
    execl("/bin/rm", "rm", "-rf", "--", folder, nullptr);
  }
  _exit(0);
}

} // namespace passlab::os
