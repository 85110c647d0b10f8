// Our layout beside `dot` on what `opt -passes=dot-cfg` writes, for every function of 100 blocks
// or more.
#include "views/layout/layout.h"

#include "engine/pipeline/driver.h"
#include "tests/bench/speed/bench.h"
#include "views/diagram/sheet.h"

#include <QLineF>

#include <cstdio>
#include <sstream>

namespace passlab::bench {
namespace {

using Polyline = std::vector<layout::Point>;

/// The places where two lines cross. Lines that run together cross another at one place.
std::size_t crossingsOf(const std::vector<Polyline>& lines) {
  struct Stretch {
    QLineF line;
    std::size_t owner;
  };
  std::vector<Stretch> stretches;
  for (std::size_t owner = 0; owner < lines.size(); ++owner)
    for (std::size_t index = 1; index < lines[owner].size(); ++index) {
      auto [a, b] = std::pair(lines[owner][index - 1], lines[owner][index]);
      if (a.y > b.y)
        std::swap(a, b);
      stretches.push_back({{a.x, a.y, b.x, b.y}, owner});
    }
  std::ranges::sort(stretches, {}, [](const Stretch& stretch) { return stretch.line.y1(); });

  std::set<std::pair<long, long>> places;
  for (auto a = stretches.begin(); a != stretches.end(); ++a)
    for (auto b = a + 1; b != stretches.end() && b->line.y1() <= a->line.y2(); ++b) {
      QPointF point;
      const auto isInside = [&](const QLineF& line) {
        return QLineF(point, line.p1()).length() > 0.01 && QLineF(point, line.p2()).length() > 0.01;
      };
      if (a->owner != b->owner &&
          a->line.intersects(b->line, &point) == QLineF::BoundedIntersection && isInside(a->line) &&
          isInside(b->line))
        places.emplace(std::lround(point.x()), std::lround(point.y()));
    }
  return places.size();
}

/// From `dot -Tplain`, which gives a polyline as a spline with three points to each corner.
std::vector<Polyline> edgesIn(const std::string& plain) {
  std::vector<Polyline> edges;
  std::istringstream in(plain);
  for (std::string word; in >> word; in.ignore(1 << 30, '\n')) {
    std::size_t count = 0;
    if (word != "edge" || !(in >> word >> word >> count))
      continue;
    edges.emplace_back();
    layout::Point point;
    for (std::size_t index = 0; index < count && in >> point.x >> point.y; ++index)
      if (index % 3 == 0)
        edges.back().push_back({72 * point.x, 72 * point.y});
  }
  return edges;
}

struct Sample {
  double ours = 0;
  double theirs = 0;
  std::size_t ourCrossings = 0;
  std::size_t theirCrossings = 0;
  /// If dot too must keep the true branch on the left.
  std::size_t orderedCrossings = 0;
};

Sample measure(const trace::Trace& trace, const std::string& dotFile, bool isMedium) {
  const views::Moment moment(std::make_shared<trace::Replay>(trace), 0);
  Sample sample;
  layout::Geometry geometry;
  std::size_t edgeCount = 0;
  sample.ours = bestOf(3, [&] {
    return timeOf([&] {
      layout::Dot dot;
      const views::Sheet sheet = views::sheetAt(moment, {}, trace::Notation::Llvm);
      geometry = layOut(sheet.request, dot);
      edgeCount = sheet.request.edges.size();
    });
  });
  std::vector<Polyline> routes;
  routes.reserve(edgeCount);
  for (layout::Index edge = 0; edge < edgeCount; ++edge)
    routes.push_back(geometry.route(edge));
  sample.ourCrossings = crossingsOf(routes);
  sample.theirs = costOf({"dot", "-Tsvg", dotFile}, 1).milliseconds;
  const auto crossingsWith = [&](const char* ordering) {
    return crossingsOf(
        edgesIn(test::execute({"dot", "-Tplain", "-Gsplines=polyline", ordering, dotFile}).output));
  };
  sample.theirCrossings = crossingsWith("-Gordering=");
  sample.orderedCrossings = isMedium ? crossingsWith("-Gordering=out") : 0;
  return sample;
}

double timeOfExport(const std::string& bitcode, const std::string& function) {
  const test::Scratch scratch;
  costOf(
      {test::llvmTool("llvm-extract"), "--func", function, bitcode, "-o", scratch.path("one.bc")},
      1);
  return costOf({test::buildFile("passlab"), "export", scratch.path("one.bc"), "-o",
                 scratch.path("one.svg")},
                3)
      .milliseconds;
}

} // namespace

void measureLayout() {
  std::puts("| Function | Blocks | `dot` | Layout | Ratio | Whole export | Ratio | Crossings, "
            "`dot` / ours |\n|---|--:|--:|--:|--:|--:|--:|--:|");
  Sample medium;
  double logRatios = 0;
  int count = 0;
  for (const char* name : {"stb_image", "duktape"})
    for (const char* level : {"-O0", "-O2"}) {
      const std::string bitcode = bitcodeOf(name, level);
      const test::Scratch folder;
      costOf({test::llvmTool("opt"), "-passes=dot-cfg", "-disable-output", bitcode,
              "-cfg-dot-filename-prefix=" + folder.path("cfg")},
             1);
      Program program({{readSourceFile(bitcode)}});
      for (const trace::Trace& trace : runPasses(program, {.recording = Recording{}}).traces) {
        const std::size_t blocks = program.module().getFunction(trace.function)->size();
        if (blocks < 100)
          continue;
        const Sample sample =
            measure(trace, folder.path("cfg." + trace.function + ".dot"), blocks < 700);
        if (blocks < 700) {
          ++count;
          logRatios += std::log(sample.theirs / sample.ours);
          medium.ourCrossings += sample.ourCrossings;
          medium.theirCrossings += sample.theirCrossings;
          medium.orderedCrossings += sample.orderedCrossings;
          continue;
        }
        const double whole = timeOfExport(bitcode, trace.function);
        std::printf(
            "| `%s`, %s | %zu | %.0f ms | %.0f ms | %.0f× | %.0f ms | %.1f× | %zu / %zu |\n",
            trace.function.c_str(), level, blocks, sample.theirs, sample.ours,
            sample.theirs / sample.ours, whole, sample.theirs / whole, sample.theirCrossings,
            sample.ourCrossings);
      }
    }
  std::printf("| %d functions, geometric mean | 100–699 | | | %.1f× | | | %zu / %zu |\n", count,
              std::exp(logRatios / count), medium.theirCrossings, medium.ourCrossings);
  std::printf("\nWith `ordering=out`, `dot` has %zu crossings in those.\n",
              medium.orderedCrossings);
}

} // namespace passlab::bench
