#include "system/last_words.h"

#include "system/terminal.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <tuple>
#include <unistd.h>
#include <utility>

namespace passlab::os {
namespace {

constexpr int badInput = 2;
constexpr std::size_t handlerStackBytes = 1 << 16;
constexpr std::array crashes{SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT};

// A signal handler can be given nothing but globals.
thread_local LastWords* innermost = nullptr;
std::array<struct sigaction, NSIG> earlierHandlers;

void say(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts)
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
}

} // namespace

LastWords::LastWords(std::string_view work)
    : work_(escapeControlCharacters(work)),
      outer_(std::exchange(innermost, this)),
      stack_(handlerStackBytes) {
  static std::once_flag once;
  std::call_once(once, installHandlers);
  const stack_t own{.ss_sp = stack_.data(), .ss_size = stack_.size()};
  sigaltstack(&own, &outerStack_);
}

LastWords::~LastWords() {
  sigaltstack(&outerStack_, nullptr);
  innermost = outer_;
}

void LastWords::installHandlers() {
  struct sigaction action{};
  action.sa_handler = onSignal;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : crashes)
    sigaction(signal, &action, &earlierHandlers[signal]);
  std::atexit([] {
    if (innermost)
      giveUp("it ended the process");
  });
}

void LastWords::onSignal(int signal) {
  if (innermost)
    die("LLVM crashed", sigdescr_np(signal));
  // Any other crash is a fault of ours, and takes its usual course.
  sigaction(signal, &earlierHandlers[signal], nullptr);
  raise(signal);
}

void LastWords::giveUp(std::string_view reason) {
  die("LLVM gave up", escapeControlCharacters(reason));
}

void LastWords::die(std::string_view how, std::string_view reason) {
  say({"passlab: error: "});
  if (innermost)
    say({innermost->work_, ": "});
  say({how});
  if (innermost && !innermost->part_.empty())
    say({" in ", innermost->part_});
  say({": ", reason, "\n"});
  std::_Exit(badInput);
}

} // namespace passlab::os
