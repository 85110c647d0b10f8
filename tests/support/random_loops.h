// Random loop nests in LLVM IR, over integers small enough for `observeAllRuns`.
#pragma once

#include <array>
#include <random>
#include <string>

namespace passlab::test {

inline constexpr std::array<std::string_view, 10> integerPredicates{
    "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"};
inline constexpr std::array<std::string_view, 4> wrapFlags{"", "nuw", "nsw", "nuw nsw"};

/// A function `@f` that calls `@use`, for 8-bit pointers. `%trips` counts its first loop's back
/// edges. It may loop forever or have undefined behaviour.
std::string generateSmallLoops(std::mt19937& random);

} // namespace passlab::test
