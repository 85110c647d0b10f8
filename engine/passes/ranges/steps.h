// The pseudocode of the ranges pass, and the wording of its steps on values and expressions.
#pragma once

#include "engine/passes/ranges/questions.h"

namespace passlab::ranges::steps {

using trace::ChapterKind;
using trace::StepKind;
using enum trace::Role;

inline const ChapterKind evaluating{
    .title = "Find the ranges",
    .pseudocode = {"get(v): if v is cached, return its range",
                   "  restrict its operands by guards and exits", "  E ← the expression of v",
                   "  for each node of E, leaves first",
                   "    if a recurrence: N ← its loop's count", "      cover the iterations 0..N",
                   "    else combine its operands", "  if a header φ has no E: go round the loop",
                   "  cache E ∩ the opcode on the operands",
                   "narrow(v, A): v ← v ∩ A; forget its users"},
    .graph = "expression-tree"};

inline const ChapterKind assuming{
    .title = "Your assumptions", .pseudocode = evaluating.pseudocode, .graph = evaluating.graph};

inline const StepKind valueKnown{
    .name = "cache-hit",
    .parameters = {{"value", Current}, {"range"}},
    .title = "{value} is known already",
    .reason = "An earlier value needed it, so the cache has its range: {range}.",
    .line = 1};

inline const StepKind guardBlock{
    .name = "guard",
    .parameters = {{"guarded", Added},
                   {"branch", Current},
                   {"target", Current},
                   {"condition"},
                   {"range"},
                   {"before"}},
    .title = "In {target}, {guarded} is {range}",
    .reason =
        "{target} is entered only when {condition}. Before that test, {guarded} was {before}.",
    .line = 2,
    .questions = {whichRangeInBlock}};

inline const StepKind guardEdge{
    .name = "guard",
    .parameters = {{"guarded", Added},
                   {"branch", Current},
                   {"edge", Current},
                   {"condition"},
                   {"range"},
                   {"before"}},
    .title = "On this edge, {guarded} is {range}",
    .reason = "{edge} is taken only when {condition}. Before that test, {guarded} was {before}.",
    .line = 2};

inline const StepKind expression{
    .name = "expression",
    .parameters = {{"value", Current}, {"node", Current}, {"expression"}},
    .title = "{value} has an expression",
    .reason = "Following its operands back shows that {value} equals {expression}.",
    .line = 3};

inline const StepKind affineExpression{
    .name = "expression",
    .parameters =
        {{"value", Current}, {"node", Current}, {"expression"}, {"header"}, {"start"}, {"step"}},
    .title = "{value} is a recurrence",
    .reason = "{value} starts at {start} and changes by {step} on each iteration of the loop of "
              "{header}, which is written {expression}.",
    .line = 3};

inline const StepKind curvedExpression{
    .name = "expression",
    .parameters = {{"value", Current}, {"node", Current}, {"expression"}, {"header"}, {"start"}},
    .title = "{value} is a recurrence",
    .reason = "In the loop of {header}, {value} starts at {start} and its step is itself a "
              "recurrence, which is written {expression}.",
    .line = 3};

inline const StepKind endedExpression{
    .name = "expression",
    .parameters = {{"value", Current}, {"node", Current}, {"expression"}, {"header"}},
    .title = "{value} comes from a recurrence",
    .reason = "{value} equals {expression}, as that stood when control left the loop of {header}.",
    .line = 3};

inline const StepKind cacheHit{
    .name = "cache-hit",
    .parameters = {{"value", Current}, {"node", Current}, {"expression"}, {"range"}},
    .title = "This part is known already",
    .reason = "The range of {expression} is in the cache from before: {range}.",
    .line = 4};

inline const StepKind combine{
    .name = "combine",
    .parameters = {{"value", Current}, {"node", Added}, {"name"}, {"operation"}, {"range"}},
    .title = "The {name} is {range}",
    .reason = "This node takes {operation}, which gives {range}.",
    .line = 7};

inline const StepKind combineFull{
    .name = "give-up",
    .parameters = {{"value", Blamed}, {"node", Blamed}, {"name"}, {"operation"}},
    .title = "The {name} has no bound",
    .reason = "This node takes {operation}, and no interval short of the whole type is sure to "
              "cover that.",
    .line = 7};

inline const StepKind machineValue{.name = "give-up",
                                   .parameters = {{"value", Blamed}, {"node", Blamed}, {"name"}},
                                   .title = "The {name} has no bound",
                                   .reason = "The {name} is settled only when the program runs.",
                                   .line = 7};

inline const StepKind byFormula{
    .name = "conclude",
    .parameters = {{"value", Added}, {"range"}},
    .title = "{value} is {range}",
    .reason = "That is the range of its expression, and so it goes into the cache.",
    .line = 9,
    .questions = {whichRange("{range}")}};

inline const StepKind formulaWins{
    .name = "conclude",
    .parameters = {{"value", Added}, {"range"}, {"operation"}, {"other"}},
    .title = "{value} is {range}",
    .reason =
        "Its instruction alone takes {operation}, which gives {other}. Its expression does better.",
    .line = 9,
    .questions = {whichRange("{range}")}};

inline const StepKind instructionWins{
    .name = "conclude",
    .parameters = {{"value", Added}, {"range"}, {"operation"}, {"other"}, {"remark"}},
    .title = "{value} is {range}",
    .reason = "Its expression gave {other}. Its instruction does better here: it takes "
              "{operation}{remark}.",
    .line = 9,
    .questions = {whichRange("{range}")}};

inline const StepKind bothHelp{.name = "conclude",
                               .parameters = {{"value", Added}, {"range"}, {"formula"}, {"other"}},
                               .title = "{value} is {range}",
                               .reason = "Its expression gives {formula} and its instruction "
                                         "{other}. Both hold, so it lies in their intersection.",
                               .line = 9,
                               .questions = {whichRange("{range}")}};

inline const StepKind byInstruction{
    .name = "combine",
    .parameters = {{"value", Added}, {"range"}, {"operation"}, {"remark"}},
    .title = "{value} is {range}",
    .reason = "Its instruction takes {operation}, which gives {range}{remark}.",
    .line = 9,
    .questions = {whichRange("{range}")}};

inline const StepKind decided{
    .name = "combine",
    .parameters = {{"value", Added}, {"outcome"}, {"left"}, {"relation"}, {"right"}},
    .title = "{value} is always {outcome}",
    .reason = "Its left side is {left} and its right side {right}, so the left is always "
              "{relation} the right.",
    .line = 9,
    .questions = {whichOutcome("Always {outcome}")}};

inline const StepKind undecided{
    .name = "combine",
    .parameters = {{"value", Added}, {"left"}, {"right"}},
    .title = "{value} may be true or false",
    .reason =
        "Its left side is {left} and its right side {right}, which does not settle the comparison.",
    .line = 9,
    .questions = {whichOutcome("Either")}};

inline const StepKind annotated{
    .name = "annotation",
    .parameters = {{"value", Added}, {"range"}},
    .title = "{value} is {range}",
    .reason = "It carries a range annotation, which makes any other value poison.",
    .line = 9,
    .questions = {whichRange("{range}")}};

inline const StepKind table{
    .name = "table",
    .parameters = {{"value", Added}, {"table", Current}, {"range"}},
    .title = "{value} is {range}",
    .reason = "It is read from {table}, which never changes, so it is one of the elements there.",
    .line = 9,
    .questions = {whichRange("{range}")}};

inline const StepKind multiples{
    .name = "multiples",
    .parameters = {{"value", Added}, {"range"}, {"bits"}, {"factor"}},
    .title = "{value} is a multiple of {factor}",
    .reason =
        "Its operands leave its lowest {bits} zero, so the ends of its range move in to {range}.",
    .line = 9,
    .questions = {revisedRange}};

inline const StepKind unreachable{
    .name = "unreachable",
    .parameters = {{"value", Added}, {"block", Blamed}},
    .title = "{value} has no value",
    .reason = "No path from the entry reaches {block}, so its range is empty.",
    .line = 9};

inline const StepKind unknownSource{.name = "give-up",
                                    .parameters = {{"value", Blamed}, {"why"}},
                                    .title = "{value} can be anything",
                                    .reason = "{value} {why}.",
                                    .line = 9};

inline const StepKind unknownOperand{
    .name = "give-up",
    .parameters = {{"value", Current}, {"operand", Blamed}, {"operation"}},
    .title = "{value} can be anything",
    .reason = "Nothing bounds {operand} here, and the instruction takes {operation}.",
    .line = 9,
    .questions = {whichRange("anything")}};

inline const StepKind unbounded{.name = "give-up",
                                .parameters = {{"value", Blamed}, {"operation"}},
                                .title = "{value} can be anything",
                                .reason = "Its instruction takes {operation}, and no interval "
                                          "short of the whole type is sure to cover that.",
                                .line = 9,
                                .questions = {whichRange("anything")}};

inline const StepKind unboundedFormula{
    .name = "give-up",
    .parameters = {{"value", Blamed}, {"expression"}},
    .title = "{value} can be anything",
    .reason = "It equals {expression}, which has no bound, and nothing else limits it.",
    .line = 9,
    .questions = {whichRange("anything")}};

inline const StepKind narrow{
    .name = "narrow",
    .parameters = {{"value", Added}, {"supplied"}, {"before"}, {"after"}},
    .title = "Assume that {value} is {supplied}",
    .reason =
        "{value} was {before}, and your assumption leaves {after}. PassLab takes your word for it.",
    .line = 10};

inline const StepKind narrowNothing{
    .name = "narrow",
    .parameters = {{"value", Current}, {"supplied"}, {"before"}},
    .title = "Assume that {value} is {supplied}",
    .reason =
        "{value} is {before} already, and your assumption does not make that interval smaller.",
    .line = 10};

inline const StepKind narrowToEmpty{
    .name = "narrow",
    .parameters = {{"value", Blamed}, {"supplied"}, {"before"}},
    .title = "Assume that {value} is {supplied}",
    .reason =
        "But {value} is {before}, so your assumption can hold only if {value} never gets a value.",
    .line = 10};

inline const StepKind forget{
    .name = "forget",
    .parameters = {{"value", Current}, {"users", Current}},
    .title = "Forget what came from {value}",
    .reason = "The cache loses each range that was computed from that of {value}: {users}.",
    .line = 10};

inline const StepKind assumed{
    .name = "assume",
    .parameters = {{"value", Added}, {"range"}, {"computed"}},
    .title = "{value} is {range}, by assumption",
    .reason = "The rules give {computed}, and the cache keeps only the part that you assumed.",
    .line = 9,
    .questions = {revisedRange}};

inline const StepKind result{
    .name = "result",
    .parameters = {{"bounded"}, {"integers"}},
    .title = "Every integer has its range",
    .reason = "The function has {integers}, and a bound was found for {bounded}. A range covers "
              "every run, though not all of it need occur."};

inline const StepKind resultAssuming{
    .name = "result",
    .parameters = {{"bounded"}, {"integers"}, {"assumed"}},
    .title = "Every integer has its range",
    .reason = "The function has {integers}, and a bound was found for {bounded}. Only if your "
              "assumptions hold can you trust the {assumed} marked “assumed” or “then”."};

inline const StepKind noIntegers{
    .name = "result",
    .title = "The function has no integer",
    .reason = "Only integers have ranges, and no argument or instruction here is one."};

} // namespace passlab::ranges::steps
