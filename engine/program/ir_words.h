// IR text as a row of words, for looking at what LLVM's parser would not get through.
#pragma once

#include "engine/program/input.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab {

/// A word is a name with its sigil, a keyword, a number, a string, or any other one character.
/// Each is a part of the text, so it knows its place. Comments are passed over.
class IrWords {
public:
  explicit IrWords(llvm::StringRef text) : rest_(text) {}

  /// Empty at the end.
  llvm::StringRef next() {
    skipSpace();
    if (rest_.empty())
      return rest_;
    const char first = rest_.front();
    const bool hasSigil = first == '%' || first == '@' || first == '!' || first == '#' ||
                          (first == '$' && rest_.starts_with("$\""));
    std::size_t size = hasSigil ? 1 : 0;
    if (size < rest_.size() && rest_[size] == '"')
      size = std::min(rest_.find('"', size + 1), rest_.size() - 1) + 1;
    else
      while (size < rest_.size() && isInName(rest_[size]))
        ++size;
    const llvm::StringRef word = rest_.take_front(std::max<std::size_t>(size, 1));
    rest_ = rest_.drop_front(word.size());
    return word;
  }

private:
  static bool isInName(char letter) {
    return llvm::isAlnum(letter) || letter == '.' || letter == '_' || letter == '-' ||
           letter == '$';
  }

  void skipSpace() {
    while (!rest_.empty())
      if (llvm::isSpace(rest_.front()))
        rest_ = rest_.drop_front();
      else if (rest_.front() == ';')
        rest_ = rest_.substr(rest_.find('\n'));
      else if (rest_.starts_with("/*"))
        rest_ = rest_.split("*/").second;
      else
        return;
  }

  llvm::StringRef rest_;
};

/// A message about `part`, which lies within the file's contents.
inline Diagnostic about(const SourceFile& file, llvm::StringRef part, std::string message) {
  const llvm::StringRef before(file.contents.data(), part.data() - file.contents.data());
  return {file.path, static_cast<std::uint32_t>(before.count('\n') + 1),
          static_cast<std::uint32_t>(before.size() - before.rfind('\n')), std::move(message)};
}

} // namespace passlab
