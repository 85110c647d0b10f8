// The wording and pseudocode of the alias pass. The clause {why} comes from phrases.cpp.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::alias_sets::steps {

using trace::ChapterKind;
using trace::Parameter;
using trace::QuestionKind;
using trace::StepKind;
using enum trace::Role;

inline QuestionKind isMarked(std::string answer) {
  return {.prompt = "{pointer} is about to start a set. Is that set marked at once, as memory "
                    "that other code may know of?",
          .answer = {std::move(answer)},
          .choices = {"Yes", "No"},
          .hiddenTables = {"Constraints"}};
}

inline const QuestionKind whichJoined{.prompt = "{why}. Which set does {pointer} join?",
                                      .form = trace::AnswerForm::Node,
                                      .answer = {"{set}"}};

inline const QuestionKind belowWhich{.prompt =
                                         "{why}. Which set must lie just above that of {pointer}?",
                                     .form = trace::AnswerForm::Node,
                                     .answer = {"{upper}"}};

inline const QuestionKind whichMerge{
    .prompt = "{why}. Which two sets must now become one, directly or as a consequence?",
    .form = trace::AnswerForm::NodePair,
    .answer = {"{kept}", "{absorbed}"},
    .hiddenTables = {"Pending merges"}};

inline const QuestionKind withWhich{
    .printed =
        "Which other pointers end up in the set of {pointer}? Write “none” if it stays alone.",
    .form = trace::AnswerForm::NodeMembers,
    .answer = {"{pointer}"}};

inline const QuestionKind whichBelow{
    .printed = "Which pointers end up in the set below that of {address}?",
    .form = trace::AnswerForm::NodeMembers,
    .answer = {"{pointer}"}};

inline const ChapterKind buildingGraph{
    .title = "Build the sets",
    .pseudocode = {"for each constraint, in program order", "  new p: give p a set",
                   "  p crosses the border: mark its set", "  p = q: merge their sets",
                   "  p = *q or *q = p: put p below q", "  call: apply its summary, or mark",
                   "merge(A, B): unite members and marks", "  merge the sets below A and B"},
    .graph = "alias-sets"};

inline const ChapterKind buildingChains = [] {
  ChapterKind chapter = buildingGraph;
  chapter.pseudocode.emplace_back("  merge the sets above A and B");
  chapter.pseudocode.emplace_back("  a cycle collapses into one set");
  return chapter;
}();

inline const StepKind metAlready{
    .name = "keep",
    .parameters = {{"cause", Current}, {"why"}, {"constraint"}, {"set", Current}},
    .title = "Already met: {constraint}",
    .reason = "{why}, and the sets allow for that already.",
    .line = 1};

inline const StepKind newSet{
    .name = "new-set",
    .parameters = {{"cause", Current}, {"why"}, {"pointer"}, {"set", Added}},
    .title = "{pointer} starts {set}",
    .reason = "{why}, so it gets a set of its own.",
    .line = 2,
    .questions = {isMarked("No"), withWhich}};

inline const StepKind newMarkedSet{
    .name = "new-set",
    .parameters = {{"cause", Current}, {"why"}, {"pointer"}, {"set", Added}, {"mark"}},
    .title = "{pointer} starts {set}, marked {mark}",
    .reason = "{why}, so its set gets the mark {mark}.",
    .line = 3,
    .questions = {isMarked("Yes"), withWhich}};

inline const StepKind mark{
    .name = "mark",
    .parameters = {{"cause", Blamed}, {"why"}, {"pointer"}, {"set", Added}, {"mark"}},
    .title = "Mark {set} as {mark}",
    .reason = "{why}, so its set gets the mark {mark}.",
    .line = 3};

inline const StepKind join{.name = "join",
                           .parameters = {{"cause", Current}, {"why"}, {"pointer"}, {"set", Added}},
                           .title = "{pointer} joins {set}",
                           .reason = "{why}, so the two share a set.",
                           .line = 4,
                           .questions = {whichJoined, withWhich}};

