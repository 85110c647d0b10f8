// C and C++ become LLVM IR by running clang.
#pragma once

#include "engine/program/limits.h"
#include "engine/program/notes.h"

namespace passlab {

/// Unoptimised bitcode with value names and debug information. What clang's own standard turns
/// down is tried in the standard of 2023, and as old C. It has every function that the file
/// defines, and may have unused ones of its headers. Throws `InputError`.
std::string compileToBitcode(const SourceFile& file, const std::vector<std::string>& flags,
                             Notes& notes, unsigned seconds = limits::compileSeconds,
                             const ReadablePaths& readablePaths = {});

/// Whether `flags` ask for no debug information. The bitcode has it regardless, since it tells the
/// user's functions from those of the headers.
bool disablesDebugInfo(const std::vector<std::string>& flags);

} // namespace passlab
