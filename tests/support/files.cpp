#include "tests/support/files.h"

#include "engine/program/input.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace passlab::test {

namespace fs = std::filesystem;

std::string projectFile(const std::string& path) {
  return SOURCE_FOLDER "/" + path;
}

std::string buildFile(const std::string& path) {
  return BUILD_FOLDER "/" + path;
}

std::string llvmTool(const std::string& name) {
  return LLVM_TOOLS "/" + name;
}

std::vector<std::string> programsIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const fs::path& path : fs::recursive_directory_iterator(projectFile(folder)))
    if (languageOf(path.string()).value_or(Language::Dot) != Language::Dot)
      paths.push_back(path.lexically_relative(SOURCE_FOLDER));
  std::ranges::sort(paths);
  return paths;
}

std::string contentsOf(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

Scratch::Scratch() {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("passlab-test", folder))
    throw std::system_error(error);
  folder_ = folder.str();
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& contents) const {
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

Finished execute(const std::vector<std::string>& words, const std::string& input) {
  constexpr unsigned seconds = 240;
  const auto program = llvm::sys::findProgramByName(words.front());
  if (!program)
    throw std::system_error(program.getError(), words.front());
  const Scratch scratch;
  const std::string in = scratch.write("in", input);
  const std::string out = scratch.path("out");
  const std::string errors = scratch.path("errors");
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  const int status =
      llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt, {in, out, errors}, seconds);
  return {status, contentsOf(out), contentsOf(errors)};
}

Finished passlab(std::vector<std::string> words, const std::string& input) {
  words.insert(words.begin(), buildFile("passlab"));
  return execute(words, input);
}

} // namespace passlab::test
