// A function as the user chooses it from a list.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace passlab {

struct FunctionInfo {
  /// Without the `@`.
  std::string symbol;
  /// Demangled.
  std::string title;
  /// Its line in the user's own file; 0 if it comes from elsewhere, such as a header.
  std::uint32_t sourceLine = 0;
  std::uint32_t blocks = 0;
};

/// By symbol, by demangled name, or by that name without its parameters if only one function has
/// it. Throws `InputError`.
const FunctionInfo& findFunction(const std::vector<FunctionInfo>& functions, std::string_view name);

} // namespace passlab
