// `passlab export`: picks the steps of each function, and sends their pages to one file or many.
#include "app/commands/commands.h"
#include "app/commands/export_traces.h"
#include "app/commands/offscreen.h"
#include "app/commands/source_protection.h"
#include "app/commands/terminal.h"
#include "system/process.h"
#include "views/diagram/step_address.h"
#include "views/export/before_after.h"
#include "views/export/output.h"

#include <QElapsedTimer>

#include <numeric>

namespace passlab {
namespace {

using views::Format;
using views::Page;
using views::TakePage;

/// What the options come to, before any program is read.
struct Order {
  explicit Order(const Arguments& arguments)
      : output(arguments.output), isStream(os::isStream(output)) {
    const ExportChoices& choices = arguments.exporting;
    if (output.empty())
      throw InputError("-o needs a path");
    const bool hasEnds = !choices.from.empty() || !choices.to.empty() || !choices.steps.empty();
    // Ends without a pass count through the whole trace, whatever the view.
    pass = hasEnds && arguments.pass.empty() ? "" : passOnView(arguments);
    hasManySteps = choices.allSteps || hasEnds || !choices.chapter.empty() ||
                   (choices.beforeAfter && pass.empty());

    // Only for its extension: it has lost any bytes that are not UTF-8.
    const QString outputText = QString::fromStdString(output);
    if (output == "-" && choices.format.empty())
      throw InputError("-o - needs --format");
    isFolder =
        choices.allFunctions && !isStream && !outputText.endsWith(".pdf", Qt::CaseInsensitive);
    if (isFolder && choices.format.empty())
      throw InputError("--all-functions needs a .pdf file, or a folder and a --format");
    format = choices.format.empty() ? &views::formatOf(outputText, hasManySteps)
                                    : &views::formatNamed(choices.format.c_str());
    const std::string name = format->name;
    // A page that cannot step is seldom what is meant.
    hasManySteps |= name == "html" && arguments.step.empty();

    if (choices.allFunctions && !isFolder && name != "pdf")
      throw InputError("--all-functions with --format " + name + " needs a folder");
    if (format->isDescription && (arguments.view == "step" || choices.beforeAfter))
      throw InputError("the format " + name + " describes one diagram, so it cannot hold " +
                       (choices.beforeAfter ? "--before-after" : "--view step"));
    if (choices.beforeAfter && !format->holdsColumns())
      throw InputError("--before-after needs the format pdf, svg, png or tikz");
    if (choices.scale > 0 && name != "png")
      throw InputError("--scale is for PNG only");
    if (isStream && isNumbered())
      throw InputError("--format " + name +
                       " writes a file for each step, so -o cannot be a stream");
  }

  bool isNumbered() const { return hasManySteps && !format->write; }

  std::string output;
  bool isStream;
  const Format* format = nullptr;
  /// Empty for the program as loaded, or for all passes if there are many steps.
  std::string pass;
  bool hasManySteps = false;
  bool isFolder = false;
};

class Progress {
public:
  Progress(const ExportChoices& choices, std::size_t total)
      : total_(total), isQuiet_(choices.quiet), isLive_(choices.forWindow || isTerminal_) {
    sinceShown_.start();
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (isTerminal_ && isShown_)
      std::cerr << "\r\033[K";
  }

