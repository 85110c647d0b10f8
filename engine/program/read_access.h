// Keeps clang from reading files that the user has not allowed. Plain values, without LLVM.
//
// The kernel enforces this, so it covers `#include`, `#embed`, `.incbin` and symbolic links alike.
#pragma once

#include "engine/program/input.h"

namespace passlab {

/// As a readable path, it allows every file.
constexpr const char* rootDirectory = "/";

/// The program does not compile unless `path` is added to its readable paths.
class ReadDenied : public InputError {
public:
  ReadDenied(Diagnostic diagnostic, std::string path)
      : InputError(std::move(diagnostic)), path_(std::move(path)) {}

  /// Canonical. It is `rootDirectory` if the kernel cannot restrict reads.
  const std::string& path() const { return path_; }

private:
  std::string path_;
};

/// The absolute path with symbolic links resolved, or empty if `path` does not exist.
std::string resolvePath(const std::string& path);

/// Whether `path` resolves to one of the canonical `roots`, or to a file below one.
bool isWithin(const std::vector<std::string>& roots, const std::string& path);

bool isRestricted(const ReadablePaths& readablePaths);

/// Starts clang with `arguments` and returns its process id. It can read only `readablePaths`, its
/// own installation, the system headers and the directory of `errorFile`, which receives its
/// standard error. Throws `InputError`.
int spawnRestrictedCompiler(const std::vector<std::string>& arguments, const std::string& errorFile,
                            std::vector<std::string> readablePaths);

/// Throws `ReadDenied` if one of clang's `errors` results from `readablePaths`.
void throwIfReadDenied(const ReadablePaths& readablePaths, const std::vector<Diagnostic>& errors);

} // namespace passlab
