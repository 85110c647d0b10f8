#include "engine/program/input.h"

#include "engine/program/limits.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace passlab {
namespace {

std::string readUpToLimit(const std::string& path) {
  const auto refuse = [&](std::string why) {
    throw InputError(Diagnostic{.file = path, .message = std::move(why)});
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (!file)
    refuse(std::strerror(errno));
  // A pipe tells its size only by ending.
  constexpr std::size_t most = limits::fileMegabytes * limits::megabyte;
  std::error_code isPipe;
  const std::uintmax_t told = std::filesystem::file_size(path, isPipe);
  const std::uintmax_t size = isPipe ? 0 : told;
  std::string bytes;
  bytes.reserve(size <= most ? size : 0);
  for (std::array<char, 1 << 16> piece; !std::feof(file);) {
    const std::size_t count = std::fread(piece.data(), 1, piece.size(), file);
    if (std::ferror(file))
      refuse(std::strerror(errno));
    if (size > most || bytes.size() + count > most)
      refuse("the file is larger than " + std::to_string(limits::fileMegabytes) +
             " MB, which is the limit");
    bytes.append(piece.data(), count);
  }
  return bytes;
}

} // namespace

std::optional<Language> languageOf(std::string_view path) {
  const llvm::StringRef extension = llvm::sys::path::extension(path);
  // As in clang and GCC, case distinguishes these two from C.
  if (extension == ".C" || extension == ".H")
    return Language::Cpp;
  return llvm::StringSwitch<std::optional<Language>>(extension.lower())
      .Cases({".c", ".h", ".i"}, Language::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".cp", ".ii"}, Language::Cpp)
      .Cases({".hpp", ".hh", ".hxx", ".h++"}, Language::Cpp)
      .Cases({".cppm", ".ccm", ".cxxm", ".c++m", ".iim"}, Language::Cpp)
      .Cases({".ll", ".bc"}, Language::Ir)
      .Cases({".dot", ".gv"}, Language::Dot)
      .Default(std::nullopt);
}

std::string Diagnostic::toString() const {
  std::string place = file.empty() ? "passlab" : file;
  if (line != 0)
    place += ":" + std::to_string(line) + ":" + std::to_string(column);
  return place + ": error: " + message;
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(diagnostics.front().toString()), diagnostics_(std::move(diagnostics)) {}

SourceFile readSourceFile(const std::string& path, std::optional<Language> language) {
  const bool isStandardInput = path == "-";
  if (!language && isStandardInput)
    throw InputError("standard input needs --language c, c++, llvm or dot");
  std::string bytes = readUpToLimit(path);
  if (!language)
    language = languageOf(path);
  if (!language)
    throw InputError(Diagnostic{
        .file = path,
        .message = "the name's ending tells no language; use .c, .cpp, .ll, .bc or .dot"});
  return {isStandardInput ? "<stdin>" : path, *language, std::move(bytes)};
}

} // namespace passlab
