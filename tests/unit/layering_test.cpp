// Includes run one way: app → views → engine → system.
#include "tests/support/files.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace passlab::test {
namespace {

struct Rule {
  /// Patterns for a file's path, and for what it must not include.
  const char* files;
  const char* forbidden;
};

constexpr const char* graphviz = "^(graphviz/|cgraph\\.h|gvc\\.h)";
constexpr std::array rules{
    Rule{"^(app|engine|system|views)/", "^tests/"},
    Rule{"^system/", "^(app/|engine/|views/|llvm/|Q)"},
    // Only system/ has any C header but Graphviz's, such as unistd.h or sys/mman.h.
    Rule{"^(app|engine|views/(diagram|paint|export|widgets))/", "^[a-z_]+\\.h$"},
    Rule{"^(app|engine|views)/", "^(sys/|linux/|unistd|fcntl|dlfcn|malloc)"},
    Rule{"^engine/", "^(app/|views/|Q)"},
    Rule{"^engine/trace/",
         "^(llvm/|engine/(program|recording|passes|pipeline|execution|comparison)/)"},
    Rule{"^engine/program/", "^engine/(recording|passes|pipeline|execution|comparison)/"},
    Rule{"^engine/recording/", "^engine/(passes|pipeline|execution|comparison)/"},
    Rule{"^engine/passes/", "^engine/(pipeline|execution|comparison)/"},
    Rule{"^engine/pipeline/", "^engine/(execution|comparison)/"},
    Rule{"^views/",
         "^(app/|llvm/|engine/(program|recording|passes|pipeline|execution|comparison)/)"},
    Rule{"^views/layout/", "^(Q|engine/|views/(diagram|paint|export|widgets)/)"},
    Rule{"^views/diagram/", "^views/(paint|export|widgets)/"},
    Rule{"^views/paint/", "^views/(export|widgets)/"},
    Rule{"^views/export/", "^views/widgets/"},
    Rule{"^(app|engine|views/(diagram|paint|export|widgets))/", graphviz},
    // The window's own process runs neither the passes nor the layout.
    Rule{"^(app/window|views/widgets)/",
         "^(llvm/|engine/pipeline/driver|engine/execution/check|views/layout/(dot|layout)\\.)"},
};

std::vector<std::string> wrongIncludes(const std::string& path, const std::string& text) {
  const llvm::Regex include("^ *# *include *[<\"](.*)[>\"]");
  std::vector<std::string> wrong;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (line.contains("include") && include.match(line, &parts) &&
        (parts[1].contains("..") || std::ranges::any_of(rules, [&](const Rule& rule) {
           return llvm::Regex(rule.files).match(path) &&
                  llvm::Regex(rule.forbidden).match(parts[1]);
         })))
      wrong.push_back(parts[1].str());
  }
  return wrong;
}

TEST(Layers, IncludeOnlyDownwards) {
  std::size_t checked = 0;
  for (const char* layer : {"app", "engine", "system", "views"})
    for (const std::filesystem::path& path :
         std::filesystem::recursive_directory_iterator(projectFile(layer)))
      if (path.extension() == ".h" || path.extension() == ".cpp") {
        ++checked;
        EXPECT_THAT(wrongIncludes(path.lexically_relative(projectFile("")), contentsOf(path)),
                    testing::IsEmpty())
            << path;
      }
  EXPECT_GT(checked, 100U);
}

TEST(Layers, AnIncludeInTheWrongDirectionIsCaught) {
  const std::string text = "#include <QWidget>\n#include \"engine/passes/loops/pass.h\"\n"
                           "#include <gvc.h>\n#include \"engine/trace/text.h\"\n";
  EXPECT_THAT(wrongIncludes("engine/passes/x.cpp", text), testing::ElementsAre("QWidget", "gvc.h"));
  EXPECT_THAT(wrongIncludes("views/widgets/x.cpp", text),
              testing::ElementsAre("engine/passes/loops/pass.h", "gvc.h"));
}

} // namespace
} // namespace passlab::test
