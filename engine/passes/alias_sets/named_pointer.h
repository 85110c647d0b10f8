// What the user means by `%p`, `@p` or `p`, and whether two of those alias.
#pragma once

#include "engine/passes/alias_sets/query.h"

#include <variant>

namespace passlab::alias_sets {

/// One of the pointers that a name stands for.
struct Meaning {
  /// Null if a pass has removed it.
  Pointer value = nullptr;
  /// Not `value` is meant, but whatever the memory at `value` holds.
  bool isContents = false;

  SetId setIn(const Sets& sets) const;
  bool operator==(const Meaning&) const = default;
};

struct NamedPointer {
  std::string name;
  bool isVariable = false;
  /// Never empty. A promoted variable has one for each value that it is given.
  std::vector<Meaning> meanings;
  /// It is always exactly the value of its one meaning.
  bool isExact = false;
};

struct BadName {
  std::string message;
  /// The function has something of that name, but it is no pointer.
  bool exists = false;
};

using FindValue = llvm::function_ref<llvm::Value*(std::string_view spelling)>;

std::variant<NamedPointer, BadName> findPointer(const llvm::Function& function,
                                                const std::string& name, FindValue findValue);

/// The rule that decides, and a pair of meanings that it applies to.
struct Finding {
  Ground ground;
  Meaning first;
  Meaning second;
};

/// Two names may alias if any two of their meanings may.
Finding compare(const Sets& sets, const NamedPointer& first, const NamedPointer& second);

} // namespace passlab::alias_sets
