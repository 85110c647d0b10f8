// What to run, and what to keep of it. Plain values, without LLVM.
#pragma once

#include "engine/passes/options.h"
#include "engine/passes/pass_report.h"
#include "engine/trace/trace.h"

namespace passlab {

struct Recording {
  /// How many passes run before the trace opens.
  std::uint32_t skippedPasses = 0;
  /// LLVM notation includes alignment, attributes and metadata.
  bool details = false;
  /// See `FunctionRecorder::audit`.
  bool audit = false;
  /// Passes whose steps are too many to record. Each gets one step, with its results.
  std::vector<std::string> resultsOnly;
  /// The symbols of functions that the passes process but that get no trace.
  std::vector<std::string> excludedSymbols;

  bool operator==(const Recording&) const = default;
};

struct Plan {
  std::vector<std::string> passes;
  Options options;
  /// The one function to record and report on, by symbol or demangled name; empty for all.
  std::string function;
  std::optional<Recording> recording;
  ReportFormat report = ReportFormat::None;

  bool operator==(const Plan&) const = default;
};

struct Outcome {
  /// One for each recorded function, in the module's order.
  std::vector<trace::Trace> traces;
  /// One for each pass.
  std::vector<PassReport> reports;
};

} // namespace passlab
