// What the user hands in, and what can be wrong with it. Plain values, without LLVM.
#pragma once

#include "engine/program/line_marks.h"

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace passlab {

/// The engine does not read `Dot`: the application turns it into IR first.
enum class Language : std::uint8_t { C, Cpp, Ir, Dot };

/// The language that a file's ending stands for. `Ir` covers text and bitcode.
std::optional<Language> languageOf(std::string_view path);

struct SourceFile {
  std::string path;
  Language language = Language::C;
  /// The bytes to use, which in the editor differ from those on disk. The path need not exist.
  std::string contents;
  /// Set by `compile`, as it replaces the text.
  LineMarks lineMarks;

  bool operator==(const SourceFile&) const = default;
};

/// The canonical paths of the files and directories that clang may read, besides the system
/// headers. Without a value, it may read any file.
using ReadablePaths = std::optional<std::vector<std::string>>;

/// Several files are linked into one program. The first is "the user's own file".
struct Input {
  std::vector<SourceFile> files;
  std::vector<std::string> compilerFlags;
  /// Set for a program that a lesson opens.
  ReadablePaths readablePaths;

  bool operator==(const Input&) const = default;
};

struct Diagnostic {
  /// Empty if the fault lies in no file.
  std::string file;
  /// From 1; 0 if unknown.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string message;

  /// `file:line:column: error: message`
  std::string toString() const;
};

/// A fault in the user's program or request, as opposed to one of ours.
class InputError : public std::runtime_error {
public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  explicit InputError(Diagnostic diagnostic) : InputError(std::vector{std::move(diagnostic)}) {}
  explicit InputError(const std::string& message) : InputError(Diagnostic{.message = message}) {}

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
  std::vector<Diagnostic> diagnostics_;
};

/// Reads a file, or standard input for `-`. Without a language, the ending decides.
SourceFile readSourceFile(const std::string& path, std::optional<Language> language = {});

} // namespace passlab
