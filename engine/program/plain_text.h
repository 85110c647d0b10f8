// Text as editors and shells write it, made into what clang and LLVM read.
#pragma once

#include "engine/program/input.h"

namespace passlab {

bool isBitcode(std::string_view contents);

/// Turns UTF-16 and UTF-32 into UTF-8 and lone carriage returns into line feeds, and drops a
/// byte-order mark. Throws `InputError` if the file is no text at all.
void makePlain(SourceFile& file);

} // namespace passlab
