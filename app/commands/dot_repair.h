// DOT as people paste it from a slide, a PDF or a web page.
//
// To Graphviz every non-ASCII character is a letter and every number is a node, so it reads
// `A → B` as three nodes without an edge, and reports nothing.
#pragma once

#include "engine/program/notes.h"

namespace passlab {

/// Outside strings and comments, replaces Unicode spaces and right arrows by their ASCII forms and
/// removes pasted line numbers, with a note for each kind of repair. Every line keeps its number.
/// Throws `layout::DotError` for other characters that only look like DOT's punctuation.
void repairDot(SourceFile& file, Notes& notes);

} // namespace passlab
