// Exports, as whole processes, beside the pages that LLVM's own printer makes.
#include "tests/bench/speed/bench.h"

#include <QDir>

#include <cstdio>

namespace passlab::bench {
namespace {

int pagesIn(const std::string& pdf) {
  const QString facts = QString::fromStdString(test::execute({"pdfinfo", pdf}).output);
  return facts.section("Pages:", 1).section('\n', 0, 0).toInt();
}

/// Returns the milliseconds for each page.
double printRow(const char* name, Cost cost, int pages) {
  std::printf("| %s | %d | %.2f | %.1f | %.0f |\n", name, pages, cost.milliseconds / 1000,
              cost.milliseconds / pages, cost.megabytes);
  return cost.milliseconds / pages;
}

} // namespace

void measureExport() {
  const test::Scratch scratch;
  const std::string pdf = scratch.path("out.pdf");
  const auto measure = [&](const char* name, std::vector<std::string> words, int runs) {
    words.insert(words.begin(), {test::buildFile("passlab"), "export", "-o", pdf});
    const Cost cost = costOf(words, runs);
    return printRow(name, cost, pagesIn(pdf));
  };
  std::printf("| Export | Pages | s | ms a page | Peak MB |\n|---|--:|--:|--:|--:|\n");

  const std::string sample = test::projectFile("samples/loops/nested.c");
  measure("nested.c, diagrams", {sample, "--to", "199"}, 3);
  measure("nested.c, slides", {sample, "--view", "step", "--to", "199"}, 3);

  // The same program and passes each time, so that only the number of pages differs.
  const std::string image = bitcodeOf("stb_image");
  for (const char* last : {"99", "999", "2999"})
    measure("stbi__parse_png_file, slides",
            {image, "--function", "stbi__parse_png_file", "--view", "step", "--to", last}, 1);

  const double ours =
      measure("stb_image, before and after", {image, "--all-functions", "--before-after"}, 1);
  const Cost peer = costOf({test::llvmTool("opt"), "-passes=mem2reg,loop-simplify,indvars",
                            "-print-changed=dot-cfg", "-dot-cfg-dir=" + scratch.path(""),
                            "-disable-output", image},
                           1);
  const double theirs = printRow("stb_image, `opt -print-changed=dot-cfg`", peer,
                                 QDir(scratch.path("").c_str()).entryList({"diff_*.pdf"}).size());
  std::printf("\nA page of ours takes %.3f of the time of one of opt's.\n", ours / theirs);
}

} // namespace passlab::bench
