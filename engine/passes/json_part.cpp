#include "engine/passes/json_part.h"

#include "engine/program/plain_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

namespace passlab {
namespace {

/// LLVM's parser recurses. No result nests a quarter as deep.
constexpr int deepestNesting = 40;
constexpr std::size_t mostDigits = 10000;

Diagnostic faultAt(const std::string& file, llvm::StringRef before, std::string message) {
  return {file, static_cast<std::uint32_t>(before.count('\n') + 1),
          static_cast<std::uint32_t>(before.size() - before.rfind('\n')), std::move(message)};
}

/// Removes the first token of `text`, which is not empty, and returns it. A token is a string, a
/// number, a keyword or any other single character.
llvm::StringRef takeToken(llvm::StringRef& text) {
  std::size_t length = 1;
  if (text.front() == '"') {
    while (length < text.size() && text[length] != '"')
      length += text[length] == '\\' ? 2 : 1;
    ++length;
  } else {
    length = std::max(length, text.find_if_not([](char character) {
      return llvm::isAlnum(character) || llvm::StringRef("+-.").contains(character);
    }));
  }
  const llvm::StringRef token = text.take_front(length);
  text = text.substr(length);
  return token;
}

void checkNesting(const std::string& file, llvm::StringRef text) {
  int depth = 0;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const llvm::StringRef token = takeToken(rest);
    if (token == "]" || token == "}")
      --depth;
    else if ((token == "[" || token == "{") && ++depth > deepestNesting)
      throw InputError(
          faultAt(file, text.drop_back(rest.size() + 1), "this nests deeper than any result"));
  }
}

/// As JSON, which shows control characters, and cut short.
std::string quoted(const llvm::json::Value& value) {
  constexpr std::size_t most = 60;
  if (value.getAsObject() || value.getAsArray())
    return value.getAsObject() ? "an object" : "an array";
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return text.size() > most ? llvm::json::fixUTF8(text.substr(0, most) + "\xff") : text;
}

/// LLVM's parser keeps only the last value of a duplicate key. `text` is valid JSON.
void checkUniqueKeys(const std::string& file, llvm::StringRef text) {
  std::vector<llvm::StringSet<>> openObjects;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const llvm::StringRef token = takeToken(rest);
    if (token == "{") {
      openObjects.emplace_back();
    } else if (token == "}") {
      openObjects.pop_back();
    } else if (token.starts_with('"') && rest.ltrim().starts_with(':')) {
      const llvm::json::Value key = llvm::cantFail(llvm::json::parse(token));
      if (!openObjects.back().insert(*key.getAsString()).second)
        throw InputError(faultAt(file, text.drop_back(rest.size() + token.size()),
                                 "duplicate key " + quoted(key)));
    }
  }
}

/// LLVM's parser rounds an integer beyond 64 bits to a double. The size of a full i64 range is one.
std::string quoteLongIntegers(llvm::StringRef text) {
  constexpr std::size_t maxExactDigits = 18;
  std::string result;
  while (!text.empty()) {
    const llvm::StringRef token = takeToken(text);
    const llvm::StringRef digits = token.ltrim('-');
    if (digits.size() > maxExactDigits && llvm::all_of(digits, llvm::isDigit))
      result += '"' + token.str() + '"';
    else
      result += token;
  }
  return result;
}

llvm::json::Value parseJson(const std::string& file, llvm::StringRef text) {
  llvm::Expected<llvm::json::Value> document = llvm::json::parse(text);
  if (document)
    return std::move(*document);
  // The parser gives the place only within its message.
  const std::string message = llvm::toString(document.takeError());
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::Regex("byte=([0-9]+)]: (.*)").match(message, &parts);
  throw InputError(faultAt(file, text.take_front(std::stoull(parts[1].str())),
                           "this is not JSON: " + parts[2].lower()));
}

} // namespace

