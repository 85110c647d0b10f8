// What the window and its worker processes say to each other.
#pragma once

#include "engine/comparison/comparison.h"
#include "engine/execution/findings.h"
#include "engine/execution/invocation.h"
#include "engine/pipeline/plan.h"
#include "engine/program/function_info.h"
#include "engine/program/input.h"
#include "views/layout/geometry.h"

namespace passlab {

/// Asks for one function's trace.
struct EngineRequest {
  Input input;
  /// Raised when the same input must be compiled again, since a header may have changed.
  std::uint32_t reading = 0;
  Plan plan;
  /// If set, and the plan's function is gone, the one nearest this source line stands in for it.
  std::optional<std::uint32_t> functionLine;
  /// Of an earlier check, to be told at the end of the trace.
  std::optional<execution::Findings> findings;
};

struct EngineReply {
  /// Empty if the program does not load.
  std::vector<FunctionInfo> functions;
  /// Without a trace, the errors say why.
  std::optional<trace::Trace> trace;
  std::vector<Diagnostic> errors;
  /// What was repaired so that the program would load.
  std::vector<Diagnostic> notes;
  /// If not empty, the program loads only once this is among its `readablePaths`.
  std::string deniedPath;
};

/// Asks how one function's results stand beside LLVM's. The members are as in `EngineRequest`.
struct ComparisonRequest {
  Input input;
  std::uint32_t reading = 0;
  Plan plan;

  bool operator==(const ComparisonRequest&) const = default;
};

struct ComparisonReply {
  comparison::Comparison comparison;
  /// Empty if there is a comparison.
  std::string error;
};

/// Asks for the program to be run.
struct CheckRequest {
  Input input;
  Plan plan;
  execution::Invocation invocation;
  /// If not empty, the file to read standard input from.
  std::string inputFile;
};

struct CheckReply {
  /// Without findings, the errors say why.
  std::optional<execution::Findings> findings;
  std::vector<Diagnostic> errors;
  /// The error is that the kernel cannot confine the program, so it could run unconfined.
  bool isConfinementUnavailable = false;
};

using WorkerRequest = std::variant<EngineRequest, ComparisonRequest, CheckRequest, layout::Request>;

/// For `WorkerRequest` and each of its replies. Both ends are the same executable,
/// so the bytes need no version and are never stored.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Message decode(std::string bytes);

/// On the pipe, each message follows its length in this type.
using MessageLength = std::uint64_t;

/// The one argument that makes the executable a worker.
constexpr const char* workerFlag = "--worker";

} // namespace passlab