  void advance() {
    ++done_;
    if (isQuiet_ || sinceShown_.elapsed() < (isLive_ ? 100 : 1000))
      return;
    std::cerr << "Page " + std::to_string(done_) + " of " + std::to_string(total_) +
                     (isTerminal_ ? "\r" : "\n");
    isShown_ = true;
    sinceShown_.restart();
  }

private:
  bool isTerminal_ = os::errorsGoToTerminal();
  std::size_t total_;
  bool isQuiet_;
  bool isLive_;
  std::size_t done_ = 0;
  bool isShown_ = false;
  QElapsedTimer sinceShown_;
};

/// One function's share of the export.
struct Part {
  trace::Trace trace;
  std::vector<trace::StepIndex> steps;
  std::size_t pages = 0;
};

class Exporter {
public:
  Exporter(const Arguments& arguments, const Order& order, std::vector<trace::Trace> traces)
      : arguments_(arguments), choices_(arguments.exporting), order_(order) {
    std::vector<std::string> faults;
    for (trace::Trace& trace : traces)
      try {
        std::vector<trace::StepIndex> steps = stepsOf(trace);
        const std::size_t pages = !choices_.beforeAfter ? steps.size()
                                  : order_.pass.empty() ? trace.passes.size() - 1
                                                        : 1;
        parts_.push_back({std::move(trace), std::move(steps), pages});
        pages_ += pages;
      } catch (const views::AddressError& error) {
        faults.emplace_back(error.what());
      }
    if (pages_ == 0)
      throw InputError(faults.empty() ? "--before-after needs a pass to run" : faults.front());
    if (!choices_.quiet)
      for (const std::string& fault : faults)
        reportSkippedFunction(fault);
    progress_.emplace(choices_, pages_);
  }

  void run() {
    if (order_.isFolder || order_.isNumbered())
      writeMany();
    else
      os::writeOutput(order_.output, views::adaptToSink([&](QIODevice& device) {
                        views::writePages(device, *order_.format, [&](const TakePage& take) {
                          exportEachPart([&](Part part) { makePages(std::move(part), take); });
                        });
                      }));
    progress_.reset();
    if (choices_.quiet || !(order_.hasManySteps || choices_.allFunctions || choices_.forWindow))
      return;
    const std::string summary = "Wrote " + std::to_string(writtenPageCount_) +
                                (writtenPageCount_ == 1 ? " page to " : " pages to ") +
                                (order_.isNumbered() && !order_.isFolder
                                     ? views::numbered(order_.output, 1, pages_) + " and on"
                                     : order_.output);
    // A stream may be standard output itself.
    if (order_.isStream && !choices_.forWindow)
      printError(summary);
    else
      printLine(summary);
  }

private:
  std::vector<trace::StepIndex> stepsOf(const trace::Trace& trace) const {
    if (!choices_.steps.empty())
      return views::findListed(trace, order_.pass, choices_.steps);
    const trace::StepRange range = rangeOf(trace);
    std::vector<trace::StepIndex> steps(range.size());
    std::iota(steps.begin(), steps.end(), range.first);
    return steps;
  }

  trace::StepRange rangeOf(const trace::Trace& trace) const {
    if (!choices_.chapter.empty())
      return views::findChapter(trace, order_.pass, choices_.chapter);
    if (order_.hasManySteps)
      return views::findSteps(trace, order_.pass, choices_.from, choices_.to);
    const trace::StepIndex step = views::findStep(trace, order_.pass, arguments_.step);
    return {step, step};
  }

  views::Staging staging() const {
    return {arguments_.notation.value_or(trace::Notation::Llvm),
            &views::themeNamed(arguments_.theme), arguments_.fold,
            choices_.frame == "whole"  ? views::Framing::Whole
            : choices_.frame == "near" ? views::Framing::Near
                                       : views::Framing::Automatic};
  }

  Page diagramAt(views::Storyboard& board, trace::StepIndex step, views::Subject subject) const {
    const views::Theme& theme = *staging().theme;
    const Page page = views::diagramPage(board.sceneAt(step, subject), theme);
    // Among the pages of other functions, it must say which it is.
    if (choices_.allFunctions && !order_.isFolder)
      return views::columnsPage(views::displayed(page.moment().trace().passOf(step).title),
                                {{page.title(), page.scene}}, theme);
    return order_.hasManySteps ? page : views::pageAlone(page, *order_.format);
  }

  void makePages(Part part, const TakePage& take) {
    const auto finish = [&](Page page) {
      page.scale = choices_.scale;
      take(page);
      ++writtenPageCount_;
      progress_->advance();
    };
    if (choices_.beforeAfter)
      return views::makeBeforeAndAfter(std::move(part.trace), order_.pass, staging(), dot_, finish);
    const bool isSlide = arguments_.view == "step";
    const views::Subject subject =
        views::findSubject(part.trace, isSlide ? "cfg" : arguments_.view);
    views::Storyboard board(std::make_shared<trace::Replay>(std::move(part.trace)), staging(),
                            dot_);
    for (const trace::StepIndex step : part.steps)
      finish(isSlide ? board.slideAt(step) : diagramAt(board, step, subject));
  }