inline const StepKind link{.name = "link",
                           .parameters = {{"cause", Current},
                                          {"why"},
                                          {"pointer"},
                                          {"address"},
                                          {"lower", Added},
                                          {"upper", Current}},
                           .title = "{pointer} goes below {address}",
                           .reason = "{why}, so it belongs one level below {upper}, in {lower}.",
                           .line = 5,
                           .questions = {belowWhich, whichBelow}};

inline const StepKind linkToItself{
    .name = "collapse",
    .parameters = {{"cause", Current}, {"why"}, {"pointer"}, {"set", Added}},
    .title = "{set} points to itself",
    .reason = "{why}. Value and address are both in {set}, so that set is below itself.",
    .line = 5};

inline const StepKind linkWithinCycle{
    .name = "link",
    .parameters = {{"cause", Current}, {"why"}, {"pointer"}, {"set", Added}},
    .title = "{pointer} joins {set}",
    .reason = "{why}, so it belongs one level below {set}. That is {set} again, which points to "
              "itself.",
    .line = 5};

inline const StepKind shareContents{
    .name = "link",
    .parameters = {{"cause", Current}, {"why"}, {"target"}, {"source"}, {"lower", Added}},
    .title = "{target} and {source} share their contents",
    .reason = "{why}, so {lower} is the set below both.",
    .line = 5};

inline const StepKind callWithoutSummary{.name = "mark",
                                         .parameters = {{"cause", Blamed}, {"why"}, {"callee"}},
                                         .title = "Assume the worst of {callee}",
                                         .reason = "{why}.",
                                         .line = 6};

inline const StepKind applySummary{.name = "apply-summary",
                                   .parameters = {{"cause", Current}, {"why"}, {"callee"}},
                                   .title = "Apply the summary of {callee}",
                                   .reason = "{why}.",
                                   .line = 6};

inline const StepKind applySummaryAndMerge{
    .name = "apply-summary",
    .parameters = {{"cause", Current}, {"why"}, {"callee"}, {"pairs"}},
    .title = "Apply the summary of {callee}",
    .reason = "{why}. At this call, applying it merges {pairs} of sets.",
    .line = 6};

inline const std::vector<Parameter> ofMerge{{"cause", Current}, {"why"},  {"kept", Added},
                                            {"absorbed"},       {"both"}, {"neighbour"}};

inline const StepKind mergeCopies{.name = "merge",
                                  .parameters = ofMerge,
                                  .title = "Merge {absorbed} into {kept}",
                                  .reason = "{why}, so {both} become one set.",
                                  .line = 4,
                                  .questions = {whichMerge}};

inline const StepKind mergeSecondBelow{
    .name = "merge",
    .parameters = ofMerge,
    .title = "Merge {absorbed} into {kept}",
    .reason = "{why}. There is room for only one set below {neighbour}, so {both} become one.",
    .line = 5,
    .questions = {whichMerge}};

inline const StepKind mergeContents{.name = "merge",
                                    .parameters = ofMerge,
                                    .title = "Merge {absorbed} into {kept}",
                                    .reason =
                                        "{why}, so the sets below the two, {both}, become one.",
                                    .line = 5,
                                    .questions = {whichMerge}};

inline const StepKind mergeSecondAbove{
    .name = "merge",
    .parameters = ofMerge,
    .title = "Merge {absorbed} into {kept}",
    .reason = "{why}. A chain has room for only one set above {neighbour}, so {both} become one.",
    .line = 5,
    .questions = {whichMerge}};

inline const StepKind collapse{
    .name = "collapse",
    .parameters = ofMerge,
    .title = "Collapse {absorbed} into {kept}",
    .reason = "{why}. That closes a cycle, which a chain cannot hold, so {both} become one set "
              "that points to itself.",
    .line = 10,
    .questions = {whichMerge}};

inline const StepKind cascadeDown{
    .name = "cascade",
    .parameters = ofMerge,
    .title = "{absorbed} and {kept} merge too",
    .reason = "Merging has left {both} below {neighbour}. Its pointers lead to the same memory "
              "now, so what that memory holds is one set as well.",
    .line = 8,
    .questions = {whichMerge}};

