// The wording and pseudocode of the induction variables pass.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::indvars::steps {

using trace::ChapterKind;
using trace::QuestionKind;
using trace::StepKind;
using enum trace::Role;

inline const ChapterKind preparing{.title = "Prepare the loops",
                                   .pseudocode = {"for each natural loop, inner ones first",
                                                  "  if its edges cannot be moved: skip it",
                                                  "  if it has no preheader: add one",
                                                  "  if it has several back edges: join them"},
                                   .graph = "loop-tree"};

inline const StepKind skipIrreducible{
    .name = "skip",
    .parameters = {{"block"}, {"entries", Blamed}},
    .title = "Skip the cycle through {block}",
    .reason = "It is irreducible: control can enter it at {entries}. With no header, there is no "
              "one place where an iteration begins and could be counted.",
    .line = 1};

inline const StepKind skipHandler{
    .name = "skip",
    .parameters = {{"header", Current}, {"pad", Blamed}},
    .title = "Skip the loop of {header}",
    .reason = "{pad} makes {header} an exception handler, which no ordinary jump may enter. So it "
              "cannot have a preheader.",
    .line = 2};

inline const StepKind skipIndirect{
    .name = "skip",
    .parameters = {{"header", Current}, {"jump", Blamed}, {"wanted"}},
    .title = "Skip the loop of {header}",
    .reason = "{jump} goes to {header} by a computed address, so its edge cannot be moved to give "
              "the loop {wanted}.",
    .line = 2};

inline const StepKind ready{
    .name = "prepare",
    .parameters = {{"header", Current}, {"entry", Current}, {"back", Current}},
    .title = "The loop of {header} is ready",
    .reason = "{entry} is its only way in and {back} its only back edge, so a phi here has one "
              "start and one update.",
    .line = 1};

inline const StepKind joinEntries{
    .name = "prepare",
    .parameters = {{"preheader", Added}, {"header", Current}, {"edges"}},
    .title = "Add a preheader for {header}",
    .reason = "{edges} edges entered the loop. They now meet in {preheader}, so that each phi has "
              "one start.",
    .line = 3};

inline const StepKind splitEntry{
    .name = "prepare",
    .parameters = {{"preheader", Added}, {"header", Current}, {"source"}},
    .title = "Add a preheader for {header}",
    .reason = "{source} does not end in a plain jump to the loop. Code in {preheader} runs just "
              "when the loop is about to start.",
    .line = 3};

inline const StepKind joinLatches{
    .name = "prepare",
    .parameters = {{"latch", Added}, {"header", Current}, {"edges"}},
    .title = "Join the back edges of {header}",
    .reason = "The {edges} back edges now meet in {latch}, so that each phi has one update.",
    .line = 4};

inline const ChapterKind rewriting{
    .title = "Classify and rewrite",
    .pseudocode = {"for each loop, inner ones first", "  for each phi X of its header",
                   "    trace X's update back to X", "    X is linear if all paths add one step",
                   "  if no phi is linear: go to the next loop",
                   "  K ← a wide enough counter 0, 1, 2, …", "  compute the steps in the preheader",
                   "  for each other linear X", "    compute start + K × step",
                   "    use that for X, and erase the phi"},
    .graph = "loop-tree"};

inline const StepKind visit{
    .name = "visit",
    .parameters = {{"header", Current}, {"phis"}},
    .title = "Look at the loop of {header}",
    .reason = "An SSA value passes from one iteration to the next only through a phi in the "
              "header, and {header} has {phis}.",
    .line = 1};

inline const StepKind visitOuter{
    .name = "visit",
    .parameters = {{"header", Current}, {"phis"}},
    .title = "Look at the loop of {header}",
    .reason = "The loops inside it are done, so it is its turn. {header} has {phis}.",
    .line = 1};

inline const StepKind visitAgain{
    .name = "visit",
    .parameters = {{"header", Current}, {"phi", Current}},
    .title = "Look at the loop of {header} again",
    .reason =
        "{phi} was unknown, but the pass has since replaced a phi that its update depends on.",
    .line = 1};

