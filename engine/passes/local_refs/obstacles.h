// Every reason why a cell stays in memory, and its wording.
#pragma once

#include "engine/trace/kinds.h"

#include <string_view>

namespace passlab::local_refs {

struct Obstacle {
  /// A few words, for a table.
  std::string_view gist;
  /// Its parameters are the instruction to blame, the cell, and one other value if it needs one.
  trace::StepKind step;
};

/// What the steps that refuse a cell answer, and those that accept one.
inline trace::QuestionKind isPromoted(std::string answer) {
  return {.prompt = "Can the cell {cell} be promoted to a variable?",
          .printed = "Is the cell {cell} promoted by the end of the pass?",
          .answer = {std::move(answer)},
          .choices = {"Yes", "No"}};
}

/// A refusal asks it too, and so does a variable's first step. Otherwise the question would tell
/// that the cell is promoted, and that the answer is not "none".
inline trace::QuestionKind whereArePhis(const std::string& cell) {
  return {.printed = "Which blocks get a φ for " + cell +
                     ", before any shrinking? Write “none” if none does.",
          .form = trace::AnswerForm::Blocks};
}

namespace obstacles {

/// The test that a cell fails. Each has its line in the pseudocode of "Find the cells".
struct Test {
  const char* stepName;
  std::uint32_t line;
};
inline constexpr Test shape{"refuse-cell", 2};
inline constexpr Test users{"raise-users", 4};
inline constexpr Test runs{"refuse-global", 5};
inline constexpr Test escape{"classify-use", 6};
inline constexpr Test secondReturn{"second-return", 7};

inline Obstacle failing(Test test, std::string_view gist, std::string reason) {
  return {gist,
          {.name = test.stepName,
           .parameters = {{"use", trace::Role::Blamed}, {"cell", trace::Role::Current}, {"other"}},
           .title = "{cell} stays: " + std::string(gist),
           .reason = std::move(reason),
           .line = test.line,
           .questions = {isPromoted("No"), whereArePhis("{cell}")}}};
}

inline const Obstacle array =
    failing(shape, "an array",
            "{cell} is allocated with an element count of {other}, and only an alloca of exactly "
            "one element counts as a cell.");
inline const Obstacle callingConvention =
    failing(shape, "part of a call",
            "{cell} is marked inalloca or swifterror, so the calling convention decides where it "
            "lives.");
inline const Obstacle ownAllocator =
    failing(shape, "not the built-in allocator",
            "{cell} comes from {other}, which is defined in this program or is not called as a "
            "built-in, so the call may do more than allocate.");
inline const Obstacle unknownSize =
    failing(shape, "size unknown",
            "The size of {cell} is not a constant here, so it may be too small for a value, or too "
            "large to allocate.");
inline const Obstacle large =
    failing(shape, "too large",
            "{cell} has more than 256 bytes. So large a request might fail, and the program could "
            "notice that.");
inline const Obstacle visible =
    failing(shape, "visible outside",
            "{cell} is not private to this file, so code that we cannot see may use it too.");
inline const Obstacle threadLocal =
    failing(shape, "thread-local", "{cell} is not one cell: each thread has its own.");
inline const Obstacle placed =
    failing(shape, "in a named section",
            "{cell} lies in a named section, where other code can find it without its name.");
inline const Obstacle inComdat = failing(
    shape, "in a comdat",
    "{cell} belongs to a comdat, a group of symbols that the linker keeps or drops as a whole.");
inline const Obstacle namedInMetadata =
    failing(shape, "named by metadata",
            "Metadata names {cell}, and would refer to nothing once the global is gone.");
inline const Obstacle namedInAssembly = failing(
    shape, "named by assembly",
    "Assembly code names {cell}, so it can read or write the cell without a load or a store.");
inline const Obstacle setOutside =
    failing(shape, "initialised outside",
            "{cell} may be given another value before the program starts, so its first value is "
            "unknown.");

inline const Obstacle named =
    failing(users, "held by a global",
            "The definition of {other} names {cell}, so no single function owns it while that "
            "definition remains.");
inline const Obstacle shared =
    failing(users, "several users", "{other} also uses {cell}, so no single function owns it.");
inline const Obstacle multiUsed = failing(runs, "must outlive a call",
                                          "{other} may run more than once, and a later run could "
                                          "need what an earlier one left in {cell}.");

inline const Obstacle stored =
    failing(escape, "address stored",
            "The address of {cell} escapes in {use}: whoever loads it from there can reach the "
            "cell without naming it.");
inline const Obstacle passed =
    failing(escape, "address passed",
            "The address of {cell} escapes in {use}: the code that is called may read or write the "
            "cell, or keep the address.");
inline const Obstacle returned =
    failing(escape, "address returned",
            "The address of {cell} escapes in {use}: the caller gets it, and a variable has no "
            "address to give.");
inline const Obstacle offset =
    failing(escape, "indexed",
            "Another address is computed from that of {cell} in {use}, and a variable has no "
            "address to start from.");
inline const Obstacle merged =
    failing(escape, "address merged",
            "The address of {cell} flows into {use}, so an access through the result may or may "
            "not mean this cell.");
inline const Obstacle compared =
    failing(escape, "address compared",
            "The address of {cell} is compared in {use}, and a variable has no address.");
inline const Obstacle isVolatile = failing(
    escape, "volatile",
    "{cell} is accessed as volatile in {use}, and such an access must really go to memory.");
inline const Obstacle updated =
    failing(escape, "atomic update",
            "{cell} is read and written at once in {use}, and only loads and stores become "
            "copies.");
inline const Obstacle otherUse =
    failing(escape, "address used",
            "The address of {cell} is itself an operand of {use}, and a variable has no address.");
inline const Obstacle twoTypes =
    failing(escape, "two types",
            "{cell} is accessed in {use} with another type than in {other}, and a variable has "
            "only one type.");
inline const Obstacle partOfGlobal =
    failing(escape, "accessed as another type",
            "{cell} is accessed in {use} with another type than its own, so its initialiser is not "
            "the value found there.");
inline const Obstacle overrun =
    failing(escape, "too small", "{cell} may have fewer bytes than are accessed in {use}.");

inline const Obstacle changedBeforeSecondReturn =
    failing(secondReturn, "second return",
            "{cell} can be changed by {use} after a call that returns twice, and is still needed "
            "when {other} returns again. Only memory carries the new value back there.");

} // namespace obstacles
} // namespace passlab::local_refs
