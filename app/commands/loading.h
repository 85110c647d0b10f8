// Compiling, as a command does it.
#pragma once

#include "app/commands/terminal.h"
#include "engine/program/notes.h"

#include <format>

namespace passlab {

inline void printNotes(const Notes& notes) {
  for (const Diagnostic& note : notes) {
    const std::string position = note.line ? std::format(":{}:{}", note.line, note.column) : "";
    printError(std::format("{}{}: note: {}", note.file, position, note.message));
  }
}

/// As `compile`, and lists any repairs on standard error.
inline Input compileAloud(Input input) {
  Notes notes;
  Input compiled = compile(std::move(input), notes);
  printNotes(notes);
  return compiled;
}

} // namespace passlab
