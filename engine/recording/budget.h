// Holds the recording of one pass on one function to the limits.
#pragma once

#include "engine/program/input.h"
#include "engine/trace/trace.h"

namespace passlab {

class RecordingTooLarge : public InputError {
public:
  RecordingTooLarge(const trace::Trace& trace, const std::string& limit);

  /// As `--passes` names it.
  const std::string& pass() const { return pass_; }
  const std::string& symbol() const { return symbol_; }

private:
  std::string pass_;
  std::string symbol_;
};

class Budget {
public:
  /// For the pass that begins now.
  void open(const trace::Trace& trace);
  /// Until the next `open`, there is no limit.
  void close() { isOpen_ = false; }
  /// For all that has been recorded since the last call. Throws `RecordingTooLarge`.
  void charge(const trace::Trace& trace);

private:
  bool isOpen_ = false;
  std::size_t bytes_ = 0;
  // How many of each have been charged for.
  std::size_t texts_ = 0;
  std::size_t changes_ = 0;
};

} // namespace passlab
