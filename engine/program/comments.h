// Removes the text of a source file that is not code, since it may state an exercise's answers.
#pragma once

#include "engine/program/input.h"

namespace passlab {

/// Removes comments, the `#if 0` groups of C and C++, and the `!llvm.loop` attachments that label
/// back edges in IR. Every line keeps its number. `language` is C, C++ or IR.
std::string stripComments(std::string_view source, Language language);

} // namespace passlab