  /// With `--all-functions`, a function past a drawing limit is reported and skipped. The pages
  /// that it has already added to a single PDF stay.
  void exportEachPart(const std::function<void(Part)>& exportPart) {
    for (Part& part : parts_) {
      const std::string symbol = views::displayed(part.trace.function).toStdString();
      const std::size_t earlierPageCount = writtenPageCount_;
      try {
        exportPart(std::move(part));
      } catch (const views::ExportError& error) {
        if (!choices_.allFunctions)
          throw;
        const std::size_t keptPageCount = writtenPageCount_ - earlierPageCount;
        const std::string reason =
            "in " + symbol +
            (keptPageCount > 0 ? " after page " + std::to_string(keptPageCount) : "") + ", " +
            error.what();
        if (writtenPageCount_ == 0 && &part == &parts_.back())
          throw views::ExportError(reason);
        reportSkippedFunction(reason);
      }
    }
  }

  void addFiles(os::OutputBatch& batch, Part part, const std::string& path) {
    const auto addFile = [&](const std::string& filePath, const views::Fill& fill) {
      protectSourceFiles(arguments_.files, filePath, order_.format->ending);
      batch.addFile(filePath, views::adaptToSink(fill));
    };
    if (!order_.isNumbered())
      return addFile(path, [&](QIODevice& device) {
        views::writePages(device, *order_.format,
                          [&](const TakePage& take) { makePages(std::move(part), take); });
      });
    const std::size_t count = part.pages;
    std::size_t number = 0;
    makePages(std::move(part), [&](const Page& page) {
      addFile(views::numbered(path, ++number, count),
              [&](QIODevice& device) { device.write(order_.format->render(page)); });
    });
  }

  void writeMany() {
    const std::filesystem::path output = order_.output;
    os::OutputBatch batch(order_.isFolder ? output : output.parent_path());
    views::FileNames names;
    exportEachPart([&](Part part) {
      const std::string path =
          order_.isFolder
              ? output / (names.of(part.trace.function).toStdString() + "." + order_.format->ending)
              : output;
      const std::size_t fileCount = batch.size();
      const std::size_t pageCount = writtenPageCount_;
      try {
        addFiles(batch, std::move(part), path);
      } catch (const views::ExportError&) {
        batch.truncate(fileCount);
        writtenPageCount_ = pageCount;
        throw;
      }
    });
    batch.commit();
  }

  const Arguments& arguments_;
  const ExportChoices& choices_;
  const Order& order_;
  std::vector<Part> parts_;
  std::size_t pages_ = 0;
  std::size_t writtenPageCount_ = 0;
  std::optional<Progress> progress_;
  layout::Dot dot_;
};

/// What comes after the pass on view cannot show.
Arguments withoutLaterPasses(Arguments arguments, const Order& order) {
  if ((order.pass.empty() && order.hasManySteps) || !arguments.exporting.steps.empty())
    return arguments;
  const auto last = std::ranges::find(arguments.passes, order.pass);
  arguments.passes.erase(last == arguments.passes.end() ? arguments.passes.begin() : last + 1,
                         arguments.passes.end());
  return arguments;
}

} // namespace

void exportView(const Arguments& arguments) {
  try {
    const Order order(arguments);
    if (!order.isFolder && !order.isNumbered())
      protectSourceFiles(arguments.files, order.output, order.format->ending);
    std::vector<trace::Trace> traces = tracesToExport(withoutLaterPasses(arguments, order));
    const Offscreen fonts;
    Exporter(arguments, order, std::move(traces)).run();
  } catch (const views::AddressError& error) {
    throw InputError(error.what());
  } catch (const views::ExportError& error) {
    throw InputError(Diagnostic{.file = arguments.output, .message = error.what()});
  }
}

} // namespace passlab
