// The wording and pseudocode of the answer to a question.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::alias_sets::steps {

using trace::ChapterKind;
using trace::Parameter;
using trace::StepKind;
using enum trace::Role;

inline const ChapterKind asking{
    .title = "May they alias?",
    .pseudocode = {"find the set of each pointer", "the same value: must alias",
                   "one has no set: may alias", "the same set: may alias",
                   "unknown, and any mark: may alias", "argument, and argument or global: may",
                   "otherwise: no alias"},
    .graph = "alias-sets"};

inline const StepKind variableInMemory{
    .name = "look-up",
    .parameters = {{"variable"}, {"cell", Current}},
    .title = "Look below {cell}",
    .reason = "The variable {variable} lives in memory at {cell}, so the pointers that it holds "
              "belong to the set below that address.",
    .line = 1};

inline const StepKind variableInValues{
    .name = "look-up",
    .parameters = {{"variable"}, {"values", Current}},
    .title = "Look up the values of {variable}",
    .reason = "By the debug records, the variable {variable} stands for {values}.",
    .line = 1};

inline const StepKind evidenceOfJoin{
    .name = "evidence",
    .parameters = {{"source", Blamed}, {"why"}, {"constraint"}, {"set", Current}},
    .title = "Because of {constraint}",
    .reason = "{why}. This helps to bring the two into {set}.",
    .line = 4};

inline const StepKind evidenceOfMark{
    .name = "evidence",
    .parameters = {{"source", Blamed}, {"why"}, {"constraint"}, {"set", Current}, {"mark"}},
    .title = "Because of {constraint}",
    .reason = "{why}. This leads to the mark {mark} on {set}.",
    .line = 1};

// {first} and {second} are as the user named them. {a} and {b} are the two pointers that decide.

inline const StepKind sameValue{.name = "query",
                                .parameters = {{"first", Current}, {"second", Current}},
                                .title = "{first} and {second} must alias",
                                .reason = "They are one and the same value.",
                                .line = 2};

inline const StepKind sharedValue{.name = "query",
                                  .parameters = {{"value", Blamed}, {"first"}, {"second"}},
                                  .title = "{first} and {second} may alias",
                                  .reason = "Each of them can get its address from {value}.",
                                  .line = 4};

inline const StepKind noSet{
    .name = "query",
    .parameters = {{"first", Current}, {"second", Current}, {"a", Blamed}},
    .title = "{first} and {second} may alias",
    .reason = "No set holds {a}, since this function does nothing with it that the analysis "
              "follows. Without a set, nothing can be ruled out.",
    .line = 3};

inline const StepKind onlyNull{
    .name = "query",
    .parameters = {{"first", Current}, {"second", Current}, {"variable"}},
    .title = "{first} and {second} may alias",
    .reason = "{variable} is only ever null or undefined. Such pointers join no set, and without a "
              "set the analysis makes no claim.",
    .line = 3};

inline const StepKind valueRemoved{
    .name = "query",
    .parameters = {{"first", Current}, {"second", Current}, {"variable"}},
    .title = "{first} and {second} may alias",
    .reason = "An earlier pass removed a pointer that {variable} held, so it has no set and "
              "nothing can be ruled out. Run the alias pass alone to ask about it.",
    .line = 3};

inline const StepKind sameSet{
    .name = "query",
    .parameters = {{"culprit", Blamed},
                   {"first", Current},
                   {"second", Current},
                   {"set", Current},
                   {"a"},
                   {"b"},
                   {"others"}},
    .title = "{first} and {second} may alias",
    .reason = "{set} holds both {a} and {b}. They are joined by {culprit}{others}.",
    .line = 4};

inline const std::vector<Parameter> ofMarks{
    {"first", Current}, {"second", Current},  {"setA", Current}, {"a"},
    {"markA"},          {"culpritA", Blamed}, {"setB", Current}, {"b"},
    {"markB"},          {"culpritB", Blamed}};

inline const StepKind unknownMeetsMark{
    .name = "query",
    .parameters = ofMarks,
    .title = "{first} and {second} may alias",
    .reason = "{setA} holds {a} and is marked {markA}, because of {culpritA}. {setB} holds {b} and "
              "is marked {markB}, because of {culpritB}. An unknown pointer may lead to anything "
              "that other code can reach.",
    .line = 5};

inline const StepKind argumentMeetsOutsider{
    .name = "query",
    .parameters = ofMarks,
    .title = "{first} and {second} may alias",
    .reason = "{setA} holds {a} and is marked {markA}, because of {culpritA}. {setB} holds {b} and "
              "is marked {markB}, because of {culpritB}. Nothing stops the caller from passing an "
              "address in the same object.",
    .line = 6};

inline const std::vector<Parameter> ofApart{
    {"first", Current}, {"second", Current}, {"setA", Added}, {"a"},
    {"marksA"},         {"setB", Added},     {"b"},           {"marksB"}};

inline const StepKind apartUnmarked{
    .name = "query",
    .parameters = ofApart,
    .title = "{first} and {second} do not alias",
    .reason = "{setA} holds {a}, and {setB} holds {b}. {setA} has no mark: its pointers neither "
              "come from outside nor escape, so no other set can reach their memory.",
    .line = 7};

inline const StepKind apartFromArgument{
    .name = "query",
    .parameters = ofApart,
    .title = "{first} and {second} do not alias",
    .reason = "{setA} holds {a} and is marked {marksA}. {setB} holds {b} and is only {marksB}: its "
              "objects are created during this call, too late for the caller to pass them.",
    .line = 7};

inline const StepKind apartKnown{
    .name = "query",
    .parameters = ofApart,
    .title = "{first} and {second} do not alias",
    .reason = "{setA} holds {a} and is marked {marksA}; {setB} holds {b} and is marked {marksB}. "
              "Neither is unknown or an argument, so each leads only to objects of its own.",
    .line = 7};

inline const StepKind apartEverywhere{
    .name = "query",
    .parameters = {{"first", Current}, {"second", Current}, {"setsA", Added}, {"setsB", Added}},
    .title = "{first} and {second} do not alias",
    .reason =
        "{first} lies in {setsA}, and {second} in {setsB}. They have no set in common, and no "
        "marks that let one reach the memory of the other.",
    .line = 7};

} // namespace passlab::alias_sets::steps
