// The wording of a check's steps.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::execution::steps {

using trace::ChapterKind;
using trace::Role;
using trace::StepKind;

inline const std::vector<std::string> pseudocode{
    "run the program before and after the passes",
    "  require the same output and exit status",
    "count each block and edge",
    "for each integer v that was computed",
    "  require that v stayed in its range",
    "for each p, q that shared an allocation",
    "  require that p and q may alias",
    "for each f that runs once",
    "  require at most one call of f",
};

inline const ChapterKind verdict{.title = "Verdict", .pseudocode = pseudocode};
inline const ChapterKind counting{.title = "Blocks and edges", .pseudocode = pseudocode};
inline const ChapterKind values{.title = "Ranges", .pseudocode = pseudocode};
inline const ChapterKind pointers{
    .title = "Pointers", .pseudocode = pseudocode, .graph = "alias-sets"};
inline const ChapterKind calls{
    .title = "Runs once", .pseudocode = pseudocode, .graph = "call-graph"};

inline const StepKind ran{.name = "run",
                          .parameters = {{"call"}, {"outcome"}, {"comparison"}, {"claims"}},
                          .title = "{call} {outcome}",
                          .reason = "{comparison} {claims}",
                          .line = 2};
inline const StepKind violation{
    .name = "violation",
    .parameters = {{"what"}, {"where", Role::Blamed}},
    .title = "A claim is false{where}",
    .reason = "{what}. This is a fault in PassLab, unless the program is undefined in a way that "
              "the probes do not see.",
    .line = 1};
inline const StepKind undefined{
    .name = "undefined",
    .parameters = {{"what"}, {"where", Role::Blamed}},
    .title = "Undefined behaviour{where}",
    .reason = "The run met {what}. The passes may assume that this never happens.",
    .line = 1};
inline const StepKind poison{
    .name = "poison",
    .parameters = {{"what"}, {"where", Role::Blamed}},
    .title = "Poison{where}",
    .reason = "The run met {what}. The result is poison, which no range has to cover.",
    .line = 1};
inline const StepKind note{.name = "note",
                           .parameters = {{"note"}},
                           .title = "A limit of this check",
                           .reason = "{note}",
                           .line = 1};

inline const StepKind counted{
    .name = "count-blocks",
    .parameters = {{"function"}, {"calls"}, {"block", Role::Current}, {"times"}, {"unused"}},
    .title = "{function} ran {calls}",
    .reason = "No block ran more often than {block}, which ran {times}. {unused}",
    .line = 3};
inline const StepKind neverCalled{
    .name = "count-blocks",
    .parameters = {{"function"}, {"call"}},
    .title = "{function} did not run",
    .reason = "The run of {call} never called it, so it says nothing about this function's claims.",
    .line = 3};

inline const StepKind computed{
    .name = "integers",
    .parameters = {{"integers"}},
    .title = "The run computed {integers}",
    .reason = "Each one's least and greatest value stand beside the range that was claimed for it.",
    .line = 4};
inline const StepKind inRange{.name = "observe",
                              .parameters = {{"value", Role::Current}, {"seen"}, {"why"}},
                              .title = "{value} was {seen}",
                              .reason = "{why}",
                              .line = 5};
inline const StepKind outOfRange{
    .name = "observe",
    .parameters = {{"value", Role::Blamed}, {"claimed"}, {"outlier"}, {"why"}},
    .title = "{value} left its range",
    .reason = "Its range is {claimed}, but it was {outlier}. {why}",
    .line = 5};
inline const StepKind neverProper{
    .name = "observe",
    .parameters = {{"value", Role::Blamed}, {"cause"}},
    .title = "{value} had no proper value",
    .reason = "It came from {cause} each time, and a range says nothing of such values.",
    .line = 5};

inline const StepKind pairs{
    .name = "pointers",
    .parameters = {{"pointers"}, {"apart"}, {"shared"}, {"cautious"}},
    .title = "Memory was reached through {pointers}",
    .reason = "Of these, {apart} should never alias, {shared} shared an allocation, and {cautious} "
              "may alias but did not.",
    .line = 6};
inline const StepKind shared{
    .name = "share",
    .parameters = {{"first", Role::Current}, {"second", Role::Current}},
    .title = "{first} and {second} shared an allocation",
    .reason = "Within one call both led into the same object, so the analysis was right to say "
              "that they may alias.",
    .line = 7};
inline const StepKind wronglyApart{
    .name = "share",
    .parameters = {{"first", Role::Blamed}, {"second", Role::Blamed}, {"why"}},
    .title = "{first} and {second} did alias",
    .reason = "The sets keep them apart, but within one call both led into the same object. {why}",
    .line = 7};
inline const StepKind cautious{
    .name = "cautious",
    .parameters = {{"first", Role::Current}, {"second", Role::Current}},
    .title = "{first} and {second} never met",
    .reason = "The analysis says that they may alias. Either another run brings them together, or "
              "it was merely cautious.",
    .line = 7};

inline const StepKind ranOnce{
    .name = "once",
    .parameters = {{"functions"}},
    .title = "Nothing that runs once ran twice",
    .reason = "Local refs found {functions} to run at most once, and the run agrees.",
    .line = 9};
inline const StepKind ranAgain{
    .name = "once",
    .parameters = {{"functions"}, {"why"}},
    .title = "Something that runs once ran again",
    .reason = "Local refs found {functions} to run at most once, and the run disagrees. {why}",
    .line = 9};

} // namespace passlab::execution::steps
