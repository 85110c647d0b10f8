#include "engine/program/comments.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace passlab {
namespace {

using llvm::StringRef;

/// The length of `text` through the first `terminator` at or after `start`, or else all of it.
std::size_t measureThrough(StringRef text, StringRef terminator, std::size_t start) {
  return std::min(text.find(terminator, start), text.size()) + terminator.size();
}

/// The length of the comment at the start of `text`, or 0 if there is none.
std::size_t measureComment(StringRef text, Language language) {
  if (text.starts_with("/*"))
    return measureThrough(text, "*/", 2);
  if (!text.starts_with(language == Language::Ir ? ";" : "//"))
    return 0;
  std::size_t end = text.find('\n');
  // In C, a backslash continues the comment on the next line.
  while (language != Language::Ir && end != StringRef::npos &&
         text.take_front(end).rtrim(" \t\r").ends_with('\\'))
    end = text.find('\n', end + 1);
  return end;
}

/// The length of the string or character literal at the start of `text`. It is 1 for a quote that
/// is not closed on its line, as in `#warning don't`.
std::size_t measureCLiteral(StringRef text) {
  for (std::size_t index = 1; index < text.size() && text[index] != '\n'; ++index) {
    if (text[index] == text.front())
      return index + 1;
    if (text[index] == '\\')
      index += text.substr(index + 1).starts_with("\r\n") ? 2 : 1;
  }
  return 1;
}

/// The length of the literal, number, identifier or single character at the start of `text`.
std::size_t measureCToken(StringRef text) {
  if (text.front() == '"' || text.front() == '\'')
    return measureCLiteral(text);
  const bool isNumber = llvm::isDigit(text.front());
  const StringRef word = text.take_while([&](char character) {
    return llvm::isAlnum(character) || character == '_' || (isNumber && character == '\'');
  });
  if (text.substr(word.size()).starts_with('"') &&
      llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, word)) {
    const StringRef delimiter = text.slice(word.size() + 1, text.find('('));
    return measureThrough(text, ")" + delimiter.str() + '"', word.size() + delimiter.size() + 2);
  }
  return std::max<std::size_t>(word.size(), 1);
}

std::string removeComments(StringRef text, Language language) {
  std::string code;
  while (!text.empty()) {
    std::size_t length = measureComment(text, language);
    if (length > 0) {
      // A comment separates tokens.
      code += code.empty() || llvm::isSpace(code.back()) ? "" : " ";
      code.append(text.take_front(length).count('\n'), '\n');
    } else {
      length = language != Language::Ir ? measureCToken(text)
               : text.front() == '"'    ? measureThrough(text, "\"", 1)
                                        : 1;
      code += text.take_front(length);
    }
    text = text.substr(length);
  }
  return code;
}

/// Empties the lines between `#if 0` and its `#else`, `#elif` or `#endif`.
void clearDisabledGroups(llvm::MutableArrayRef<std::string> lines) {
  unsigned disabledDepth = 0;
  for (std::string& line : lines) {
    StringRef directive = StringRef(line).ltrim();
    directive = directive.consume_front("#") ? directive.trim() : "";
    if (disabledDepth == 0) {
      disabledDepth = directive.consume_front("if") && directive.trim(" \t()") == "0" ? 1 : 0;
      continue;
    }
    if (directive.starts_with("if"))
      ++disabledDepth;
    else if (directive.starts_with("endif") || (disabledDepth == 1 && directive.starts_with("el")))
      --disabledDepth;
    if (disabledDepth > 0)
      line.clear();
  }
}

void removeLoopAttachments(llvm::MutableArrayRef<std::string> lines) {
  const llvm::Regex attachment(", *!llvm\\.loop +![0-9]+");
  for (std::string& line : lines)
    line = attachment.sub("", line);
}

} // namespace

std::string stripComments(std::string_view source, Language language) {
  const std::string code = removeComments(source, language);
  std::vector<std::string> lines;
  for (const StringRef line : llvm::split(code, '\n'))
    lines.push_back(line.rtrim().str());
  if (language == Language::Ir)
    removeLoopAttachments(lines);
  else
    clearDisabledGroups(lines);
  return llvm::join(lines, "\n");
}

} // namespace passlab
