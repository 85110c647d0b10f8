// The traces that an export draws.
#pragma once

#include "app/commands/arguments.h"
#include "engine/trace/trace.h"

namespace passlab {

/// Starts each line of standard error that names a function missing from the output.
inline constexpr const char* skippedFunctionPrefix = "left out: ";
/// `reason` must name the function.
void reportSkippedFunction(const std::string& reason);

/// One, or with `--all-functions` one for each function within the recording limits, the user's own
/// first. Throws `InputError`.
std::vector<trace::Trace> tracesToExport(const Arguments& arguments);

} // namespace passlab
