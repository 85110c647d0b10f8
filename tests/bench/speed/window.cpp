// The real window, painted off screen at 1500 × 940, with its worker processes.
#include "app/window/main_window.h"
#include "tests/bench/speed/bench.h"

#include <QApplication>
#include <QWheelEvent>

#include <cstdio>
#include <random>
#include <unistd.h>

namespace passlab::bench {
namespace {

constexpr const char* smallFile = "samples/loops/nested.c";

class TimedWindow {
public:
  TimedWindow() : window_(QString::fromStdString(test::buildFile("passlab"))) {
    window_.resize(1500, 940);
  }

  Session& session() { return window_.session(); }
  views::Playhead& playhead() { return session().playhead(); }
  views::DiagramPane& cfg() { return window_.workbench().cfg(); }

  void open(const std::string& path) {
    window_.openFiles({QString::fromStdString(path)});
    window_.show();
    awaitPicture();
  }

  /// Until the CFG shows the present step, and has been painted.
  void awaitPicture() {
    while (session().isBusy() || !cfg().view().scene() ||
           cfg().view().scene()->moment != playhead().moment())
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
  }

  void settle() {
    while (!window_.workbench().isSettled())
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }

  /// The user acts that many milliseconds after all has come to rest.
  double timeToPicture(const std::function<void()>& action, int pause = 0) {
    settle();
    rest(pause);
    return timeOf([&] {
      action();
      awaitPicture();
    });
  }

private:
  static void rest(int milliseconds) {
    QEventLoop resting;
    QTimer::singleShot(milliseconds, &resting, &QEventLoop::quit);
    resting.exec();
  }

  MainWindow window_;
};

void printSpread(const std::string& work, const std::vector<double>& times) {
  const auto inFrame = std::ranges::count_if(times, [](double time) { return time <= 16; });
  std::printf("| %s | median %.1f ms; 99%% within %.1f ms; %.1f%% within 16 ms | |\n", work.c_str(),
              quantile(times, 0.5), quantile(times, 0.99), 100.0 * inFrame / times.size());
}

void measureSteps(TimedWindow& window, const std::string& where) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): each run takes the same steps.
  views::Playhead& playhead = window.playhead();
  std::vector<double> steps;
  std::vector<double> seeks;
  for (int place = 0; place < 40; ++place) {
    for (int jump = 0; jump < 5; ++jump)
      seeks.push_back(window.timeToPicture(
          [&] { playhead.seek(random() % playhead.trace().lastStep()); }, 100));
    for (int move = 0; move < 12; ++move)
      steps.push_back(window.timeToPicture([&] { playhead.moveByStep(move < 8 ? 1 : -1); }, 100));
  }
  printSpread("A step forward or back, " + where, steps);
  printSpread("A seek to any step, " + where, seeks);
}

void measurePanning(TimedWindow& window, const std::string& where) {
  std::vector<double> times;
  for (int turn = 0; turn < 300; ++turn) {
    const bool zooms = turn % 3 == 0;
    QWheelEvent wheel({300, 300}, {}, {}, {0, (zooms ? turn < 150 : turn % 60 < 30) ? -120 : 120},
                      Qt::NoButton, zooms ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase,
                      false);
    times.push_back(
        window.timeToPicture([&] { QApplication::sendEvent(&window.cfg().view(), &wheel); }));
  }
  printSpread("Pan or zoom, " + where, times);
}

/// Of this process and its children, with each shared page counted once.
double megabytesInUse() {
  const std::string self = std::to_string(getpid());
  const QString children = test::contentsOf("/proc/self/task/" + self + "/children").c_str();
  double total = 0;
  for (const QString& process : (children + self.c_str()).split(' ')) {
    const std::string usage = test::contentsOf("/proc/" + process.toStdString() + "/smaps_rollup");
    total += std::stod(usage.substr(usage.find("Pss:") + 4)) / 1024;
  }
  return total;
}

