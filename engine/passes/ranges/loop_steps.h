// The wording of the steps on loops: recurrences, exit values and iteration.
#pragma once

#include "engine/passes/ranges/questions.h"

namespace passlab::ranges::steps {

using trace::ChapterKind;
using trace::StepKind;
using enum trace::Role;

inline const StepKind affine{
    .name = "recurrence",
    .parameters = {{"value", Current},
                   {"node", Added},
                   {"start"},
                   {"steps"},
                   {"step"},
                   {"range"},
                   {"remark"}},
    .title = "The recurrence is {range}",
    .reason = "From {start}, at most {steps} of {step} can reach {range}{remark}.",
    .line = 6};

inline const StepKind enumerated{
    .name = "recurrence",
    .parameters = {{"value", Current}, {"node", Added}, {"count"}, {"range"}},
    .title = "The recurrence is {range}",
    .reason = "Its step changes, so an extreme may lie in the middle. Working out each of the "
              "iterations 0..{count} gives {range}.",
    .line = 6};

inline const StepKind binomial{
    .name = "recurrence",
    .parameters = {{"value", Current}, {"node", Added}, {"count"}, {"range"}, {"why"}},
    .title = "The recurrence is {range}",
    .reason = "{why}, so each operand is multiplied by the range of its binomial coefficient over "
              "0..{count}, and the products are added.",
    .line = 6};

inline const StepKind overBudget{
    .name = "budget",
    .parameters = {{"value", Blamed}, {"count"}},
    .title = "Too much work to enumerate",
    .reason = "Working out the iterations 0..{count} would take more than this expression's share "
              "of the work budget, so a cheaper rule answers.",
    .line = 6};

inline StepKind neverWraps(const std::string& conclusion) {
  return {.name = "recurrence",
          .parameters =
              {{"value", Current}, {"node", Added}, {"start"}, {"range"}, {"why"}, {"header"}},
          .title = "The recurrence is {range}",
          .reason = "{why}. But it is marked as never wrapping" + conclusion,
          .line = 6};
}

inline const StepKind byFlags =
    neverWraps(" in the loop of {header}, so it stays on one side of its start, {start}.");
inline const StepKind byUnsignedFlag =
    neverWraps(" in the loop of {header}, when read as unsigned. So it never falls below its "
               "start, {start}, but may grow so large that it reads as negative.");

inline const StepKind wraps{
    .name = "give-up",
    .parameters = {{"value", Blamed}, {"node", Blamed}, {"start"}, {"steps"}, {"step"}, {"bits"}},
    .title = "The recurrence has no bound",
    .reason = "From {start}, as many as {steps} of {step} may cover all that fits in {bits}.",
    .line = 6};

inline const StepKind unboundedRecurrence{
    .name = "give-up",
    .parameters = {{"value", Blamed}, {"node", Blamed}, {"why"}},
    .title = "The recurrence has no bound",
    .reason = "{why}, and no flag keeps it to one side of its start.",
    .line = 6};

inline const StepKind exitExpression{
    .name = "expression",
    .parameters = {{"value", Current}, {"node", Current}, {"header"}, {"expression"}},
    .title = "{value} has an exit value",
    .reason = "The loop of {header} has an exact count, so {value} ends as {expression}.",
    .line = 2};

inline const StepKind exitValue{
    .name = "exit-value",
    .parameters = {{"value", Added}, {"header", Current}, {"expression"}, {"range"}},
    .title = "After the loop, {value} is {range}",
    .reason =
        "With the exact count of the loop of {header}, its last value works out as {expression}.",
    .line = 2};

inline const StepKind tripExpression{
    .name = "expression",
    .parameters = {{"value", Current}, {"node", Current}, {"header"}, {"expression"}},
    .title = "The trips will need an expression",
    .reason = "Finding {value} takes trips round the loop of {header}. They use {expression}, "
              "whose range can be found beforehand.",
    .line = 8};

inline const StepKind enterLoop{.name = "iterate",
                                .parameters = {{"phis", Current}, {"header", Current}, {"state"}},
                                .title = "Push ranges round {header}",
                                .reason = "No recurrence with a count describes {phis}, so the "
                                          "loop is tried out on ranges. On entry, {state}.",
                                .line = 8};

inline const StepKind enterLoopWithCount{
    .name = "iterate",
    .parameters = enterLoop.parameters,
    .title = enterLoop.title,
    .reason = "The tests in the loop may restrict {phis} further than its count does, so the loop "
              "is tried out on ranges. On entry, {state}.",
    .line = 8};

inline const StepKind trip{.name = "iterate",
                           .parameters = {{"phis", Current}, {"trip"}, {"state"}},
                           .title = "Trip {trip} round the loop",
                           .reason = "Once the ranges have been through the body, {state}.",
                           .line = 8};

inline const StepKind allTrips{.name = "iterate",
                               .parameters = {{"phis", Added}, {"trips"}, {"state"}},
                               .title = "Unite the entry and {trips}",
                               .reason = "The count allows no more. Over all of them, {state}.",
                               .line = 8};

inline const StepKind stableTrips{
    .name = "iterate",
    .parameters = {{"phis", Added}, {"trips"}, {"state"}},
    .title = "Unite the entry and {trips}",
    .reason = "The last trip gave nothing that the one before did not allow, so later ones cannot "
              "either. Over all of them, {state}.",
    .line = 8};

inline const StepKind hopelessTrips{
    .name = "iterate",
    .parameters = {{"phis", Blamed}, {"trips"}, {"state"}},
    .title = "Stop after {trips}",
    .reason = "Further trips cannot make matters worse, since by now {state}.",
    .line = 8};

inline const StepKind cannotFollow{
    .name = "iterate",
    .parameters = {{"phis", Current}, {"why"}},
    .title = "The trips cannot all be followed",
    .reason = "{why}, so the pass looks for ranges that one more trip does not enlarge.",
    .line = 8};

inline const StepKind tripsOverBudget{
    .name = "budget",
    .parameters = {{"phis", Blamed}, {"header", Current}, {"count"}},
    .title = "Too much work to follow each trip",
    .reason = "Following all {count} would take more than the share of the work budget that the "
              "loop of {header} has, so the ranges are widened instead.",
    .line = 8};

inline const StepKind innerOverBudget{
    .name = "budget",
    .parameters = {{"phis", Blamed}, {"header", Current}},
    .title = "Too much work in an inner loop",
    .reason = "A loop inside that of {header} needed more than was left of the work budget, so "
              "from then on its ranges were widened.",
    .line = 8};

inline const StepKind grow{.name = "widen",
                           .parameters = {{"phis", Current}, {"after"}, {"state"}},
                           .title = "One trip enlarges the ranges",
                           .reason =
                               "After a trip, {after}. United with what came before, {state}.",
                           .line = 8};

inline const StepKind widen{.name = "widen",
                            .parameters = {{"phis", Current}, {"after"}, {"state"}},
                            .title = "Widen what is still growing",
                            .reason = "After another trip, {after}. To be sure of an end, each "
                                      "bound that moved jumps ahead: now {state}.",
                            .line = 8};

inline const StepKind stopWidening{
    .name = "budget",
    .parameters = {{"phis", Blamed}, {"why"}},
    .title = "Stop widening",
    .reason = "{why}, so the last trip starts from knowing nothing about {phis}.",
    .line = 8};

inline const StepKind stable{.name = "iterate",
                             .parameters = {{"phis", Added}, {"state"}},
                             .title = "The ranges are stable",
                             .reason = "One more trip stays within them, so every trip does. From "
                                       "what enters the loop and what comes round it, {state}.",
                             .line = 8};

inline const StepKind byIteration{.name = "conclude",
                                  .parameters = {{"value", Added}, {"range"}},
                                  .title = "{value} is {range}",
                                  .reason = "That covers what enters the loop and what any trip "
                                            "brings back, and so it goes into the cache.",
                                  .line = 9,
                                  .questions = {whichRange("{range}")}};

inline const StepKind unknownOnEntry{.name = "give-up",
                                     .parameters = {{"value", Current}, {"input", Blamed}},
                                     .title = "{value} can be anything",
                                     .reason =
                                         "It enters the loop as {input}, which can be anything.",
                                     .line = 9,
                                     .questions = {whichRange("anything")}};

inline const StepKind unboundedByIteration{
    .name = "give-up",
    .parameters = {{"value", Current}, {"input", Blamed}},
    .title = "{value} can be anything",
    .reason = "It comes round the loop as {input}, and the trips found no bound on that.",
    .line = 9,
    .questions = {whichRange("anything")}};

inline const StepKind nestTooTall{.name = "give-up",
                                  .parameters = {{"value", Blamed}, {"header", Current}},
                                  .title = "{value} can be anything",
                                  .reason =
                                      "No expression describes it, and the loops inside that of "
                                      "{header} nest too deep to push ranges through them.",
                                  .line = 8};

} // namespace passlab::ranges::steps
