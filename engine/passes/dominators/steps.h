// The wording and pseudocode of the dominators pass.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::dominators::steps {

using trace::ChapterKind;
using trace::QuestionKind;
using trace::StepKind;
using enum trace::Role;

inline const ChapterKind numbering{
    .title = "Number the blocks",
    .pseudocode = {"search depth-first from the entry", "list each block as the search leaves it",
                   "number the list from its end", "drop the blocks never reached"},
    .graph = "domtree"};

inline const StepKind numberEntry{
    .name = "number",
    .parameters = {{"block", Added}},
    .title = "{block} is number 1",
    .reason = "A depth-first search starts at {block} and leaves it last, so it comes first in "
              "reverse post-order.",
    .line = 3};

inline const StepKind numberBlock{
    .name = "number",
    .parameters = {{"block", Added}, {"number"}, {"parent", Current}},
    .title = "{block} is number {number}",
    .reason = "The search reached {block} from {parent}, and so finished it before {parent}. "
              "The numbers run in reverse: the sooner finished, the higher.",
    .line = 3};

inline const StepKind unreachable{
    .name = "unreachable",
    .parameters = {{"block", Blamed}, {"entry"}},
    .title = "{block} gets no number",
    .reason = "No path from {entry} reaches {block}, so it has no place in the dominator tree.",
    .line = 4};

inline const ChapterKind iterating{
    .title = "Find immediate dominators",
    .pseudocode = {"put the entry at the root", "repeat", "  for each other block B, by number",
                   "    D ← a predecessor of B in the tree",
                   "    for each other one, P, in the tree",
                   "      D ← where the paths up from D and P meet", "    idom(B) ← D",
                   "until a round changes nothing"},
    .graph = "domtree"};

inline const StepKind startAtEntry{
    .name = "start",
    .parameters = {{"entry", Added}},
    .title = "{entry} is the root",
    .reason = "Every path starts at {entry}, so it dominates every block that can be reached.",
    .line = 1};

inline const StepKind intersect{
    .name = "intersect",
    .parameters = {{"block", Current}, {"so far"}, {"predecessor"}, {"meeting", Added}},
    .title = "Two ways into {block} meet at {meeting}",
    .reason = "A dominator of {block} must cover the way in from {predecessor} too. The paths up "
              "the tree from {so far} and from {predecessor} first meet at {meeting}.",
    .line = 6};

inline const StepKind intersectBelow{
    .name = "intersect",
    .parameters = {{"block", Current}, {"so far", Added}, {"predecessor"}},
    .title = "{so far} covers another way into {block}",
    .reason = "A dominator of {block} must cover the way in from {predecessor} too. The path up "
              "the tree from {predecessor} leads to {so far}, so the candidate stays.",
    .line = 6};

inline const QuestionKind whichIdom{
    .prompt = "Going by those of its predecessors that are in the tree so far, which block is the "
              "immediate dominator of {block}?",
    .printed = "Which block is the immediate dominator of {block}?",
    .form = trace::AnswerForm::Block,
    .answer = {"{idom}"},
    .leadUp = {"intersect"}};

inline const StepKind setOnly{.name = "set-idom",
                              .parameters = {{"block", Added}, {"idom", Current}},
                              .title = "{idom} immediately dominates {block}",
                              .reason =
                                  "Every path from the entry to {block} comes in from {idom}.",
                              .line = 7,
                              .questions = {whichIdom}};

inline const StepKind setMeeting{
    .name = "set-idom",
    .parameters = {{"block", Added}, {"idom", Current}, {"predecessors"}},
    .title = "{block} goes under {idom}",
    .reason = "{block} is entered from {predecessors}, and {idom} is the lowest block on all "
              "their paths up the tree.",
    .line = 7,
    .questions = {whichIdom}};

inline const StepKind setForNow{
    .name = "set-idom",
    .parameters = {{"block", Added}, {"idom", Current}, {"ready"}, {"waiting"}},
    .title = "{block} goes under {idom} for now",
    .reason = "This round has not yet put {waiting} in the tree, so only the way in from {ready} "
              "counts. The next round checks the rest.",
    .line = 7,
    .questions = {whichIdom}};

