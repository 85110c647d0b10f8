// The questions that a pass's steps answer. Predict mode and worksheets both take theirs from here.
#pragma once

#include "engine/trace/replay.h"

namespace passlab::trace {

struct Question {
  /// In the trace's kinds.
  const QuestionKind* kind = nullptr;
  /// The step that answers it.
  StepIndex step = 0;
  /// The first step that must be out of sight while it is asked.
  StepIndex firstHidden = 0;
  Text prompt;
  /// The step's own answer, in parts. On paper, a list of blocks or members has one part for each.
  std::vector<Text> answer;
  /// At a step, the answers that the pass comes to later. They are right too.
  std::vector<std::vector<Text>> laterAnswers;
  /// At a step, the blocks, values or nodes to pick from.
  std::vector<EntityId> candidates;
};

/// The same draw from the same trace gives the same questions.
struct Draw {
  std::size_t most = 10;
  std::uint32_t seed = 1;
};

// If these must leave some questions out, each sort of question and of answer keeps an equal share.
/// To ask one by one, each just before its step. They are in the order of the steps.
std::vector<Question> questionsAtSteps(const Replay& replay, const PassRun& pass, Draw draw);
/// To answer with nothing but the function as the pass received it, printed in that notation.
/// Their order is independent of their answers, and none presupposes the answer to another.
std::vector<Question> questionsOnPaper(const Replay& replay, const PassRun& pass, Draw draw,
                                       Notation notation);

/// The graph that the step's chapter or kind names, as it stands in `state`; or null.
const Graph* graphOf(const Trace& trace, StepIndex step, const State& state);
/// The entity that a text mentions first, or None.
EntityId firstNamed(const Text& text);
/// "a, b and c", or "none".
Text listed(std::span<const Text> items);

} // namespace passlab::trace
