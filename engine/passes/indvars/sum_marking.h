// Compares a student's start or step, such as `2 * %n + 1`, with ours.
#pragma once

#include "engine/passes/marker.h"

namespace passlab::indvars {

// Both throw `InputError` if `found` is neither an integer nor a sum.

/// Compares modulo 2^`bitWidth`.
Verdict compareSums(Marker& marker, unsigned bitWidth, const std::string& expected,
                    const JsonPart& found);
/// For a sum where our result has none: unproven, or wrong if it has an undefined name.
Verdict judgeUnknownSum(Marker& marker, const JsonPart& found);

} // namespace passlab::indvars
