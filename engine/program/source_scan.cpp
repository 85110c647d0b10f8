#include "engine/program/source_scan.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace passlab {
namespace {

using llvm::StringRef;

bool isIdentifierChar(char character) {
  return llvm::isAlnum(character) || character == '_' || !llvm::isASCII(character);
}

/// The length of the prefix of `text` that ends with the first `terminator` at or after `start`.
std::size_t measureThrough(StringRef text, StringRef terminator, std::size_t start) {
  const std::size_t index = text.find(terminator, start);
  return index == StringRef::npos ? text.size() : index + terminator.size();
}

/// The length of a literal, directive or line comment that ends at an unescaped `terminator` or
/// newline.
std::size_t measureEscaped(StringRef text, char terminator) {
  std::size_t index = 1;
  while (index < text.size() && text[index] != terminator && text[index] != '\n')
    index += text.substr(index).starts_with("\\\r\n") ? 3 : text[index] == '\\' ? 2 : 1;
  return index + 1;
}

/// The length of the first token. A comment or a directive is one token.
std::size_t measureToken(StringRef text) {
  if (text.starts_with("/*"))
    return measureThrough(text, "*/", 2);
  if (text.starts_with("//") || text.starts_with("#"))
    return measureEscaped(text, '\n');
  if (text.front() == '"' || text.front() == '\'')
    return measureEscaped(text, text.front());
  const bool isNumber = llvm::isDigit(text.front());
  const StringRef word = text.take_while([&](char character) {
    return isIdentifierChar(character) || (isNumber && character == '\'');
  });
  if (word.ends_with("R") && text.substr(word.size()).starts_with("\"")) {
    const StringRef delimiter = text.substr(word.size() + 1).split('(').first;
    return measureThrough(text, ")" + delimiter.str() + "\"", word.size());
  }
  return std::max<std::size_t>(word.size(), 1);
}

bool isMacroName(StringRef token) {
  return token.size() > 2 && llvm::isUpper(token.front()) && llvm::none_of(token, llvm::isLower);
}

class Scanner {
public:
  explicit Scanner(StringRef source) : rest_(source), lineStart_(source.data()) {}

  SourceScan scan() && {
    for (advance(); !token_.empty();) {
      if (token_ == "{") {
        readBraces();
        continue;
      }
      if (token_ == "(" && !pending_.signature.empty() && isMacroName(pending_.signature.back()))
        result_.isComplete = false;
      if (token_ == "}" && !scopeIsClass_.empty())
        scopeIsClass_.pop_back();
      if (token_ == ";" || token_ == "}")
        pending_ = {};
      else
        appendToSignature();
      advance();
    }
    return std::move(result_);
  }

private:
  /// Skips comments and directives. `token_` is empty at the end.
  void advance() {
    do {
      rest_ = rest_.ltrim();
      token_ = rest_.take_front(rest_.empty() ? 0 : measureToken(rest_));
      rest_ = rest_.drop_front(token_.size());
      if (token_.starts_with("#") && token_.contains('{'))
        result_.isComplete = false;
    } while (token_.starts_with("#") || token_.starts_with("//") || token_.starts_with("/*"));
    ++result_.tokenCounts[token_];
  }

  std::uint32_t getLine() {
    line_ += std::count(lineStart_, token_.begin(), '\n');
    lineStart_ = token_.data();
    return line_;
  }

  void appendToSignature() {
    if (pending_.signature.empty())
      pending_.firstLine = getLine();
    pending_.signature.push_back(token_);
  }

  /// Skips a template or a function body, or enters any other scope.
  void readBraces() {
    FunctionDefinition definition = std::exchange(pending_, {});
    const auto& signature = definition.signature;
    const auto* keyword = llvm::find(signature, "template");
    const bool isTemplate = signature.end() - keyword > 2 && keyword[2] != ">";
    if (!isTemplate && !llvm::is_contained(signature, "(")) {
      scopeIsClass_.push_back(llvm::is_contained(signature, "class") ||
                              llvm::is_contained(signature, "struct"));
      advance();
      return;
    }
    definition.bodyLine = getLine();
    definition.isInClass = !scopeIsClass_.empty() && scopeIsClass_.back();
    if (!isTemplate)
      result_.definitions.push_back(std::move(definition));
    skipBraces();
    // The braces were a member initializer, as in `Pair() : a{1}, b{2} {}`.
    while (token_ == "," || token_ == "{") {
      while (!token_.empty() && token_ != "{" && token_ != ";")
        advance();
      if (token_ == "{")
        skipBraces();
    }
  }

  void skipBraces() {
    int depth = 0;
    do {
      depth += token_ == "{" ? 1 : token_ == "}" ? -1 : 0;
      advance();
    } while (depth > 0 && !token_.empty());
    result_.isComplete &= depth == 0;
  }

  StringRef rest_;
  StringRef token_;
  /// `line_` is the line of this position.
  const char* lineStart_;
  std::uint32_t line_ = 1;
  FunctionDefinition pending_;
  /// For each open brace outside function bodies.
  std::vector<bool> scopeIsClass_;
  SourceScan result_;
};

} // namespace

SourceScan scanSource(StringRef source) {
  return Scanner(source).scan();
}

} // namespace passlab
