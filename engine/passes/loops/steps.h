// The wording and pseudocode of the loops pass.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::loops::steps {

using trace::ChapterKind;
using trace::QuestionKind;
using trace::StepKind;
using enum trace::Role;

inline QuestionKind isHeader(std::string answer) {
  return {.prompt = "Is {block} the header of a natural loop?",
          .answer = {std::move(answer)},
          .choices = {"Yes", "No"}};
}

inline QuestionKind isBackEdge(std::string answer) {
  return {.prompt = "Is {edge} a back edge?",
          .printed = "Is {edge} a back edge?",
          .answer = {std::move(answer)},
          .choices = {"Yes", "No"}};
}

/// Each block's visit asks it too, so that the question does not tell which blocks are headers.
inline QuestionKind ownBlocks(const std::string& header, std::vector<std::string> blocks) {
  return {.printed = "If " + header +
                     " heads a natural loop, which blocks lie in it but in no "
                     "inner loop? Otherwise write “none”.",
          .form = trace::AnswerForm::Blocks,
          .answer = std::move(blocks)};
}

inline const QuestionKind whichJoins{
    .prompt = "Which other block, in no loop so far, belongs to the loop of {header}?",
    .form = trace::AnswerForm::Blocks,
    .answer = {"{block}"},
    .hiddenTables = {"Worklist"}};

inline const QuestionKind howManyLeft{.printed = "How many loops does the edge {edge} leave?",
                                      .form = trace::AnswerForm::Sum,
                                      .answer = {"{count}"},
                                      .blanks = {"number"}};

inline const ChapterKind finding{
    .title = "Find the loops",
    .pseudocode = {"for each H, up the dominator tree", "  for each edge P → H",
                   "    if H dominates P: add P to W", "  while W is not empty",
                   "    take B from W; N ← find(B)", "    if N is new to the loop",
                   "      add N, or nest the loop that N heads",
                   "      add the predecessors of N to W", "  collapse the loop into H"},
    .graph = "loop-tree"};

inline const StepKind visitPlain{
    .name = "visit",
    .parameters = {{"block", Current}},
    .title = "{block} heads no loop",
    .reason = "{block} dominates none of its predecessors, so no edge into it is a back edge.",
    .line = 1,
    .graph = "domtree",
    .questions = {isHeader("No"), ownBlocks("{block}", {})}};

inline const StepKind visitEntry{.name = "visit",
                                 .parameters = {{"block", Current}},
                                 .title = "{block} heads no loop",
                                 .reason = "{block} is the entry, and no edge leads into it.",
                                 .line = 1,
                                 .graph = "domtree"};

inline const StepKind visitCandidate{
    .name = "visit",
    .parameters = {{"block", Current}},
    .title = "Look at the edges into {block}",
    .reason = "Every other block that {block} dominates has been visited, so any loop that could "
              "lie inside one of its own is finished.",
    .line = 1,
    .graph = "domtree",
    .questions = {isHeader("Yes"), ownBlocks("{block}", {"{block}"})}};

inline const StepKind backEdge{
    .name = "test-edge",
    .parameters = {{"edge", Added}, {"header", Added}, {"source", Current}},
    .title = "{edge} is a back edge",
    .reason = "{header} dominates {source}, so this edge returns to a block that control has "
              "already passed. That makes {header} the header of a loop.",
    .line = 3,
    .graph = "domtree",
    .questions = {isBackEdge("Yes")}};

inline const StepKind selfEdge{
    .name = "test-edge",
    .parameters = {{"edge", Added}, {"header", Added}, {"source"}},
    .title = "{edge} is a back edge",
    .reason = "Every block dominates itself, so a jump to itself makes {header} the header of a "
              "loop.",
    .line = 3,
    .graph = "domtree",
    .questions = {isBackEdge("Yes")}};

inline const StepKind entryEdge{
    .name = "test-edge",
    .parameters = {{"edge", Current}, {"header", Current}, {"source"}},
    .title = "{edge} is no back edge",
    .reason = "{header} does not dominate {source}: control can take this edge without having "
              "been in {header} before.",
    .line = 3,
    .graph = "domtree",
    .questions = {isBackEdge("No")}};

inline const StepKind deadEdge{
    .name = "test-edge",
    .parameters = {{"edge", Blamed}, {"source", Blamed}},
    .title = "{edge} does not count",
    .reason = "No path from the entry reaches {source}, so this edge is never taken.",
    .line = 2,
    .graph = "domtree"};

