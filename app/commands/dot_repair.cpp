#include "app/commands/dot_repair.h"

#include "engine/program/ir_words.h"
#include "views/layout/dot_lexer.h"
#include "views/layout/dot_reader.h"

#include <llvm/Support/ConvertUTF.h>

#include <format>
#include <span>

namespace passlab {
namespace {

using layout::DotError;
using layout::DotToken;
using llvm::StringRef;

/// A range of code points that resemble DOT's syntax.
struct Confusable {
  char32_t first;
  char32_t last;
  const char* description;
  /// What it is read as; null if it is an error.
  const char* replacement = nullptr;
};

constexpr const char* space = "a non-ASCII space";
constexpr const char* invisible = "an invisible character";
constexpr const char* arrow = "an arrow";
constexpr const char* quote = "a typographic quote";
constexpr const char* dash = "a typographic dash";
constexpr const char* fullWidth = "full-width punctuation";

/// The first match counts. 0x91 to 0x97 are as in Windows-1252.
constexpr auto confusables = std::to_array<Confusable>({
    {0x00A0, 0x00A0, space, " "},
    {0x2000, 0x200A, space, " "},
    {0x2028, 0x2029, space, " "},
    {0x202F, 0x202F, space, " "},
    {0x205F, 0x205F, space, " "},
    {0x3000, 0x3000, space, " "},
    {0x0085, 0x0085, space, " "},
    {0x00AD, 0x00AD, invisible, ""},
    {0x200B, 0x200F, invisible, ""},
    {0x202A, 0x202E, invisible, ""},
    {0x2060, 0x2069, invisible, ""},
    {0xFE0E, 0xFE0F, invisible, ""},
    {0xFEFF, 0xFEFF, invisible, ""},
    {0x2192, 0x2192, arrow, "->"},
    {0x27F6, 0x27F6, arrow, "->"},
    {0x2190, 0x21FF, arrow},
    {0x2794, 0x27BF, arrow},
    {0x27F0, 0x27FF, arrow},
    {0x2900, 0x297F, arrow},
    {0x2B00, 0x2BB9, arrow},
    {0x1F800, 0x1F8FF, arrow},
    {0xF0DF, 0xF0E8, arrow},
    {0x0091, 0x0094, quote},
    {0x00AB, 0x00AB, quote},
    {0x00BB, 0x00BB, quote},
    {0x2018, 0x201F, quote},
    {0x0096, 0x0097, dash},
    {0x2010, 0x2015, dash},
    {0x2212, 0x2212, dash},
    {0x2026, 0x2026, "an ellipsis"},
    {0x2022, 0x2022, "a bullet"},
    {0x3001, 0x3002, fullWidth},
    {0xFF01, 0xFF0F, fullWidth},
    {0xFF1A, 0xFF20, fullWidth},
    {0xFF3B, 0xFF3D, fullWidth},
    {0xFF5B, 0xFF5E, fullWidth},
    {0xFFFD, 0xFFFD, "the mark of an undecodable character"},
});

/// Removes the first character from `text`. A byte that is not UTF-8 is Latin-1.
char32_t consumeCodePoint(StringRef& text) {
  const llvm::UTF8* cursor = text.bytes_begin();
  llvm::UTF32 codePoint = 0;
  if (llvm::convertUTF8Sequence(&cursor, text.bytes_end(), &codePoint, llvm::strictConversion) !=
      llvm::conversionOK) {
    codePoint = *text.bytes_begin();
    cursor = text.bytes_begin() + 1;
  }
  text = text.drop_front(cursor - text.bytes_begin());
  return codePoint;
}

void replaceConfusables(SourceFile& file, Notes& notes) {
  std::string repaired;
  const char* copiedUpTo = file.contents.data();
  llvm::DenseSet<StringRef> noted;
  for (const DotToken& token : layout::tokenizeDot(file.contents))
    for (StringRef rest = token.text; token.kind == DotToken::Kind::Word && !rest.empty();) {
      const StringRef character = rest;
      const char32_t codePoint = consumeCodePoint(rest);
      if (codePoint < 0x80)
        continue;
      const auto* match = llvm::find_if(confusables, [&](const Confusable& range) {
        return range.first <= codePoint && codePoint <= range.last;
      });
      if (match == confusables.end())
        continue;
      const std::string subject =
          std::format("U+{:04X} is {}", static_cast<std::uint32_t>(codePoint), match->description);
      if (!match->replacement)
        throw DotError(subject + ", which Graphviz reads as part of a name; retype it "
                                 "in ASCII, or put a name that contains it in double quotes",
                       token.line);
      if (noted.insert(match->description).second)
        notes.push_back(
            about(file, character,
                  subject + (*match->replacement ? ": read as its ASCII form" : ": ignored")));
      repaired.append(copiedUpTo, character.begin()).append(match->replacement);
      copiedUpTo = rest.data();
    }
  file.contents.replace(0, copiedUpTo - file.contents.data(), repaired);
}

bool isOneOf(const DotToken& token, std::initializer_list<std::string_view> texts) {
  return llvm::is_contained(texts, token.text);
}

/// A number that starts a line and is a statement of its own, although no `;` follows it.
struct LeadingNumber {
  unsigned value = 0;
  /// With its separator, as in `2:`, `2.` or `2 |`.
  StringRef text;
  std::uint32_t line = 0;
  bool isAloneOnLine = false;
  /// Whether an edge statement or a graph follows.
  bool precedesEdge = false;
};

/// `tokens` start with the first token of a line.
std::optional<LeadingNumber> readLeadingNumber(std::span<const DotToken> tokens) {
  LeadingNumber number{.text = tokens[0].text, .line = tokens[0].line};
  if (number.text.rtrim('.').getAsInteger(10, number.value))
    return std::nullopt;
  tokens = tokens.subspan(1);
  // Without white space after it, a colon starts a port.
  if (!tokens.empty() && tokens[0].line == number.line && isOneOf(tokens[0], {":", "|", ")"}) &&
      (tokens[0].text != ":" || llvm::isSpace(*tokens[0].text.end()))) {
    number.text = StringRef(number.text.begin(), tokens[0].text.begin() + 1 - number.text.begin());
    tokens = tokens.subspan(1);
  }
  if (!tokens.empty() && !tokens[0].isId() && !isOneOf(tokens[0], {"{", "}"}))
    return std::nullopt;
  number.isAloneOnLine = tokens.empty() || tokens[0].line != number.line;
  number.precedesEdge =
      tokens.size() > 1 && (tokens[1].text == "->" || tokens[0].text == "digraph");
  return number;
}

/// The line numbers that were pasted with the text, if there is evidence of any.
std::vector<LeadingNumber> findLineNumbers(std::span<const DotToken> tokens) {
  std::vector<LeadingNumber> numbers;
  bool hasNumberedEdge = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (index > 0 && tokens[index].text == "->" && index + 1 < tokens.size())
      hasNumberedEdge |=
          llvm::isDigit(tokens[index - 1].text[0]) || llvm::isDigit(tokens[index + 1].text[0]);
    if (index == 0 || (tokens[index - 1].line != tokens[index].line &&
                       !isOneOf(tokens[index - 1], {"->", "=", ",", ":"})))
      if (const auto number = readLeadingNumber(tokens.subspan(index)))
        numbers.push_back(*number);
  }
  // Generators of numbered graphs declare each node on a line of its own, before its edges.
  const auto isEvidence = [&](const LeadingNumber& number) {
    return number.precedesEdge && !(number.isAloneOnLine && hasNumberedEdge);
  };
  for (std::size_t index = 1; index < numbers.size(); ++index)
    if (numbers[index].value == numbers[index - 1].value + 1 &&
        (isEvidence(numbers[index - 1]) || isEvidence(numbers[index])))
      return numbers;
  return {};
}

void removeLineNumbers(SourceFile& file, Notes& notes) {
  const std::vector<LeadingNumber> numbers = findLineNumbers(layout::tokenizeDot(file.contents));
  for (const auto [index, number] : llvm::enumerate(numbers)) {
    if (number.value != numbers.front().value + index)
      throw DotError(std::format("lines seem to start with pasted line numbers, but {} is out of "
                                 "sequence; remove them, or put ';' after each that is a node",
                                 number.value),
                     number.line);
    std::fill_n(file.contents.begin() + (number.text.data() - file.contents.data()),
                number.text.size(), ' ');
  }
  if (!numbers.empty())
    notes.push_back(about(file, numbers.front().text,
                          std::format("the line numbers {} to {} are ignored; put ';' after a "
                                      "number that is a node",
                                      numbers.front().value, numbers.back().value)));
}

} // namespace

void repairDot(SourceFile& file, Notes& notes) {
  replaceConfusables(file, notes);
  removeLineNumbers(file, notes);
}

} // namespace passlab
