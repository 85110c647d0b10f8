#include "views/layout/dot_lexer.h"

#include "views/layout/dot_reader.h"

#include <algorithm>

namespace passlab::layout {
namespace {

using Kind = DotToken::Kind;
constexpr std::size_t npos = std::string_view::npos;

char toLower(char character) {
  return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool isDigit(char character) {
  return character >= '0' && character <= '9';
}

std::size_t measureWord(std::string_view text) {
  std::size_t length = 0;
  for (; length < text.size(); ++length) {
    const char character = toLower(text[length]);
    const bool isSign = character == '-' && length + 1 < text.size() &&
                        (isDigit(text[length + 1]) || text[length + 1] == '.');
    if (!isSign && !isDigit(character) && !(character >= 'a' && character <= 'z') &&
        character != '_' && character != '.' && static_cast<unsigned char>(character) < 0x80)
      break;
  }
  return length;
}

/// `npos` if it is not closed.
std::size_t measureQuotedString(std::string_view text) {
  for (std::size_t index = 1; index < text.size(); index += text[index] == '\\' ? 2 : 1)
    if (text[index] == '"')
      return index + 1;
  return npos;
}

/// `npos` if it is not closed.
std::size_t measureHtmlString(std::string_view text) {
  int depth = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    depth += text[index] == '<' ? 1 : text[index] == '>' ? -1 : 0;
    if (depth == 0)
      return index + 1;
  }
  return npos;
}

/// Of the white space character or comment that `text` starts with; 0 if there is none.
std::size_t measureSeparator(std::string_view text, std::uint32_t line) {
  if (text.starts_with("//") || text.starts_with('#'))
    return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*"))
    return std::string_view(" \t\r\n").contains(text.front()) ? 1 : 0;
  const std::size_t end = text.find("*/", 2);
  if (end == npos)
    throw DotError("the comment that starts here has no closing */", line);
  return end + 2;
}

DotToken readToken(std::string_view text, std::uint32_t line) {
  if (text.front() == '"' || text.front() == '<') {
    const bool isQuoted = text.front() == '"';
    const std::size_t length = isQuoted ? measureQuotedString(text) : measureHtmlString(text);
    if (length == npos)
      throw DotError(isQuoted ? "the quoted string that starts here has no closing \""
                              : "'<' starts an HTML string that has no closing '>'; an edge is "
                                "written A -> B",
                     line);
    return {Kind::String, text.substr(0, length), line};
  }
  if (const std::size_t length = measureWord(text))
    return {Kind::Word, text.substr(0, length), line};
  const bool isEdgeOperator = text.starts_with("->") || text.starts_with("--");
  return {Kind::Punctuation, text.substr(0, isEdgeOperator ? 2 : 1), line};
}

} // namespace

bool DotToken::isKeyword(std::string_view keyword) const {
  return std::ranges::equal(text, keyword, {}, toLower);
}

std::vector<DotToken> tokenizeDot(std::string_view text) {
  std::vector<DotToken> tokens;
  for (std::uint32_t line = 1; !text.empty();) {
    std::size_t length = measureSeparator(text, line);
    if (length == 0)
      length = tokens.emplace_back(readToken(text, line)).text.size();
    line += std::ranges::count(text.substr(0, length), '\n');
    text.remove_prefix(length);
  }
  return tokens;
}

} // namespace passlab::layout
