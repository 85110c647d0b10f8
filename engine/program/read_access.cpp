#include "engine/program/read_access.h"

#include "engine/program/limits.h"
#include "engine/program/scratch_folder.h"
#include "system/read_restriction.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <filesystem>

namespace passlab {
namespace {

namespace fs = std::filesystem;

/// What `clang` reads for any program: its executable, shared libraries and configuration files,
/// and the system include directories. They vary by installation, so a verbose run lists them.
std::vector<std::string> queryToolchainPaths(const std::string& clang) {
  const ScratchFolder scratch;
  const std::string log = scratch.write("log", "");
  llvm::sys::ExecuteAndWait(
      "/usr/bin/env", {"env", "LD_DEBUG=libs", clang, "-v", "-fsyntax-only", "-xc++", "/dev/null"},
      std::nullopt, {"", "", log}, limits::compileSeconds);
  // /usr/bin and /bin have the interpreter if `clang` is a wrapper script.
  std::vector<std::string> paths{clang, "/usr/bin", "/bin", "/dev/null", "/etc/ld.so.cache"};
  const std::string output = scratch.read("log");
  const llvm::StringRef searchList = llvm::StringRef(output)
                                         .split("#include <...> search starts here:\n")
                                         .second.split("\nEnd of search list.")
                                         .first;
  for (const llvm::StringRef directory : llvm::split(searchList, '\n'))
    paths.push_back(directory.trim().str());
  for (const llvm::StringRef line : llvm::split(output, '\n'))
    for (const char* label : {"calling init: ", "InstalledDir: ", "Configuration file: "})
      if (line.contains(label))
        paths.push_back(line.split(label).second.str());
  return paths;
}

/// The file that `error` says clang could not open, or empty.
fs::path getUnreadFile(const Diagnostic& error) {
  const llvm::StringRef message = error.message;
  const std::string quoted = message.split('\'').second.rsplit('\'').first.str();
  // `#embed` reports any failure as a missing file, by the name that the source has.
  if (message.ends_with("' file not found"))
    return fs::path(error.file).parent_path() / quoted;
  // From the preprocessor, and from the assembler's `.incbin` and `.include`.
  return message.starts_with("cannot open file '") || message.starts_with("Could not find inc")
             ? quoted
             : "";
}

} // namespace

std::string resolvePath(const std::string& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

bool isWithin(const std::vector<std::string>& roots, const std::string& path) {
  const fs::path resolved = resolvePath(path);
  return llvm::any_of(roots, [&](const fs::path& root) {
    return !root.empty() && std::ranges::mismatch(root, resolved).in1 == root.end();
  });
}

bool isRestricted(const ReadablePaths& readablePaths) {
  return readablePaths && !llvm::is_contained(*readablePaths, rootDirectory);
}

int spawnRestrictedCompiler(const std::vector<std::string>& arguments, const std::string& errorFile,
                            std::vector<std::string> readablePaths) {
  if (!os::canRestrictReads())
    throw ReadDenied({.message = "the lesson's program was not compiled, since this kernel lacks "
                                 "Landlock and cannot restrict which files it includes"},
                     rootDirectory);
  // `PASSLAB_CLANG` does not change within a process.
  static const std::vector<std::string> toolchainPaths = queryToolchainPaths(arguments.front());
  llvm::append_range(readablePaths, toolchainPaths);
  readablePaths.push_back(fs::path(errorFile).parent_path());
  try {
    return os::spawnRestricted({arguments, errorFile, limits::compileMegabytes, readablePaths});
  } catch (const std::system_error& error) {
    throw InputError(std::string("cannot restrict the files that clang reads: ") + error.what());
  }
}

void throwIfReadDenied(const ReadablePaths& readablePaths, const std::vector<Diagnostic>& errors) {
  if (!isRestricted(readablePaths))
    return;
  for (Diagnostic error : errors) {
    const std::string path = resolvePath(getUnreadFile(error));
    if (path.empty() || fs::is_directory(path) || isWithin(*readablePaths, path))
      continue;
    error.message = path + " is outside the lesson's directory, and was not read";
    throw ReadDenied(std::move(error), path);
  }
}

} // namespace passlab
