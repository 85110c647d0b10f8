// Whether a student's answer to a question at a step is right, and if not, why not.
#pragma once

#include "engine/trace/guess.h"

namespace passlab::trace {

struct Reply {
  /// A choice, or a text for each blank.
  std::vector<std::string> words;
  std::vector<EntityId> picked;
};

struct Judgement {
  enum Verdict : std::uint8_t {
    Right,
    Wrong,
    /// It is no answer at all, so the student may try again.
    Unreadable,
  };
  Verdict verdict = Right;
  /// What the step's own reason does not say. May be empty for a right answer.
  Text remark;
};

using WhyNot = Text (*)(const Guess&);

/// `whyNot` may be null.
Judgement judge(const Replay& replay, const Question& question, const Reply& reply, WhyNot whyNot);

/// "start 5 and step 3", "a and b", "Yes".
Text spellAnswer(const QuestionKind& kind, std::span<const Text> parts);

} // namespace passlab::trace
