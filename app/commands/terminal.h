// All text and JSON that a command prints goes through here, so that a name, a message or a
// program's output cannot send control sequences to the terminal.
#pragma once

#include <llvm/Support/raw_ostream.h>

namespace passlab {

/// Writes `line`, with its control characters escaped, and a line break.
void writeEscapedLine(llvm::raw_ostream& stream, std::string_view line);

/// Prints the parts as one line of standard output. A line break within a part is escaped.
template <class... Parts>
void printLine(const Parts&... parts) {
  std::string line;
  [[maybe_unused]] llvm::raw_string_ostream stream(line);
  ((stream << parts), ...);
  writeEscapedLine(llvm::outs(), line);
}

/// Prints to standard error. Lines after the first are indented, so that a line break within a
/// name cannot imitate another message.
void printError(std::string_view message);

/// Standard output for JSON. It spells DEL and the C1 controls as `\u007f` to `\u009f`, which
/// `llvm::json` leaves unescaped. The decoded document is unchanged.
llvm::raw_ostream& getJsonOutput();

} // namespace passlab
