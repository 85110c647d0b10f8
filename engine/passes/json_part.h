// Reads a document in `analyze`'s form that may have come from anywhere.
#pragma once

#include <llvm/Support/JSON.h>

#include <map>

namespace passlab {

/// Accepts the encodings that `makePlain` does. An integer of 19 digits or more becomes a string,
/// so that it keeps every digit. Throws `InputError`, with the line and column, if `contents` is
/// not JSON or an object has a duplicate key.
llvm::json::Value parseAnswers(const std::string& file, llvm::StringRef contents);

/// A part of such a document, which may be absent. Asking it for what it is not throws an
/// `InputError` that names its place, as in `passes[0].functions.main.idom`.
class JsonPart {
public:
  JsonPart() = default;
  /// Both must outlive this and all its parts.
  JsonPart(const std::string& file, const llvm::json::Value& document)
      : file_(&file), value_(&document) {}

  explicit operator bool() const { return value_ != nullptr; }
  /// Or absent.
  bool isNull() const { return !value_ || value_->getAsNull(); }
  llvm::json::Value json() const { return value_ ? *value_ : nullptr; }
  bool operator==(const JsonPart& other) const;

  // The parts of an absent answer are absent too.
  JsonPart operator[](llvm::StringRef key) const;
  std::map<std::string, JsonPart> entries() const;
  std::vector<JsonPart> items() const;
  /// Like `[]`, but it refuses an object that lacks the key.
  JsonPart needed(llvm::StringRef key) const;
  /// So that a misspelt key does not go unmarked.
  void allowOnly(const std::vector<std::string>& keys) const;

  bool flag() const;
  std::string text() const;
  /// One of these.
  std::string word(const std::vector<std::string>& words) const;
  /// A string as it is, or an integer in decimal.
  std::string textOrInteger() const;
  /// In decimal, from a number or a string of digits.
  std::string integer() const;

  [[noreturn]] void refuse(const std::string& why) const;

private:
  JsonPart part(const llvm::json::Value* value, const std::string& suffix) const;
  JsonPart member(llvm::StringRef key, const llvm::json::Value* value) const;
  const llvm::json::Object& object() const;
  [[noreturn]] void expected(const std::string& what) const;

  const std::string* file_ = nullptr;
  const llvm::json::Value* value_ = nullptr;
  std::string place_;
};

} // namespace passlab