/// An instruction on the way from a phi's update back to the phi.
inline StepKind tracing(std::string reason, std::string title = "{value} is {total}") {
  return {.name = "trace",
          .parameters = {{"value", Current}, {"phi"}, {"total"}, {"source"}, {"amount"}},
          .title = std::move(title),
          .reason = std::move(reason),
          .line = 3};
}

inline const StepKind traceSum =
    tracing("It differs from {source} by {amount}, an amount that the loop does not change.");
inline const StepKind traceAddress =
    tracing("It points {amount} from {source}, a distance that the loop does not change.");
inline const StepKind traceMerge = tracing("Whichever of its inputs it takes, that is {total}.");
inline const StepKind traceCast =
    tracing("It keeps the low bits of {source}, as many as {phi} has.");
inline const StepKind traceWide = tracing("It is wider than {phi}. Only as many bits as {phi} has "
                                          "can reach the next iteration, so only those are traced.",
                                          "The low bits of {value} are {total}");

inline const std::string noFixedStep = "No fixed step";

inline QuestionKind whichStep(std::vector<std::string> answer) {
  const std::string wording = "What start and step does the pass find for {phi}, if it finds a "
                              "fixed step? A pointer steps in bytes.";
  return {.prompt = wording,
          .printed = wording,
          .form = trace::AnswerForm::Sum,
          .answer = std::move(answer),
          .choices = {noFixedStep},
          .blanks = {"start", "step"},
          .leadUp = {"trace"}};
}

inline StepKind classifiedAs(const std::string& verdict, std::string reason) {
  return {.name = "classify",
          .parameters = {{"phi", Added}, {"start"}, {"step"}},
          .title = "{phi} is " + verdict,
          .reason = std::move(reason),
          .line = 4,
          .questions = {whichStep({"{start}", "{step}"})}};
}

inline const StepKind canonical =
    classifiedAs("canonical", "It starts at 0 and grows by 1 on every path around the loop, so it "
                              "counts the iterations.");
inline const StepKind simpleLinear =
    classifiedAs("simple linear", "It starts at {start} and changes by {step} on every path around "
                                  "the loop. Both are constants.");
inline const StepKind linear =
    classifiedAs("linear", "It starts at {start} and changes by {step} on every path around the "
                           "loop. Both are fixed once the loop begins.");
inline const StepKind unchanging =
    classifiedAs("linear, with step 0",
                 "It starts at {start}, and every path around the loop brings that back.");

/// The pass finds no step for the phi, which does not prove that it has none.
inline StepKind unknownBecause(std::string reason) {
  return {.name = "classify",
          .parameters = {{"phi", Current}, {"blamed", Blamed}, {"first"}, {"second"}},
          .title = "{phi} is of unknown class",
          .reason = std::move(reason),
          .line = 4,
          .questions = {whichStep({noFixedStep})}};
}

inline const StepKind armsDiffer = unknownBecause(
    "{blamed} gives {first} on one path and {second} on another. A linear phi needs the same step "
    "on every path.");
inline const StepKind reset = unknownBecause(
    "Its update can come from {first}, through {blamed}, and that does not build on {phi}.");
inline const StepKind negated = unknownBecause(
    "Its update passes through {blamed}, which turns the sign of {first} round instead of adding "
    "to it.");
inline const StepKind notAnAddition =
    unknownBecause("Its update passes through {blamed}, which is not an addition, a subtraction or "
                   "an address offset.");
inline const StepKind tooNarrow = unknownBecause(
    "Its update passes through {blamed}, and {first} has too few bits to hold {phi}.");
inline const StepKind scalable = unknownBecause(
    "{blamed} steps over a scalable vector, whose size in bytes depends on the machine.");
inline const StepKind otherPhi = unknownBecause(
    "Its update can come from {blamed}, another phi of this header, instead of from {phi} itself.");
