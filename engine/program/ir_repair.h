// IR as people paste it: from a view that hid parts of it, from a web page, or edited by hand.
#pragma once

#include "engine/program/notes.h"

namespace passlab {

/// Mends the text so that it loads, leaving every line where it is, and adds a note for each kind
/// of repair. Throws `InputError` if the text is nested too deeply to hand to LLVM.
void repairIr(SourceFile& file, Notes& notes);

} // namespace passlab
