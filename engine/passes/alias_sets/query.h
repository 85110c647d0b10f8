// Whether two pointers of one function may lead into the same object.
#pragma once

#include "engine/passes/alias_sets/solver.h"

namespace passlab::alias_sets {

enum class Answer : std::uint8_t { No, May, Must };

/// The rule that decides a query.
enum class Ground : std::uint8_t {
  SameValue,
  NoSet,
  SameSet,
  /// One set is unknown, and the other has some mark.
  UnknownMeetsMark,
  /// One set has an argument mark, and the other an argument or a global mark.
  ArgumentMeetsOutsider,
  Apart,
};

/// Either set may be None.
Ground compare(const SetTable& sets, SetId first, SetId second);
Answer answerOf(Ground ground);
Answer alias(const Sets& sets, Pointer first, Pointer second);

/// "no", "may" or "must".
std::string_view nameOf(Answer answer);

/// The addresses of the function's loads and stores, each once, in the order of the text.
std::vector<Pointer> accessedAddresses(const llvm::Function& function);

} // namespace passlab::alias_sets