inline const StepKind addBlock{
    .name = "add-block",
    .parameters = {{"block", Added}, {"header", Current}},
    .title = "{block} joins the loop of {header}",
    .reason = "From {block}, control can reach a back edge of {header} without passing {header} "
              "first.",
    .line = 7,
    .questions = {whichJoins, ownBlocks("{header}", {"{block}"})}};

inline const StepKind nest{
    .name = "nest",
    .parameters = {{"block"}, {"inner", Added}, {"header", Current}},
    .title = "The loop of {inner} nests in the loop of {header}",
    .reason = "{block} reaches a back edge of {header}, but it already belongs to the finished "
              "loop of {inner}. That loop joins whole, and the walk goes on from its ways in.",
    .line = 7};

inline const StepKind seenBefore{
    .name = "skip-block",
    .parameters = {{"block", Current}, {"header"}},
    .title = "{block} is in the loop already",
    .reason = "The walk back to {header} has taken it in by another way, so there is nothing to "
              "add.",
    .line = 6};

inline const StepKind collapse{
    .name = "collapse",
    .parameters = {{"header", Added}, {"members"}},
    .title = "The loop of {header} is complete",
    .reason = "The worklist is empty. From now on {header} also stands for {members}, so a loop "
              "around this one meets it as a single node.",
    .line = 9};

inline const StepKind collapseAlone{
    .name = "collapse",
    .parameters = {{"header", Added}},
    .title = "The loop of {header} is complete",
    .reason = "Only {header} itself jumps back to {header}, so the loop is this one block.",
    .line = 9};

inline const ChapterKind finishing{
    .title = "Depths and exits",
    .pseudocode = {"the root adopts what is in no loop", "for each loop, from the root down",
                   "  depth ← its parent's depth + 1", "for each edge S → T",
                   "  for each loop with S but not T", "    the edge is an exit of that loop"},
    .graph = "loop-tree"};

inline const StepKind adopt{
    .name = "adopt",
    .parameters = {{"blocks", Added}, {"loops"}},
    .title = "The root adopts what is left",
    .reason = "No loop took in {blocks}. The root stands for the whole function, with {loops} "
              "below it.",
    .line = 1};

inline const StepKind outermostDepth{.name = "set-depth",
                                     .parameters = {{"header", Added}},
                                     .title = "The loop of {header} has depth 1",
                                     .reason = "No other loop holds {header}.",
                                     .line = 3};

inline const StepKind innerDepth{
    .name = "set-depth",
    .parameters = {{"header", Added}, {"depth"}, {"outer", Current}},
    .title = "The loop of {header} has depth {depth}",
    .reason = "It lies directly inside the loop of {outer}, and so one level deeper.",
    .line = 3};

inline const StepKind exitOne{
    .name = "exit",
    .parameters = {{"edge", Added}, {"source", Current}, {"target"}, {"headers"}, {"count"}},
    .title = "{edge} is an exit",
    .reason = "The loop of {headers} holds {source} but not {target}.",
    .line = 6,
    .questions = {howManyLeft}};

inline const StepKind exitSeveral{
    .name = "exit",
    .parameters = {{"edge", Added}, {"source", Current}, {"target"}, {"headers"}, {"count"}},
    .title = "{edge} leaves {count} loops at once",
    .reason = "The loops of {headers} each hold {source} but not {target}.",
    .line = 6,
    .questions = {howManyLeft}};

inline const ChapterKind irreducible{
    .title = "Irreducible regions",
    .pseudocode = {"for each loop, and the root", "  collapse the loops inside it",
                   "  remove its back edges", "  each cycle that is left is irreducible"},
    .graph = "domtree"};

inline const StepKind irreducibleRegion{
    .name = "irreducible",
    .parameters = {{"blocks", Current}, {"first", Blamed}, {"second", Blamed}, {"jump", Blamed}},
    .title = "The cycle through {blocks} is no natural loop",
    .reason = "One way in is {first}. Another is {second}, from the jump {jump}. No block of the "
              "cycle dominates all the others, so it has no header.",
    .line = 4};

inline const StepKind result{
    .name = "result",
    .parameters = {{"loops"}, {"depth"}, {"regions"}},
    .title = "The loop tree is complete",
    .reason = "The function has {loops}, with a greatest depth of {depth}, and {regions}."};

inline const StepKind noCycle{
    .name = "result",
    .title = "The function has no loop",
    .reason = "No edge is a back edge, and no other cycle can be reached from the entry."};

inline const StepKind onlyIrreducible{
    .name = "result",
    .parameters = {{"regions"}},
    .title = "The function has no natural loop",
    .reason = "It has {regions} but no back edge, so loop optimisations find nothing to work on."};

} // namespace passlab::loops::steps
