// The wording of the steps that derive a loop's count from its exit tests.
#pragma once

#include "engine/passes/ranges/questions.h"

namespace passlab::ranges::steps {

using trace::StepKind;
using enum trace::Role;

inline const StepKind stepExpression{
    .name = "exit-test",
    .parameters = {{"counter", Current}, {"node", Current}, {"header"}, {"expression"}},
    .title = "The step of {counter} has an expression",
    .reason = "An exit test of the loop of {header} compares {counter}, which moves towards or "
              "away from its bound by {expression} on each iteration.",
    .line = 5};

/// `motion` says how the counter changes, and `times` how often the test can hold.
inline StepKind makeExitTestKind(std::string title, const std::string& conclusion) {
  return {.name = "exit-test",
          .parameters =
              {{"counter", Current}, {"branch", Current}, {"condition"}, {"motion"}, {"times"}},
          .title = std::move(title),
          .reason = "The loop continues only while {condition}. " + conclusion,
          .line = 5};
}

inline const std::string limitedTestTitle = "The test of {counter} limits the loop";
inline const std::string unlimitedTestTitle = "The test of {counter} sets no limit";

inline const StepKind testFailsAtOnce = makeExitTestKind(
    "The test of {counter} never holds", "But {motion}, so it fails on the first iteration.");
inline const StepKind testLeavesRange = makeExitTestKind(
    limitedTestTitle, "{motion}, so the test fails after holding at most {times}.");
inline const StepKind testBySignedFlag = makeExitTestKind(
    limitedTestTitle, "{motion}, so the loop repeats at most {times}. {counter} could wrap round "
                      "instead, but signed overflow is undefined (nsw).");
inline const StepKind testByUnsignedFlag = makeExitTestKind(
    limitedTestTitle, "{motion}, so the loop repeats at most {times}. {counter} could wrap round "
                      "instead, but its update makes that undefined (nuw or inbounds).");
inline const StepKind testSimulated = makeExitTestKind(
    limitedTestTitle, "{motion}. Following its range from one iteration to the next shows that the "
                      "test holds at most {times} before it fails.");
inline const StepKind testSimulatedToPoison = makeExitTestKind(
    limitedTestTitle,
    "{motion}. Following its range from one iteration to the next shows that the test holds at "
    "most {times} before it is undefined, as after a signed overflow.");
inline const StepKind testWithZeroStep =
    makeExitTestKind(unlimitedTestTitle, "{motion}. That may be 0, so the test may hold forever.");
inline const StepKind testMayWrap = makeExitTestKind(
    unlimitedTestTitle, "{motion}, and the ranges do not show that it ever reaches a value that "
                        "fails the test.");
inline const StepKind testNotSimulated = makeExitTestKind(
    unlimitedTestTitle, "{motion}, and following its range from one iteration to the next finds "
                        "none on which the test must fail.");

inline const StepKind restrictedByExitTest{
    .name = "exit-test",
    .parameters =
        {{"counter", Current}, {"node", Added}, {"branch", Current}, {"passing"}, {"range"}},
    .title = "The exit test narrows it to {range}",
    .reason = "The loop continues only while {counter} is {passing}, so the recurrence is either "
              "at its start or one step past such a value.",
    .line = 6};

inline const StepKind countExpression{
    .name = "expression",
    .parameters = {{"header", Current}, {"node", Current}, {"expression"}},
    .title = "The count of {header} has an expression",
    .reason = "The tests that leave this loop let it go back to {header} no more often than "
              "{expression}.",
    .line = 5};

inline const StepKind countExpressionByOverflow{
    .name = "expression",
    .parameters = countExpression.parameters,
    .title = countExpression.title,
    .reason = "In a run without undefined behaviour, the loop goes back to {header} no more often "
              "than {expression}.",
    .line = 5};

inline const StepKind count{
    .name = "count",
    .parameters = {{"header", Added}, {"count"}, {"times"}},
    .title = "The count of {header} is {count}",
    .reason = "The tests that leave this loop let it go back to {header} at most {times}.",
    .line = 5,
    .questions = {whichCount("{count}")}};

inline const StepKind countByOverflow{
    .name = "count",
    .parameters = count.parameters,
    .title = count.title,
    .reason = "In a run without undefined behaviour, the loop goes back to {header} at most "
              "{times}. Its tests alone do not ensure that.",
    .line = 5,
    .questions = count.questions};

inline const StepKind countFromDistance{
    .name = "count",
    .parameters = count.parameters,
    .title = count.title,
    .reason = "The counter starts at a constant distance from its bound, so the loop goes back to "
              "{header} at most {times}.",
    .line = 5,
    .questions = count.questions};

inline const StepKind countFromRanges{
    .name = "count",
    .parameters = {{"header", Added}, {"count"}, {"times"}, {"expression"}},
    .title = "The count of {header} is {count}",
    .reason = "By the ranges on entry to the loop, {expression} lets it go back to {header} at "
              "most {times}.",
    .line = 5,
    .questions = {whichCount("{count}")}};

inline const StepKind noCount{
    .name = "count",
    .parameters = {{"test", Blamed}, {"header", Current}},
    .title = "The loop of {header} has no count",
    .reason = "No limit is known to how often control can pass {test} and stay in the loop.",
    .line = 5,
    .questions = {whichCount(noLimit)}};

inline const StepKind noExit{
    .name = "count",
    .parameters = {{"jump", Blamed}, {"header", Current}},
    .title = "The loop of {header} has no count",
    .reason = "No edge leaves the loop, so nothing in it limits how often {jump} goes back.",
    .line = 5,
    .questions = {whichCount(noLimit)}};

} // namespace passlab::ranges::steps
