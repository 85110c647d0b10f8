#include "tests/bench/speed/bench.h"
#include "tests/oracle/real_programs.h"

#include <QApplication>
#include <QSettings>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <cstdio>
#include <filesystem>

namespace passlab::bench {

std::string bitcodeOf(const std::string& program, const std::string& level) {
  std::string path = test::buildFile(program + level + ".bc");
  if (!std::filesystem::exists(path))
    costOf({test::llvmTool("clang"), level, "-Xclang", "-disable-O0-optnone",
            "-fno-discard-value-names", "-emit-llvm", "-w", "-c", "-xc",
            "-DSTB_IMAGE_IMPLEMENTATION", "-o", path,
            program == "duktape" ? test::duktapeFile("duktape.c") : test::stbFile(program + ".h")},
           1);
  return path;
}

Cost costOf(const std::vector<std::string>& words, int runs, const std::string& output) {
  const std::string program = llvm::sys::findProgramByName(words.front()).get();
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  // A child's peak memory starts at its parent's, so a small program must stand between us.
  const test::Scratch scratch;
  const std::string memory = scratch.path("memory");
  std::vector<llvm::StringRef> timed{"/usr/bin/time", "-f", "%M", "-o", memory, program};
  timed.insert(timed.end(), arguments.begin() + 1, arguments.end());
  const double milliseconds = bestOf(runs, [&] {
    return timeOf([&] {
      if (llvm::sys::ExecuteAndWait(timed.front(), timed, std::nullopt, {"", output, ""}) != 0)
        throw std::runtime_error(llvm::join(words, " ") + " failed");
    });
  });
  return {milliseconds, std::stod(test::contentsOf(memory)) / 1024};
}

double timeOf(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double bestOf(int runs, const std::function<double()>& measure) {
  double best = measure();
  while (--runs > 0)
    best = std::min(best, measure());
  return best;
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::min(values.size() - 1, static_cast<std::size_t>(share * values.size()))];
}

} // namespace passlab::bench

int main(int count, char** words) {
  using namespace passlab::bench;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
  const QApplication application(count, words);
  const passlab::test::Scratch settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path("").c_str());
  QApplication::setOrganizationName("PassLab");
  QApplication::setStyle("Fusion");

  const std::vector<std::string> asked(words + 1, words + count);
  if (asked.size() == 2 && asked[0] == "--first-picture") {
    showFirstPicture(asked[1]);
    return 0;
  }
  for (const auto& [name, measure] :
       {std::pair("window", &measureWindow), std::pair("layout", &measureLayout),
        std::pair("passes", &measurePasses), std::pair("growth", &measureGrowth),
        std::pair("export", &measureExport)})
    if (asked.empty() || std::ranges::count(asked, name) > 0) {
      std::printf("\n## %s\n\n", name);
      measure();
    }
}
