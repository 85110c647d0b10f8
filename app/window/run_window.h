#pragma once

#include "app/commands/arguments.h"

namespace passlab {

/// Opens the window, and returns when it closes. Throws `InputError`.
int runWindow(const Arguments& arguments, char* programName);

} // namespace passlab
