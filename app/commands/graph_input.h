// A bare graph in DOT, as a function whose blocks only branch.
//
//   digraph { A -> B -> A; B -> C }      define void @graph(i1 %p.1) {
//                                        entry: br label %A
//                                        A:     br label %B
//                                        B:     br i1 %p.1, label %A, label %C
//                                        C:     ret void
//                                        }
#pragma once

#include "engine/program/notes.h"

namespace passlab {

/// Replaces each DOT file by bitcode, with a function for each of its graphs. It calls Graphviz,
/// so it is not for the window's process. Throws `InputError`.
Input translateGraphs(Input input, Notes& notes);
/// The same, for a caller that does not show notes.
Input translateGraphs(Input input);

} // namespace passlab
