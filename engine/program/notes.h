// What had to be mended or overlooked so that a program would load.
#pragma once

#include "engine/program/input.h"

namespace passlab {

using Notes = std::vector<Diagnostic>;

/// As `compile` in program.h, and adds its notes.
Input compile(Input input, Notes& notes);

} // namespace passlab
