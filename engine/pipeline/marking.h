// Holds a student's results, in `analyze`'s form, against ours.
#pragma once

#include "engine/passes/marker.h"
#include "engine/pipeline/plan.h"
#include "engine/program/input.h"

namespace passlab {

struct MarkingRequest {
  /// Compiled.
  Input input;
  /// Without them, only the passes that the answers name run.
  std::optional<std::vector<std::string>> passes;
  Options options;
  /// The symbol of the only function to mark; empty for all.
  std::string function;
  /// The keys of the claims that the answers must not leave out.
  std::set<std::string> required;
};

struct MarkedPass {
  /// Its last pass is the one that was marked.
  Plan plan;
  Score score;
};

/// One for each pass of the answers. Throws `InputError` if they are malformed or claim nothing.
std::vector<MarkedPass> markAnswers(const MarkingRequest& request, const JsonPart& document);

/// Calls `found` for each difference, with the step that decides it. The trace holds only the
/// marked pass. Skips the differences in a function that cannot be recorded, such as one that
/// exceeds the recording limit.
void findDecidingSteps(
    const Input& input, const MarkedPass& marked,
    llvm::function_ref<void(const Difference&, const trace::Trace&, trace::StepIndex)> found);

} // namespace passlab
