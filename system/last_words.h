// Turns a crash in LLVM's own code into a message.
#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace passlab::os {

/// While one lives, a crash or a call of `exit` on its thread ends the process with a message and
/// the status for bad input. Nothing unwinds, since LLVM leaves its data broken.
class LastWords {
public:
  /// `work` opens the message: "llvm(gvn)".
  explicit LastWords(std::string_view work);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();

  /// The part of the work that is under way, such as one pass. It must outlive its use here.
  void enter(std::string_view part) { part_ = part; }

  /// For a fatal error that LLVM reports itself, with or without work in hand.
  [[noreturn]] static void giveUp(std::string_view reason);

private:
  static void installHandlers();
  static void onSignal(int signal);
  [[noreturn]] static void die(std::string_view how, std::string_view reason);

  std::string work_;
  std::string_view part_;
  LastWords* outer_;
  /// The handler needs a stack of its own when the thread's has overflowed.
  std::vector<char> stack_;
  stack_t outerStack_{};
};

} // namespace passlab::os
