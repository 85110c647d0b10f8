// Ranges and sums, read from what a step says or a student types.
#pragma once

#include "engine/trace/trace.h"

#include <map>

namespace passlab::trace {

/// Holds any 64-bit number, signed or unsigned, and any count of such numbers.
using Wide = __int128_t;

constexpr unsigned mostRangeBits = 64;

/// The width of the first integer that a text names, or else `mostRangeBits`.
unsigned bitsIn(const Text& text, const Trace& trace);

/// `size` numbers of a type, counting up from `low` and wrapping round.
struct WrappingRange {
  unsigned bits = 0;
  Wide low = 0;
  Wide size = 0;

  bool contains(Wide number) const;
  /// A number of this range that the other lacks.
  std::optional<Wide> missingFrom(const WrappingRange& other) const;
};

/// Takes `0..9`, `[0, 9]`, `0 to 9`, `7`, `anything`, `anything but 0` and `nothing`, signed or
/// unsigned, with `2^31-1` or `2³¹-1` for a number. Nothing if it is none of these, or does not
/// fit in the type.
std::optional<WrappingRange> readRange(std::string_view text, unsigned bits);

/// A factor for each name, none of them zero. The constant goes by the empty name.
using Sum = std::map<std::string, Wide>;

/// Takes `2 × %n - 1`, `-1+2*n` and the like, and ignores a final "bytes". Factors wrap round at
/// that width. Names lose their sigils. `n₁` is read as `n1`, or with `beforeSubscript` as `n_1`.
std::optional<Sum> readSum(std::string_view text, unsigned bits, const char* beforeSubscript = "");

std::string toString(Wide number);

} // namespace passlab::trace