inline const StepKind innerLoop = unknownBecause(
    "Its update passes through {blamed}, which may change on every trip around the inner loop of "
    "{first}.");
inline const StepKind innerCycle = unknownBecause(
    "Its update passes through {blamed}, on an irreducible cycle that may go round any number of "
    "times.");
inline const StepKind amountFromPhi = unknownBecause(
    "The amount in {first} is not invariant. It comes from {blamed}, which may differ from one "
    "iteration to the next.");
inline const StepKind amountFromMemory = unknownBecause(
    "The amount in {first} is not invariant. It comes from {blamed}, and memory may change between "
    "iterations.");
inline const StepKind amountStaysInLoop = unknownBecause(
    "The amount in {first} comes from {blamed}, which cannot be computed once before the loop: it "
    "may trap, have an effect or give another result each time.");

inline const StepKind floatingPoint{
    .name = "classify",
    .parameters = {{"phi", Blamed}, {"type"}},
    .title = "{phi} is of unknown class",
    .reason = "It has the type {type}. Floating-point sums round, so adding a step many times need "
              "not give what one multiplication gives.",
    .line = 2,
    .questions = {whichStep({noFixedStep})}};

inline const StepKind otherType{
    .name = "classify",
    .parameters = {{"phi", Blamed}, {"type"}},
    .title = "{phi} is of unknown class",
    .reason = "It has the type {type}, and only single integers and pointers are traced.",
    .line = 2};

inline const StepKind stopNoPhis{.name = "skip",
                                 .parameters = {{"header", Blamed}},
                                 .title = "The loop of {header} gets no counter",
                                 .reason = "{header} has no phi that a counter could replace.",
                                 .line = 5};

inline const StepKind stopAllUnknown{
    .name = "skip",
    .parameters = {{"header", Blamed}},
    .title = "The loop of {header} gets no counter",
    .reason = "No phi of {header} is known to change by a fixed amount, so a counter could replace "
              "none of them.",
    .line = 5};

inline const StepKind stopInMemory{
    .name = "skip",
    .parameters = {{"header", Current}, {"store", Blamed}, {"cell"}},
    .title = "The loop of {header} gets no counter",
    .reason = "It has no linear phi. {store} updates {cell} in memory, where this pass does not "
              "look: promotion to SSA values, by local refs, must come first.",
    .line = 5};

inline const StepKind reuseCounter{
    .name = "choose-counter",
    .parameters = {{"counter", Added}},
    .title = "{counter} is the counter",
    .reason = "It already counts 0, 1, 2, … and no linear phi of this loop is wider.",
    .line = 6};

inline const StepKind moveCounter{
    .name = "choose-counter",
    .parameters = {{"counter", Added}},
    .title = "{counter} is the counter",
    .reason = "It already counts 0, 1, 2, … and no linear phi of this loop is wider. It moves to "
              "the front, where a counter belongs.",
    .line = 6};

inline const StepKind newCounter{
    .name = "choose-counter",
    .parameters = {{"counter", Added}, {"widest"}, {"bits"}},
    .title = "Insert {counter}",
    .reason = "No phi here is canonical, so a new one counts 0, 1, 2, … It has {bits}, as many as "
              "{widest} needs.",
    .line = 6};

inline const StepKind widerCounter{
    .name = "choose-counter",
    .parameters = {{"counter", Added}, {"widest"}, {"width"}, {"narrow", Blamed}, {"bits"}},
    .title = "Insert {counter}",
    .reason = "{narrow} counts 0, 1, 2, … but with {bits} it could wrap too early for {widest}, "
              "which needs {width}.",
    .line = 6};

inline const StepKind dropFlags{
    .name = "drop-flags",
    .parameters = {{"update", Current}, {"counter"}, {"flags"}},
    .title = "{update} may now wrap",
    .reason = "It loses {flags}. Other values are about to depend on {counter}, and its overflow "
              "must not turn them to poison.",
    .line = 6};

