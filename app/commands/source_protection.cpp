#include "app/commands/source_protection.h"

#include "engine/program/input.h"
#include "system/output_batch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace passlab {
namespace {

bool isForeignSource(const std::string& path, std::string_view outputExtension) {
  if (const std::optional<Language> language = languageOf(path))
    return language != languageOf("output." + std::string(outputExtension));
  // Lessons, included files, and sources that other compilers turn into IR.
  return llvm::is_contained(
      {".md", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".def", ".s", ".rs"},
      llvm::StringRef(llvm::sys::path::extension(path).lower()));
}

} // namespace

void protectSourceFiles(std::span<const std::string> inputPaths, const std::string& outputPath,
                        std::string_view outputExtension) {
  for (const std::string& inputPath : inputPaths)
    if (os::isSameRegularFile(inputPath, outputPath))
      throw InputError(Diagnostic{.file = inputPath == "-" ? outputPath : inputPath,
                                  .message = "the output would replace this input"});
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(outputPath, error);
  if (error || os::isStream(outputPath) || !std::filesystem::is_regular_file(target, error))
    return;
  for (const std::string& path : {outputPath, target.string()})
    if (isForeignSource(path, outputExtension))
      throw InputError(
          Diagnostic{.file = path, .message = "the output would replace this source file"});
}

} // namespace passlab
