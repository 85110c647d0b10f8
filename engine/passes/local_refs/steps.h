// The wording and pseudocode of local refs, up to the choice of cells. Refusals are worded in
// obstacles.h, and the chapters that follow in ssa_steps.h.
#pragma once

#include "engine/passes/local_refs/obstacles.h"

namespace passlab::local_refs::steps {

using trace::ChapterKind;
using trace::StepKind;
using enum trace::Role;

inline const ChapterKind dropping{
    .title = "Drop dead blocks",
    .pseudocode = {"search the CFG from the entry", "drop the blocks never reached"},
    .graph = "domtree"};

inline const StepKind dropUnreachable{
    .name = "drop-block",
    .parameters = {{"blocks", Removed}},
    .title = "Drop {blocks}",
    .reason = "No path from the entry reaches {blocks}, and code that never runs must not keep a "
              "cell in memory.",
    .line = 2};

inline const ChapterKind counting{
    .title = "Count the calls",
    .pseudocode = {"F is multi-used if other files can call it,", "  or its address is taken,",
                   "  or it is recursive,", "  or it has several call sites,",
                   "  or its one site lies on a CFG cycle,",
                   "  or follows a call that returns twice,", "  or is in a multi-used function",
                   "otherwise F runs at most once"},
    .graph = "call-graph"};

inline StepKind multiUsed(std::uint32_t line, std::string reason) {
  return {.name = "mark-multi-used",
          .parameters = {{"function", Blamed}, {"caller", Current}, {"sites"}, {"other"}},
          .title = "{function} may run many times",
          .reason = std::move(reason),
          .line = line};
}

inline StepKind runsOnce(std::string reason) {
  return {.name = "runs-once",
          .parameters = {{"function", Added}, {"caller", Current}, {"sites"}, {"other"}},
          .title = "{function} runs at most once",
          .reason = std::move(reason),
          .line = 8};
}

inline const StepKind visible = multiUsed(
    1, "{function} is not private to this file, so other files can call it as often as they like.");
inline const StepKind externalCall = multiUsed(
    1,
    "{caller} calls {other}, whose code may come from another file and can call {function} again.");
inline const StepKind externalAddress =
    multiUsed(1, "The program holds the address of {other}, whose code may come from another file "
                 "and can call {function} again.");
inline const StepKind indirectCall =
    multiUsed(1, "{caller} calls through a pointer. It may lead to code in another file, which can "
                 "call {function} again.");
inline const StepKind libraryCallback =
    multiUsed(1, "{caller} calls {other}, which may call back into code in another file, and that "
                 "code can call {function} again.");
inline const StepKind assemblyCode =
    multiUsed(1, "The program contains assembly code, which the pass cannot read and which can "
                 "call {function} again.");
inline const StepKind namedInAssembly =
    multiUsed(2, "Assembly code names {function}, and the calls that it makes cannot be counted.");
inline const StepKind inSection = multiUsed(
    2,
    "{function} lies in a named section, where other code can find its address without its name.");
inline const StepKind addressTaken = multiUsed(
    2, "The address of {function} is taken, and calls through a pointer cannot be counted.");
inline const StepKind recursive =
    multiUsed(3, "{function} lies on a cycle of the call graph, so one run can start another.");
inline const StepKind manySites = multiUsed(4, "{function} is called from {sites}.");
inline const StepKind restarted =
    multiUsed(4, "{function} runs when the program starts, and is called from {sites} as well.");
inline const StepKind inCycle = multiUsed(
    5, "The only call of {function} lies on a cycle in {caller}, so it can be reached again.");
inline const StepKind afterSecondReturn =
    multiUsed(6, "{caller} calls {function} after {other}, which can return again.");
inline const StepKind multiUsedCaller =
    multiUsed(7, "The only call of {function} is in {caller}, which may run many times itself.");
inline const StepKind programStart =
    runsOnce("{function} runs when the program starts. Nothing in the program calls it, and the "
             "program calls no unknown code that could.");
inline const StepKind uncalled =
    runsOnce("{function} is private to this file, and nothing calls it or takes its address.");
inline const StepKind singleSite =
    runsOnce("The only call of {function} is in {caller}, which runs at most once, and nothing "
             "there can lead back to that call.");

inline const ChapterKind finding{.title = "Find the cells",
                                 .pseudocode = {"for each alloca, allocation and global c",
                                                "  c stays unless it is one private cell",
                                                "  if c is a global",
                                                "    c stays unless only this function uses it",
                                                "    c stays unless this function runs once",
                                                "  c stays if a use lets its address escape",
                                                "  c stays if a second return sees it changed"},
                                 .graph = "call-graph"};

/// For later rounds, which tell only of the cells whose verdict has changed.
inline const ChapterKind findingAgain{
    .title = "Look at the cells again", .pseudocode = finding.pseudocode, .graph = "call-graph"};

inline const StepKind optnone{
    .name = "ignore-optnone",
    .parameters = {{"function"}},
    .title = "{function} is marked optnone",
    .reason = "LLVM's own passes skip a function with this mark, which clang adds at -O0. PassLab "
              "works on it all the same.",
    .line = 1};

inline const StepKind soleUser{
    .name = "raise-users",
    .parameters = {{"use", Current}, {"cell", Added}, {"function"}},
    .title = "Only {function} uses {cell}",
    .reason = "{cell} is private to this file, and no other function and no initialiser names it.",
    .line = 4};

inline StepKind local(std::string reason) {
  return {.name = "classify-use",
          .parameters = {{"cell", Added}, {"stores", Current}, {"loads", Current}},
          .title = "{cell} is a local cell",
          .reason = std::move(reason),
          .line = 6,
          .questions = {isPromoted("Yes"), whereArePhis("{cell}")}};
}

inline const StepKind localCell =
    local("{cell} has {stores} and {loads}. Its address escapes nowhere, so nothing can reach "
          "the cell without naming it.");
inline const StepKind localResultCell =
    local("The compiler made {cell} to hold the function's result. It has {stores} and {loads}, "
          "and its address escapes nowhere.");
inline const StepKind localHeapCell =
    local("{cell} is on the heap, with {stores} and {loads}. Beyond those its address is at most "
          "freed or tested for null, so nothing else can reach it.");
inline const StepKind localAtLast =
    local("What kept {cell} in memory is gone. It now has {stores} and {loads}, and its address "
          "escapes nowhere.");

inline const StepKind notLiveAtSecondReturn{
    .name = "second-return",
    .parameters = {{"cell", Added}},
    .title = "No second return needs {cell}",
    .reason = "A call here can return twice, but no path from such a call reads {cell} before "
              "assigning it.",
    .line = 7};

inline const StepKind unchangedAtSecondReturn{
    .name = "second-return",
    .parameters = {{"cell", Added}, {"twice"}},
    .title = "A second return finds {cell} unchanged",
    .reason = "{cell} is needed after {twice}, but no store to it can follow a call that returns "
              "twice, so each return finds the same value.",
    .line = 7};

inline const StepKind allPromoted{
    .name = "result",
    .parameters = {{"promoted"}, {"phis"}},
    .title = "No cell is left in memory",
    .reason = "The values of {promoted} now pass straight from definition to use. The function has "
              "{phis}."};

inline const StepKind somePromoted{.name = "result",
                                   .parameters = {{"promoted"}, {"kept", Blamed}},
                                   .title = "{promoted} promoted",
                                   .reason = "The pass leaves {kept} in memory."};

inline const StepKind nonePromoted{.name = "result",
                                   .parameters = {{"kept", Blamed}},
                                   .title = "No cell can be promoted",
                                   .reason = "The pass leaves {kept} in memory."};

inline const StepKind noCells{
    .name = "result",
    .parameters = {{"function"}},
    .title = "No local refs",
    .reason = "{function} has no alloca, no call of malloc, calloc or new, and no use of a global "
              "variable of this file, so there is nothing to promote."};

} // namespace passlab::local_refs::steps
