#include "system/process.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <dlfcn.h>
#include <malloc.h>
#include <memory>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

namespace passlab::os {
namespace {

constexpr std::array stopSignals{SIGINT, SIGTERM, SIGHUP};
// A signal handler can be given nothing but globals.
std::atomic<int> waitingSignal = 0;
std::atomic<pid_t> childToKill = 0;

void killChildIfSignalled() {
  if (const pid_t child = childToKill; child > 0 && waitingSignal != 0)
    kill(child, SIGKILL);
}

void deferSignal(int signal) {
  waitingSignal = signal;
  killChildIfSignalled();
}

} // namespace

bool errorsGoToTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

void releaseFreeMemory() {
  malloc_trim(0);
}

std::string writtenBy(const std::function<void(std::FILE*)>& write) {
  char* buffer = nullptr;
  std::size_t size = 0;
  std::FILE* stream = open_memstream(&buffer, &size);
  write(stream);
  std::fclose(stream);
  const std::unique_ptr<char, decltype(&std::free)> owner(buffer, std::free);
  return {buffer, size};
}

Uninterrupted::Uninterrupted() {
  std::ranges::transform(stopSignals, handlers_.begin(), [](int signal) {
    // An ignored signal, such as SIGHUP under nohup, must not kill the child.
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    return current.sa_handler == SIG_IGN ? SIG_IGN : std::signal(signal, deferSignal);
  });
}

void Uninterrupted::killOnSignal(int processId) {
  childToKill = processId;
  killChildIfSignalled();
}

Uninterrupted::~Uninterrupted() {
  for (std::size_t index = 0; index < stopSignals.size(); ++index)
    std::signal(stopSignals[index], handlers_[index]);
  if (const int signal = waitingSignal.exchange(0))
    std::raise(signal);
}

char** environment() {
  return environ;
}

bool hasOneThread() {
  return __libc_single_threaded != 0;
}

bool isInStandardLibrary(const std::string& symbol) {
  return std::ranges::any_of(
      std::array{"libc.so.6", "libm.so.6", "libstdc++.so.6", "libgcc_s.so.1"},
      [&](const char* name) {
        void* library = dlopen(name, RTLD_NOW | RTLD_GLOBAL);
        return library && dlsym(library, symbol.c_str());
      });
}

const char* reserveInaccessible(std::size_t bytes) {
  return static_cast<char*>(
      mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

} // namespace passlab::os
