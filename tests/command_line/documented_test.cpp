// The manual's commands, run as they are written there.
#include "tests/support/files.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>

namespace passlab::test {
namespace {

/// The shell blocks of a page in which a line starts with `passlab`, but for whole scripts.
std::vector<std::string> examplesIn(llvm::StringRef page) {
  std::vector<std::string> examples;
  while (!(page = page.split("```sh").second).empty())
    if (const llvm::StringRef block = page.split("```").first;
        block.contains("\npasslab ") && !block.contains("#!"))
      examples.push_back(block.str());
  return examples;
}

/// A command that would open the window exports the moment that it names instead.
Finished runInEmptyFolder(const std::string& example) {
  const Scratch scratch;
  std::filesystem::create_directory_symlink(projectFile("samples"), scratch.path("samples"));
  return execute({"sh", "-ec", R"(cd "$1"; program=$2
      passlab() {
        case $1 in
          *.*) "$program" export "$@" -o window.svg ;;
          *) "$program" "$@" ;;
        esac
      })" + example,
                  "sh", scratch.path(""), buildFile("passlab")});
}

TEST(Documented, EveryCommandWorks) {
  std::vector<std::filesystem::path> pages{projectFile("README.md")};
  std::ranges::copy(std::filesystem::directory_iterator(projectFile("docs")),
                    std::back_inserter(pages));
  std::size_t count = 0;
  for (const std::filesystem::path& page : pages)
    for (const std::string& example :
         examplesIn(page.extension() == ".md" ? contentsOf(page) : "")) {
      const Finished run = runInEmptyFolder(example);
      EXPECT_EQ(run.status, 0) << page << example << run.errors;
      ++count;
    }
  EXPECT_GE(count, 6U);
}

TEST(Documented, ACommandThatNoLongerWorksIsCaught) {
  EXPECT_EQ(runInEmptyFolder("\npasslab steps samples/loops/nested.c --gone\ntrue").status, 2);
  EXPECT_EQ(runInEmptyFolder("\npasslab samples/loops/gone.c").status, 2);
}

} // namespace
} // namespace passlab::test
