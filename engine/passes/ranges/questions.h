// The questions that the steps of the ranges pass answer.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::ranges::steps {

using trace::AnswerForm;
using trace::QuestionKind;

/// The steps that work a range out, before the one that concludes it.
inline const std::vector<std::string> workingOut{
    "expression", "cache-hit", "combine", "recurrence", "give-up",
    "exit-value", "iterate",   "widen",   "budget",     "exit-test"};

/// For a step that sharpens the range of a value just concluded.
inline const QuestionKind revisedRange{.printed = "What range does the pass find for {value}?",
                                       .form = AnswerForm::Range,
                                       .answer = {"{range}"},
                                       .choices = {"anything"},
                                       .blanks = {"range"}};

inline QuestionKind whichRange(std::string answer) {
  QuestionKind question = revisedRange;
  question.prompt = question.printed;
  question.answer = {std::move(answer)};
  question.leadUp = workingOut;
  return question;
}

inline const QuestionKind whichRangeInBlock{
    .prompt = "{guarded} is {before}, and {target} is entered only when {condition}. What range "
              "does that leave for {guarded} there?",
    .form = AnswerForm::Range,
    .answer = {"{range}"},
    .blanks = {"range"}};

inline QuestionKind whichOutcome(std::string answer) {
  const std::string wording = "What do the ranges of its two sides tell of the comparison {value}?";
  return {.prompt = wording,
          .printed = wording,
          .answer = {std::move(answer)},
          .choices = {"Always true", "Always false", "Either"}};
}

inline const std::string noLimit = "No limit is known";

inline QuestionKind whichCount(std::string answer) {
  const std::string wording = "At most how many times can the loop go back to {header}?";
  return {.prompt = wording,
          .printed = wording,
          .form = AnswerForm::Sum,
          .answer = {std::move(answer)},
          .choices = {noLimit},
          .blanks = {"count"},
          .leadUp = workingOut};
}

} // namespace passlab::ranges::steps