void measureOpening() {
  const std::string self = QApplication::applicationFilePath().toStdString();
  const test::Scratch scratch;
  std::string thirtyLines;
  for (const char* sample : {smallFile, "samples/local-refs/sum_even.c",
                             "samples/dominators/search.c", "samples/indvars/stride.c"})
    thirtyLines += test::contentsOf(test::projectFile(sample));
  const std::string source = scratch.write("a.c", thirtyLines);
  const double peer =
      costOf({test::llvmTool("clang"), "-O0", "-Xclang", "-disable-O0-optnone",
              "-fno-discard-value-names", "-emit-llvm", "-c", source, "-o", scratch.path("a.bc")},
             5)
          .milliseconds +
      costOf({test::llvmTool("opt"), "-passes=mem2reg,loop-simplify,indvars",
              "-print-changed=dot-cfg", "-dot-cfg-dir=" + scratch.path(""), "-disable-output",
              scratch.path("a.bc")},
             5)
          .milliseconds;
  std::printf(
      "| Starting on a %td-line C file, to the first picture | %.0f ms | %.0f ms: clang, and "
      "`opt -print-changed=dot-cfg` |\n",
      std::ranges::count(thirtyLines, '\n'),
      costOf({self, "--first-picture", source}, 5).milliseconds, peer);

  std::printf(
      "| Starting on duktape's bitcode, to the first picture | %.0f ms | %.0f ms: `opt` with "
      "five passes |\n",
      costOf({self, "--first-picture", bitcodeOf("duktape")}, 3).milliseconds,
      costOf({test::llvmTool("opt"),
              "-passes=mem2reg,instsimplify,simplifycfg,loop-simplify,indvars",
              bitcodeOf("duktape"), "-o", scratch.path("b.bc")},
             3)
          .milliseconds);
}

void measureSmallFile() {
  TimedWindow window;
  window.open(test::projectFile(smallFile));
  const std::string text = test::contentsOf(test::projectFile(smallFile));
  std::vector<double> edits;
  for (int edit = 0; edit < 15; ++edit) {
    const QString edited =
        QString::fromStdString(text).replace("return 1", "return " + QString(edit + 1, '1'));
    const SourceFile file{test::projectFile(smallFile), Language::C, edited.toStdString()};
    edits.push_back(window.timeToPicture([&] { window.session().setFile(0, file); }));
  }
  std::printf("| An edit, to the new picture | median %.0f ms | |\n", quantile(edits, 0.5));
  measureSteps(window, "small function");
}

void measureDuktape() {
  TimedWindow window;
  window.open(bitcodeOf("duktape"));
  const std::vector<FunctionInfo> functions = window.session().functions();
  const std::string largest = std::ranges::max(functions, {}, &FunctionInfo::blocks).symbol;
  const auto choose = [&](const std::string& symbol) {
    // Nobody picks the next function in less.
    return window.timeToPicture([&] { window.session().setFunction(symbol); }, 600);
  };
  std::vector<double> times;
  for (std::size_t index = 1; index < functions.size(); index += 24)
    times.push_back(choose(functions[index].symbol));
  std::printf(
      "| Choosing another function of duktape | 95%% within %.0f ms; the largest %.0f ms | |\n",
      quantile(times, 0.95), choose(largest));

  measureSteps(window, "largest function");
  std::printf("| Memory of all processes, largest function on view | %.0f MB | |\n",
              megabytesInUse());
  window.playhead().seek(0);
  window.cfg().toggleAllFolds();
  measurePanning(window, "largest function unfolded");
}

} // namespace

void showFirstPicture(const std::string& path) {
  TimedWindow().open(path);
}

void measureWindow() {
  std::puts("| Work | PassLab | Peer |\n|---|---|---|");
  measureOpening();
  measureSmallFile();
  measureDuktape();
}

} // namespace passlab::bench