inline const StepKind newIncrement{
    .name = "new-increment",
    .parameters = {{"increment", Added}, {"counter", Current}, {"update"}},
    .title = "{counter} gets a plain increment",
    .reason = "Other values are about to depend on {counter}. Its update came from {update}; a "
              "plain addition of 1 is sure never to give poison.",
    .line = 6};

inline const StepKind computeStep{
    .name = "compute-step",
    .parameters = {{"value", Added}, {"phi", Current}, {"step"}, {"preheader"}},
    .title = "Compute the step of {phi}",
    .reason = "The header needs {step} as one value before the body has run. It is invariant, so "
              "{preheader} computes it once, as {value}.",
    .line = 7};

inline const StepKind freeze{
    .name = "freeze",
    .parameters = {{"frozen", Added}, {"phi", Current}, {"step"}},
    .title = "Freeze the step of {phi}",
    .reason = "{step} is not known to be well defined, and 0 × poison is poison. The first value "
              "of {phi} must not depend on it.",
    .line = 7};

inline StepKind rewritten(std::string title, std::string reason) {
  return {.name = "rewrite",
          .parameters = {{"phi", Current}, {"value", Added}, {"counter"}, {"start"}, {"step"}},
          .title = std::move(title),
          .reason = std::move(reason),
          .line = 9};
}

inline const StepKind rewriteAsStart =
    rewritten("{phi} is just {start}", "Its step is 0, so there is nothing to compute.");
inline const StepKind rewriteAsCounter =
    rewritten("{phi} is just {counter}", "Both count 0, 1, 2, … at the same width.");
inline const StepKind rewriteInteger =
    rewritten("Express {phi} through {counter}",
              "On every iteration {phi} equals {start} + {counter} × {step}, in arithmetic that "
              "is allowed to wrap.");
inline const StepKind rewriteNarrow =
    rewritten("Express {phi} through {counter}",
              "On every iteration {phi} equals {start} + {counter} × {step}, once {counter} is cut "
              "down to the width of {phi}.");
inline const StepKind rewritePointer =
    rewritten("Express {phi} through {counter}",
              "On every iteration {phi} lies {counter} × {step} bytes from {start}. It is computed "
              "as a pointer, so it still belongs to the same object.");

inline StepKind erased(std::string reason) {
  return {.name = "erase",
          .parameters = {{"value", Added}, {"phi", Removed}, {"increments", Removed}},
          .title = "Erase the phi {phi}",
          .reason = std::move(reason),
          .line = 10};
}

inline const StepKind erase =
    erased("The new instruction stands for {value} from now on, so nothing uses the phi any more.");
inline const StepKind eraseWithIncrements = erased(
    "The new instruction stands for {value} from now on. The phi goes, and so does what served "
    "only to update it: {increments}.");
inline const StepKind eraseEqual =
    erased("Its uses now read {value}, so nothing needs it any more.");
inline const StepKind eraseEqualWithIncrements =
    erased("Its uses now read {value}. The phi goes, and so does what served only to update it: "
           "{increments}.");

inline const StepKind result{
    .name = "result",
    .parameters = {{"loops"}, {"inserted"}, {"removed"}},
    .title = "One counter drives each linear variable",
    .reason =
        "In {loops}, the pass inserted {inserted} and removed {removed}. This is a normal form, "
        "not a speed-up: LLVM's own indvars now leaves such variables their start and step."};

inline const StepKind nothingToReplace{
    .name = "result",
    .parameters = {{"loops"}},
    .title = "There was no phi to replace",
    .reason =
        "The pass found a counter in {loops}, and no other linear phi to express through it."};

inline const StepKind nothingLinear{.name = "result",
                                    .title = "No loop gets a counter",
                                    .reason = "The pass found no linear phi in any loop's header."};

inline const StepKind noLoops{
    .name = "result",
    .title = "The function has no natural loop",
    .reason = "An induction variable is a phi in a loop's header, so there is none to look for."};

} // namespace passlab::indvars::steps
