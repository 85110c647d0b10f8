#include "engine/program/pasted_text.h"

#include "engine/program/ir_words.h"

namespace passlab {
namespace {

using llvm::StringRef;

/// An escape character in a string literal is data. A color code has none open on its line.
bool hasColorCodeOutsideString(StringRef text) {
  const std::size_t index = text.find("\x1B[");
  if (index == StringRef::npos)
    return false;
  const StringRef before = text.take_front(index);
  return before.substr(before.rfind('\n') + 1).count('"') % 2 == 0 && !before.contains("R\"");
}

void removeColorCodes(SourceFile& file, Notes& notes) {
  StringRef rest = file.contents;
  if (!hasColorCodeOutsideString(rest))
    return;
  notes.push_back(about(file, rest.substr(rest.find("\x1B[")), "ANSI color codes are ignored"));
  std::string text;
  while (!rest.empty()) {
    text += rest.take_until([](char character) { return character == '\x1B'; });
    rest = rest.substr(rest.find('\x1B'));
    // `m` ends a color, `K` clears the line after it, and `tput sgr0` also writes ESC ( B.
    if (rest.consume_front("\x1B(B") || rest.empty())
      continue;
    StringRef tail = rest.drop_front();
    const bool isControlSequence = tail.consume_front("[");
    tail = tail.ltrim("0123456789;:");
    const bool isColor = isControlSequence && (tail.consume_front("m") || tail.consume_front("K"));
    text += isColor ? "" : "\x1B";
    rest = isColor ? tail : rest.drop_front();
  }
  file.contents = std::move(text);
}

/// The lines that open or close a code block.
std::vector<StringRef> findFences(StringRef text) {
  std::vector<StringRef> fences;
  if (text.contains("```") || text.contains("~~~"))
    for (const StringRef line : llvm::split(text, '\n'))
      if (line.ltrim().starts_with("```") || line.ltrim().starts_with("~~~"))
        fences.push_back(line);
  return fences;
}

/// Whether the info string of `fence`, such as `c` in "```c", names another language.
bool isOtherLanguage(StringRef fence, Language language) {
  const std::string name = fence.ltrim(" \t`~").take_while(llvm::isAlpha).lower();
  if (name == "c" || name == "cpp")
    return language != Language::C && language != Language::Cpp;
  if (name == "llvm" || name == "ll")
    return language != Language::Ir;
  return name == "sh" || name == "bash" || name == "shell" || name == "console";
}

void removeFences(SourceFile& file, Notes& notes) {
  const StringRef text = file.contents;
  const std::vector<StringRef> fences = findFences(text);
  if (fences.empty())
    return;
  const auto getRange = [](const char* begin, const char* end) {
    return StringRef(begin, end - begin);
  };
  // After code, a fence may be part of a comment or a string, unless it is the last line.
  const StringRef preamble = getRange(text.begin(), fences.front().begin());
  const bool followsCode = llvm::any_of(std::array{"{", "/*", "R\"", "#if"},
                                        [&](const char* code) { return preamble.contains(code); });
  if (followsCode && !getRange(fences.front().end(), text.end()).trim().empty())
    return;

  std::vector<StringRef> markup = fences;
  const char* proseBegin = text.begin();
  for (std::size_t index = 0; index < fences.size() && !followsCode; index += 2) {
    const bool isClosed = index + 1 < fences.size();
    if (!isClosed || fences.size() == 2 || !isOtherLanguage(fences[index], file.language)) {
      markup.push_back(getRange(proseBegin, fences[index].begin()));
      proseBegin = isClosed ? fences[index + 1].end() : text.end();
    }
  }
  if (!followsCode)
    markup.push_back(getRange(proseBegin, text.end()));
  notes.push_back(
      about(file, fences.front(), "Markdown code fences and the text outside them are ignored"));
  for (const StringRef part : markup) {
    const auto begin = file.contents.begin() + (part.begin() - text.begin());
    std::replace_if(begin, begin + part.size(), [](char byte) { return byte != '\n'; }, ' ');
  }
}

} // namespace

void removePastedMarkup(SourceFile& file, Notes& notes) {
  removeColorCodes(file, notes);
  removeFences(file, notes);
}

} // namespace passlab