inline const StepKind absorb{
    .name = "cascade",
    .parameters = ofMerge,
    .title = "{absorbed} and {kept} merge too",
    .reason = "{neighbour} points to itself, so no other set can be below it: {both} become one.",
    .line = 8,
    .questions = {whichMerge}};

inline const StepKind cascadeUp{
    .name = "cascade",
    .parameters = ofMerge,
    .title = "{absorbed} and {kept} merge too",
    .reason = "Merging has left {both} above {neighbour}, and a chain has only one set on each "
              "level.",
    .line = 9,
    .questions = {whichMerge}};

inline const ChapterKind spreading{
    .title = "Spread the marks",
    .pseudocode = {"for each access to plain data at p", "  read: the set below p is escaped",
                   "  write, copy: the set below p is unknown", "W ← the marked sets",
                   "while W is not empty", "  take A from W; B ← the set below A",
                   "  give B the marks of A, and unknown", "  if that changed B: add B to W"},
    .graph = "alias-sets"};

inline const StepKind dataRead{
    .name = "mark",
    .parameters = {{"cause", Blamed}, {"why"}, {"set", Added}, {"address"}},
    .title = "Mark {set} as escaped",
    .reason = "{why}. The pointers kept at {address} are in {set}, and could leave that way.",
    .line = 2};

inline const StepKind dataWritten{
    .name = "mark",
    .parameters = {{"cause", Blamed}, {"why"}, {"set", Added}, {"address"}},
    .title = "Mark {set} as unknown",
    .reason = "{why}. The pointers kept at {address} are in {set}, and one could arrive that way.",
    .line = 3};

inline const StepKind dataCopied{
    .name = "mark",
    .parameters = {{"cause", Blamed}, {"why"}, {"set", Added}, {"address"}},
    .title = "Mark {set} as unknown",
    .reason = "{why}. A chain could follow those only by merging the two addresses, so it gives up "
              "on {set}, the pointers kept at {address}.",
    .line = 3};

inline const StepKind dataInCallee{
    .name = "mark",
    .parameters = {{"cause", Blamed}, {"why"}, {"set", Added}, {"marks"}, {"upper"}, {"callee"}},
    .title = "Mark {set} as {marks}",
    .reason = "By its summary, {callee} may use the memory that {upper} points to as plain data. "
              "That data could be the bits of a pointer in {set}.",
    .line = 1};

inline const StepKind inherit{
    .name = "propagate",
    .parameters = {{"lower", Added}, {"upper", Current}, {"members"}, {"marks"}},
    .title = "{lower} becomes unknown",
    .reason = "{members} is marked {marks}, so other code may read and write the memory that it "
              "points to. {lower} stands for the pointers kept there, and inherits the marks.",
    .line = 7};

inline const StepKind inheritMore{
    .name = "propagate",
    .parameters = {{"lower", Added}, {"upper", Current}, {"members"}, {"marks"}},
    .title = "{lower} inherits from {upper}",
    .reason = "{members} is marked {marks}. {lower} is below it and unknown already, and takes the "
              "marks that it lacked.",
    .line = 7};

inline const StepKind inheritFromItself{
    .name = "propagate",
    .parameters = {{"set", Added}, {"marks"}},
    .title = "{set} becomes unknown",
    .reason = "{set} is marked {marks}, so other code may write the memory that it points to. The "
              "set is below itself, so it also stands for whatever is written there.",
    .line = 7};

inline const StepKind result{
    .name = "result",
    .parameters = {{"pointers"}, {"sets"}},
    .title = "The alias sets are complete",
    .reason = "The function has {pointers} and {sets}, now numbered without gaps. Pointers of "
              "different sets can alias only if both sets are marked."};

inline const StepKind noPointers{
    .name = "result",
    .title = "There are no pointers to sort",
    .reason = "No pointer is created, received, passed or followed here, so there are no sets."};

} // namespace passlab::alias_sets::steps