inline const StepKind raise{
    .name = "set-idom",
    .parameters = {{"block", Added}, {"idom", Current}, {"before"}, {"predecessors"}},
    .title = "{block} moves from under {before} to under {idom}",
    .reason = "In the tree as it stands now, the paths up from its predecessors {predecessors} "
              "meet no lower than {idom}.",
    .line = 7,
    .questions = {whichIdom}};

inline const StepKind keepOnly{
    .name = "keep-idom",
    .parameters = {{"block", Current}, {"idom"}},
    .title = "{block} stays under {idom}",
    .reason = "Every path from the entry to {block} comes in from {idom}, so this cannot change.",
    .line = 7};

inline const StepKind keepMeeting{
    .name = "keep-idom",
    .parameters = {{"block", Current}, {"idom"}, {"predecessors"}},
    .title = "{block} stays under {idom}",
    .reason = "The paths up the tree from its predecessors {predecessors} meet at {idom}, where "
              "it already hangs.",
    .line = 7};

inline const StepKind endRound{
    .name = "end-round",
    .parameters = {{"round"}, {"changes"}},
    .title = "Round {round} set {changes}",
    .reason = "A change in the tree can move the place where two paths meet, so another round "
              "is needed.",
    .line = 8};

inline const StepKind lastRound{
    .name = "end-round",
    .parameters = {{"round"}},
    .title = "Round {round} changed nothing",
    .reason = "Another round would see the same tree and decide the same, so the tree is final.",
    .line = 8};

inline const ChapterKind frontiers{.title = "Find dominance frontiers",
                                   .pseudocode = {"for each block J with several ways in",
                                                  "  for each predecessor P of J", "    R ← P",
                                                  "    while R ≠ idom(J) and J is not in DF(R)",
                                                  "      add J to DF(R)", "      R ← idom(R)"},
                                   .graph = "domtree"};

inline const QuestionKind whichInFrontier{
    .prompt = "Which block, not yet listed there, is in the dominance frontier of {runner}?",
    .printed = "Which blocks are in the dominance frontier of {runner}?",
    .form = trace::AnswerForm::Blocks,
    .answer = {"{join}"}};

inline const StepKind frontierOfPredecessor{
    .name = "add-frontier",
    .parameters = {{"runner", Current}, {"join", Added}, {"edge", Current}, {"predecessor"}},
    .title = "{join} is in the frontier of {runner}",
    .reason = "{runner} leads straight to {join} but does not dominate it: {join} can also be "
              "reached without passing {runner}.",
    .line = 5,
    .questions = {whichInFrontier}};

inline const StepKind frontierOfDominator{
    .name = "add-frontier",
    .parameters = {{"runner", Current}, {"join", Added}, {"edge", Current}, {"predecessor"}},
    .title = "{join} is in the frontier of {runner}",
    .reason = "{runner} dominates {predecessor}, which leads to {join}, but it does not dominate "
              "{join} itself.",
    .line = 5,
    .questions = {whichInFrontier}};

inline const StepKind ownFrontier{
    .name = "add-frontier",
    .parameters = {{"runner"}, {"join", Added}, {"edge", Current}, {"predecessor"}},
    .title = "{join} is in its own frontier",
    .reason = "{join} dominates the start of the edge {edge}, which leads back to it, and no "
              "block strictly dominates itself.",
    .line = 5,
    .questions = {whichInFrontier}};

inline const StepKind noWalk{
    .name = "stop-walk",
    .parameters = {{"edge", Current}, {"idom", Current}, {"join"}},
    .title = "The edge {edge} adds to no frontier",
    .reason = "{idom} is the immediate dominator of {join}, so its dominance does not end there.",
    .line = 4};

inline const StepKind walkedBefore{
    .name = "stop-walk",
    .parameters = {{"runner", Current}, {"join"}, {"edge", Current}},
    .title = "The walk for {edge} stops at {runner}",
    .reason = "The walk for an earlier edge passed this way, and put {join} in the frontier of "
              "{runner} and of every block left to visit.",
    .line = 4};

inline const StepKind result{
    .name = "result",
    .parameters = {{"blocks"}},
    .title = "The dominator tree is complete",
    .reason = "It holds {blocks}. Each dominates itself and all that hangs below it."};

} // namespace passlab::dominators::steps
