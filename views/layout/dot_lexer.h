// Splits DOT text into tokens, for the checks that must come before Graphviz's parser.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace passlab::layout {

struct DotToken {
  enum class Kind : std::uint8_t {
    /// An unquoted name, keyword or number. Graphviz splits some, such as `2a`, in two.
    Word,
    /// `"quoted"` or `<HTML>`, with its delimiters.
    String,
    /// `->`, `--` or a single character.
    Punctuation,
  };

  Kind kind = Kind::Punctuation;
  /// A substring of the input.
  std::string_view text;
  /// 1-based, of the first character.
  std::uint32_t line = 0;

  bool isId() const { return kind != Kind::Punctuation; }
  /// Keywords are case-insensitive. `keyword` is in lower case.
  bool isKeyword(std::string_view keyword) const;
};

/// Omits comments. Throws `DotError` for a comment or string that is not closed: Graphviz's lexer
/// would stay inside it for all later input of this process.
std::vector<DotToken> tokenizeDot(std::string_view text);

} // namespace passlab::layout
