// The wording and pseudocode of the chapters that turn the chosen cells into SSA values.
#pragma once

#include "engine/passes/local_refs/obstacles.h"

namespace passlab::local_refs::steps {

using trace::ChapterKind;
using trace::QuestionKind;
using trace::StepKind;
using enum trace::Role;

inline const ChapterKind rewriting{
    .title = "Rewrite to copies",
    .pseudocode = {"move each local global into an alloca", "for each local heap cell",
                   "  drop its frees; it is never null", "  its allocation cannot throw",
                   "drop the blocks that this cuts off", "for each local cell v",
                   "  creating it defines v, a store assigns v,", "  and a load uses v"}};

inline const StepKind moveGlobal{
    .name = "move-global",
    .parameters = {{"cell", Added}, {"store", Added}, {"global", Removed}, {"function"}, {"value"}},
    .title = "Move {global} into {function}",
    .reason = "Only {function} uses {global}, and it runs at most once, so a cell of its own that "
              "starts as {value} does the same job.",
    .line = 1};

inline const StepKind dropFree{
    .name = "rewrite",
    .parameters = {{"block", Current}, {"free", Removed}, {"cell"}},
    .title = "{cell} needs no freeing",
    .reason = "{cell} will be a variable and take no heap memory, so {free} goes.",
    .line = 3};

inline const StepKind foldNullTest{
    .name = "rewrite",
    .parameters = {{"block", Current}, {"test", Removed}, {"cell"}, {"answer"}},
    .title = "{cell} is never null",
    .reason = "Making a variable cannot fail, so the test {test} is always {answer}.",
    .line = 3};

inline const StepKind cannotThrow{
    .name = "rewrite",
    .parameters = {{"block", Current}, {"cell"}, {"handler"}},
    .title = "Making {cell} cannot throw",
    .reason = "Making a variable cannot fail, so the edge from {block} to {handler} goes.",
    .line = 4};

inline const StepKind dropHandlers{
    .name = "drop-block",
    .parameters = {{"blocks", Removed}},
    .title = "Drop {blocks}",
    .reason = "Only the exception edges that have just gone led to {blocks}.",
    .line = 5};

inline StepKind rewritten(std::uint32_t line, std::string reason) {
  return {.name = "rewrite",
          .parameters = {{"stores", Added}, {"loads", Current}, {"variable"}, {"initial"}},
          .title = "{variable} becomes a variable",
          .reason = std::move(reason),
          .line = line};
}

inline const StepKind rewrite =
    rewritten(7, "The cell has {stores} and {loads}, and nothing else reads or writes it. So each "
                 "store can be an assignment to "
                 "{variable}, and each load a use of it.");
inline const StepKind rewriteRestarting =
    rewritten(7, "With {stores} and {loads} as copies, {variable} needs no memory. Each time that "
                 "the cell is made afresh, the variable restarts as {initial}.");
inline const StepKind rewriteUnused =
    rewritten(7, "Nothing stores to {variable} or loads from it, so its creation is all there is "
                 "to rewrite.");

inline const ChapterKind liveness{
    .title = "Liveness",
    .pseudocode = {"for each block B", "  in(B) ← what B reads before assigning it",
                   "W ← the blocks where in(B) is not empty", "while W is not empty",
                   "  take B from W", "  for each predecessor P of B",
                   "    leave out of in(B) what P assigns",
                   "    add the rest to in(P); if new, add P to W"},
    .graph = "domtree"};

inline const StepKind readFirst{
    .name = "live-in",
    .parameters = {{"block", Added}, {"variables"}},
    .title = "{block} needs {variables}",
    .reason = "{block} reads {variables} with no assignment earlier in the block, so what it reads "
              "must be live on the way in.",
    .line = 2};

inline const StepKind liveThrough{
    .name = "live-through",
    .parameters = {{"predecessor", Added}, {"block", Current}, {"edge", Current}, {"variables"}},
    .title = "{predecessor} passes on {variables}",
    .reason = "{block} needs {variables}, which its predecessor {predecessor} does not assign, so "
              "the need reaches back to the start of {predecessor}.",
    .line = 8};

inline const StepKind liveUntil{
    .name = "live-stop",
    .parameters = {{"predecessor", Added}, {"block", Current}, {"edge", Current}, {"variables"}},
    .title = "{predecessor} supplies {variables}",
    .reason = "{block} needs {variables}, which its predecessor {predecessor} defines, so this "
              "need goes no further back.",
    .line = 7};

inline const StepKind livenessDone{
    .name = "live-done",
    .title = "The live sets are complete",
    .reason = "The worklist is empty. A variable is live into a block exactly if some path from "
              "there reads it before assigning it.",
    .line = 4};

inline const StepKind nothingLive{
    .name = "live-done",
    .title = "No variable is live into any block",
    .reason = "Every read follows a definition in its own block, so no value has to cross an edge.",
    .line = 3};

inline ChapterKind placing(std::string condition) {
  return {.title = "Place φ-functions",
          .pseudocode = {"W ← the blocks that define v", "while W is not empty", "  take X from W",
                         "  for each Y in the frontier of X", std::move(condition),
                         "      give Y a φ for v; add Y to W"},
          .graph = "domtree"};
}

inline const ChapterKind placingPruned = placing("    if Y has no φ and v is live in Y");
inline const ChapterKind placingMinimal = placing("    if Y has no φ");

inline const QuestionKind whereIsPhi{
    .prompt = "Which block has no φ for {variable} so far, and will get one?",
    .printed = whereArePhis("{variable}").printed,
    .form = trace::AnswerForm::Blocks,
    .answer = {"{join}"}};

inline const StepKind startPlacing{
    .name = "start-phis",
    .parameters = {{"blocks", Current}, {"variable"}, {"remark"}},
    .title = "{variable}: start from its definitions",
    .reason =
        "{variable} is defined in {blocks}{remark}. A definition can meet another only where its "
        "block's dominance ends.",
    .line = 1,
    .questions = {whereArePhis("{variable}")}};

inline const StepKind noFrontier{
    .name = "start-phis",
    .parameters = {{"blocks", Current}, {"variable"}},
    .title = "{variable}: no φ needed",
    .reason = "{variable} is defined only in {blocks}, with nothing in the dominance frontier, so "
              "no two definitions ever meet.",
    .line = 4,
    .questions = {whereArePhis("{variable}")}};

inline StepKind placed(std::string why) {
  return {.name = "place-phi",
          .parameters = {{"join", Added},
                         {"definer", Current},
                         {"phi", Added},
                         {"variable"},
                         {"how"},
                         {"other"},
                         {"reader"}},
          .title = "{variable}: φ in {join}",
          .reason = "{definer} defines {variable}{how}, and {join} is in its dominance frontier" +
                    std::move(why),
          .line = 6,
          .questions = {whereIsPhi}};
}

inline const StepKind placePhi =
    placed(": the definition in {other} can reach it too, and {reader} goes on to read the value.");
inline const StepKind placeMinimalPhi =
    placed(". Minimal SSA does not ask whether the value is needed there.");

inline const StepKind phiNotNeeded{
    .name = "skip-phi",
    .parameters = {{"join", Blamed}, {"definer", Current}, {"variable"}},
    .title = "{variable}: no φ in {join}",
    .reason = "{join} is in the frontier of {definer}, but {variable} is not live there: no path "
              "from {join} reads it before assigning it.",
    .line = 5,
    .questions = {whereArePhis("{variable}")}};

inline const StepKind phiThereAlready{
    .name = "skip-phi",
    .parameters = {{"join", Current}, {"definer", Current}, {"phi", Current}, {"variable"}},
    .title = "{variable}: {join} has its φ",
    .reason = "{join} is in the frontier of {definer}, but one φ for {variable} serves all the "
              "ways in.",
    .line = 5};

inline const ChapterKind renaming{
    .title = "Rename",
    .pseudocode = {"give each variable a stack", "for each block B, down the dominator tree",
                   "  pop what blocks not dominating B pushed", "  name and push each φ of B",
                   "  for each copy in B, in order", "    a use of v reads the top of v's stack",
                   "    a definition of v pushes its value", "  give the tops to the φs after B",
                   "remove the cells"},
    .graph = "domtree"};

inline const StepKind startRenaming{
    .name = "start-rename",
    .parameters = {{"entry", Current}},
    .title = "Every stack starts with undef",
    .reason = "The top of a variable's stack will always be its nearest dominating definition. At "
              "the start of {entry} no variable has a value yet.",
    .line = 1};

inline const StepKind popDefinitions{
    .name = "pop",
    .parameters = {{"next", Current}, {"blocks"}},
    .title = "Back up the tree, to {next}",
    .reason = "{next} can be reached without passing {blocks}, so what was defined there comes off "
              "the stacks.",
    .line = 3};

inline const StepKind namePhi{
    .name = "define",
    .parameters = {{"block", Current}, {"phi", Added}, {"variable"}},
    .title = "{variable} is now {phi}",
    .reason =
        "The φ in {block} is a new definition of {variable}, so it gets a name of its own and "
        "goes on the stack.",
    .line = 4};

inline const QuestionKind whichDefinition{
    .prompt = "Which block has the definition of {variable} that its next use, in {block}, reads?",
    .printed = "Which block has the definition of {variable} that its last use in {block} reads? "
               "A φ is a definition too.",
    .form = trace::AnswerForm::Block,
    .answer = {"{definer}"},
    .isRevisable = false};

/// Only the first round asks, since a later one has other blocks than a worksheet shows.
struct Renamed {
  StepKind inFirstRound;
  StepKind later;
};

inline Renamed renamed(const std::string& value, std::string reason) {
  const StepKind later{
      .name = "rename",
      .parameters = {{"user", Added}, {"block", Current}, {"variable"}, {"value"}, {"definer"}},
      .title = "This use of {variable} reads " + value,
      .reason = std::move(reason),
      .line = 6};
  StepKind first = later;
  first.questions = {whichDefinition};
  return {first, later};
}

inline const Renamed renameUse =
    renamed("{value}", "The top of the stack is {value}, from {definer}, which has the nearest "
                       "definition of {variable} that dominates this use in {block}.");
inline const Renamed renameToArgument =
    renamed("the argument {value}",
            "The top of the stack is the argument {value}. The nearest definition of {variable} "
            "that dominates this use in {block} is in {definer}, and copied it.");
inline const Renamed renameUndefined =
    renamed("{value}", "The top of the stack is {value}, so {block} reads {variable} here while it "
                       "has no defined value.");

inline StepKind pushed(std::string reason, const std::string& value = "{value}") {
  return {.name = "define",
          .parameters = {{"block", Current}, {"value", Added}, {"variable"}},
          .title = "{variable} is now " + value,
          .reason = std::move(reason),
          .line = 7};
}

inline const StepKind pushValue =
    pushed("{block} assigns {value} to {variable}. The uses that this reaches can read {value} "
           "itself, so it goes on the stack and the copy goes away.");
inline const StepKind pushComputed =
    pushed("{block} computes a new value for {variable}, which the IR calls {value}. The uses that "
           "this reaches can read {value} itself, so it goes on the stack.");
inline const StepKind pushArgument =
    pushed("{block} copies what the caller passed into {variable}. The uses that this reaches can "
           "read the argument itself, so it goes on the stack and the copy goes away.",
           "the argument {value}");
inline const StepKind pushFresh =
    pushed("{block} creates the cell {variable} here, and each new cell starts as {value}.");
inline const StepKind pushLifetime = pushed(
    "A lifetime marker in {block} says that whatever {variable} held before no longer counts.");

inline const StepKind fillPhis{
    .name = "fill-phi",
    .parameters = {{"phis", Added}, {"block", Current}, {"edge", Current}, {"join"}, {"inputs"}},
    .title = "φ inputs for {edge}",
    .reason = "A φ in {join} takes, for this edge, the top of its stack at the end of {block}: "
              "{inputs}.",
    .line = 8};

inline const StepKind removeCells{
    .name = "remove-cells",
    .parameters = {{"cells", Removed}},
    .title = "Remove the cells",
    .reason = "Every use now names its one definition, so no memory is needed for {cells}.",
    .line = 9};

inline const ChapterKind shrinking{
    .title = "Shrink",
    .pseudocode = {"repeat while something changes", "  drop an unused pure instruction",
                   "  replace a φ that has one input by it", "  fold an operation on constants",
                   "  turn a constant branch into a jump", "  drop unreachable blocks",
                   "  drop φs that only feed each other", "merge blocks that always run together"},
    .graph = "domtree"};

inline const StepKind dropUnused{.name = "shrink",
                                 .parameters = {{"block", Current}, {"value", Removed}},
                                 .title = "Drop an unused instruction",
                                 .reason = "Nothing uses {value}, and it has no other effect.",
                                 .line = 2};

inline StepKind replaced(std::uint32_t line, std::string reason) {
  return {.name = "shrink",
          .parameters = {{"block", Current}, {"value", Removed}, {"line"}, {"replacement", Added}},
          .title = "{value} is just {replacement}",
          .reason = std::move(reason),
          .line = line};
}

inline const StepKind trivialPhi = replaced(
    3,
    "The only value that can enter the φ {value} is {replacement}, so it has no choice to make.");
inline const StepKind foldConstant =
    replaced(4, "All the operands of {line} are constants, so its result is known now.");
inline const StepKind foldSelect =
    replaced(4, "The condition of {line} is a constant, so it always makes the same choice.");

inline const StepKind foldBranch{
    .name = "shrink",
    .parameters = {{"block", Current}, {"target", Added}, {"condition"}},
    .title = "{block} always goes to {target}",
    .reason = "{block} branches on the constant {condition}, so its other edges are never taken.",
    .line = 5};

inline const StepKind dropCutOff{.name = "drop-block",
                                 .parameters = {{"blocks", Removed}},
                                 .title = "Drop {blocks}",
                                 .reason = "No path from the entry reaches {blocks} any more.",
                                 .line = 6};

inline const StepKind dropPhiCycle{
    .name = "shrink",
    .parameters = {{"phis", Removed}},
    .title = "Drop φs that nothing needs",
    .reason = "Only φs use {phis}, and none of those leads to any other use.",
    .line = 7};

inline const StepKind mergeBlocks{
    .name = "merge-blocks",
    .parameters = {{"block", Added}, {"next", Removed}},
    .title = "Merge {next} into {block}",
    .reason = "{block} always goes on to {next}, and nothing else does, so they can be one block.",
    .line = 8};

inline const StepKind mergeChain{.name = "merge-blocks",
                                 .parameters = {{"block", Added}, {"count"}},
                                 .title = "Merge the rest of the chain into {block}",
                                 .reason =
                                     "The same holds for the next {count}, one after the other.",
                                 .line = 8};

} // namespace passlab::local_refs::steps
