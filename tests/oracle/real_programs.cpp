#include "tests/oracle/real_programs.h"

#include "engine/program/program.h"
#include "tests/support/files.h"

#include <filesystem>

namespace passlab::test {
namespace {

std::string required(const std::string& path, const std::string& package) {
  if (!std::filesystem::exists(path))
    throw std::runtime_error(path + " is missing. Run scripts/test, which gets it from Debian's " +
                             package + ".");
  return path;
}

} // namespace

std::string stbFile(const std::string& name) {
  return required("/usr/include/stb/" + name, "libstb-dev");
}

std::string duktapeFile(const std::string& name) {
  return required("/usr/share/duktape/" + name, "duktape-dev");
}

// Many containers install no documentation, and the examples count as that.
std::string zlibExample(const std::string& name) {
  const std::string installed = "/usr/share/doc/zlib1g-dev/examples/" + name;
  return required(std::filesystem::exists(installed) ? installed
                                                     : buildFile("zlib-examples/" + name),
                  "zlib1g-dev");
}

Input compileC(const std::string& path, const std::vector<std::string>& flags) {
  Input input{{readSourceFile(path, Language::C)}, flags};
  // Without warnings, a static function that nothing calls is not asked for either.
  input.compilerFlags.emplace_back("-w");
  return compile(std::move(input));
}

} // namespace passlab::test
