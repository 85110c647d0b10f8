// Markup that comes with code which is copied from a terminal, a chat or a Markdown page.
#pragma once

#include "engine/program/notes.h"

namespace passlab {

/// Removes ANSI color codes, and Markdown code fences with the prose around them. Every line keeps
/// its number. Adds a note for each of the two.
void removePastedMarkup(SourceFile& file, Notes& notes);

} // namespace passlab
