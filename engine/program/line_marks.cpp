#include "engine/program/line_marks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace passlab {

std::uint32_t LineMarks::ownLine(std::string_view file, std::uint32_t line) const {
  const auto marks = starts.find(std::string_view(llvm::sys::path::filename(file)));
  if (marks == starts.end() || line < marks->second.begin()->first)
    return 0;
  const auto [theirs, ours] = *std::prev(marks->second.upper_bound(line));
  return ours + (line - theirs);
}

LineMarks findLineMarks(std::string_view path, std::string_view source) {
  LineMarks marks;
  const llvm::StringRef ownName = llvm::sys::path::filename(path);
  llvm::StringRef file = ownName;
  std::uint32_t nextLine = 1;
  for (llvm::StringRef text : llvm::split(source, '\n')) {
    ++nextLine;
    text = text.ltrim();
    if (!text.consume_front("#"))
      continue;
    // The preprocessor's own output leaves out the word.
    text = text.ltrim();
    text.consume_front("line");
    text = text.ltrim();
    std::uint32_t line = 0;
    if (text.consumeInteger(10, line))
      continue;
    if (text.contains('"'))
      file = llvm::sys::path::filename(text.split('"').second.split('"').first);
    marks.starts[file.str()][line] = nextLine;
  }
  if (const auto own = marks.starts.find(std::string_view(ownName)); own != marks.starts.end())
    own->second.try_emplace(1, 1);
  return marks;
}

} // namespace passlab