llvm::json::Value parseAnswers(const std::string& file, llvm::StringRef contents) {
  SourceFile decoded{.path = file, .contents = contents.str()};
  makePlain(decoded);
  const std::string& text = decoded.contents;
  checkNesting(file, text);
  // Errors refer to the original text, so it is parsed first.
  llvm::json::Value document = parseJson(file, text);
  checkUniqueKeys(file, text);
  if (const std::string exact = quoteLongIntegers(text); exact != text)
    return parseJson(file, exact);
  return document;
}

bool JsonPart::operator==(const JsonPart& other) const {
  return value_ && other.value_ ? *value_ == *other.value_ : value_ == other.value_;
}

JsonPart JsonPart::part(const llvm::json::Value* value, const std::string& suffix) const {
  JsonPart inner = *this;
  inner.value_ = value;
  inner.place_ += suffix;
  return inner;
}

JsonPart JsonPart::member(llvm::StringRef key, const llvm::json::Value* value) const {
  const bool isWord =
      !key.empty() && key.size() < 40 &&
      llvm::all_of(key, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  return part(value, !isWord ? "[" + quoted(key) + "]" : (place_.empty() ? "" : ".") + key.str());
}

const llvm::json::Object& JsonPart::object() const {
  if (!value_->getAsObject())
    expected("an object");
  return *value_->getAsObject();
}

JsonPart JsonPart::operator[](llvm::StringRef key) const {
  return value_ ? member(key, object().get(key)) : JsonPart();
}

std::map<std::string, JsonPart> JsonPart::entries() const {
  std::map<std::string, JsonPart> entries;
  if (value_)
    for (const auto& [key, value] : object())
      entries.emplace(key.str(), member(key, &value));
  return entries;
}

std::vector<JsonPart> JsonPart::items() const {
  if (!value_)
    return {};
  if (!value_->getAsArray())
    expected("an array");
  std::vector<JsonPart> items;
  for (const llvm::json::Value& item : *value_->getAsArray())
    items.push_back(part(&item, "[" + std::to_string(items.size()) + "]"));
  return items;
}

JsonPart JsonPart::needed(llvm::StringRef key) const {
  JsonPart found = (*this)[key];
  if (!found)
    refuse("\"" + key.str() + "\" is missing");
  return found;
}

void JsonPart::allowOnly(const std::vector<std::string>& keys) const {
  for (const auto& [key, entry] : entries())
    if (!llvm::is_contained(keys, key))
      entry.refuse("there is no such key here, only " + llvm::join(keys, ", "));
}

bool JsonPart::flag() const {
  if (!value_ || !value_->getAsBoolean())
    expected("true or false");
  return *value_->getAsBoolean();
}

std::string JsonPart::text() const {
  if (!value_ || !value_->getAsString())
    expected("a string");
  return value_->getAsString()->str();
}

std::string JsonPart::word(const std::vector<std::string>& words) const {
  if (!value_ || !value_->getAsString() || !llvm::is_contained(words, text()))
    expected("one of \"" + llvm::join(words, "\", \"") + "\"");
  return text();
}

std::string JsonPart::textOrInteger() const {
  if (value_ && value_->getAsString())
    return text();
  if (value_ && value_->getAsUINT64())
    return std::to_string(*value_->getAsUINT64());
  // A larger number has lost digits on its way through a double.
  if (!value_ || !value_->getAsInteger() || *value_->getAsInteger() == INT64_MAX)
    expected("a string or an integer");
  return std::to_string(*value_->getAsInteger());
}

std::string JsonPart::integer() const {
  const std::string number = textOrInteger();
  llvm::StringRef digits = number;
  const bool isNegative = digits.consume_front("-");
  if (digits.empty() || digits.size() > mostDigits || !llvm::all_of(digits, llvm::isDigit))
    expected("a decimal integer");
  digits = digits.ltrim('0');
  return digits.empty() ? "0" : (isNegative ? "-" : "") + digits.str();
}

void JsonPart::expected(const std::string& what) const {
  refuse("expected " + what + ", but found " + quoted(value_ ? *value_ : nullptr));
}

void JsonPart::refuse(const std::string& why) const {
  throw InputError(Diagnostic{.file = file_ ? *file_ : "",
                              .message = (place_.empty() ? "at the top" : place_) + ": " + why});
}

} // namespace passlab
