// Small things that this process asks of the operating system and the C library.
#pragma once

#include <array>
#include <cstdio>
#include <functional>
#include <string>

namespace passlab::os {

bool errorsGoToTerminal();
/// Hands the heap's unused pages back.
void releaseFreeMemory();
/// What a C library writes to a stream.
std::string writtenBy(const std::function<void(std::FILE*)>& write);

/// While one lives, a signal to stop waits. Blocking it would only hand it to one of Qt's threads.
class Uninterrupted {
public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

  /// Kills the child `processId` as soon as a signal is pending, so that waiting for it does not
  /// delay the signal. 0 cancels this.
  static void killOnSignal(int processId);

private:
  std::array<void (*)(int), 3> handlers_{};
};

// For a program that is compiled into this process.

char** environment();
bool hasOneThread();
/// What a C++ compiler would link. This process has Qt and LLVM too, which a program must not find.
bool isInStandardLibrary(const std::string& symbol);
/// Any access to these addresses crashes.
const char* reserveInaccessible(std::size_t bytes);

} // namespace passlab::os
