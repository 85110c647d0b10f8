#include "views/export/worksheet.h"

#include "app/commands/commands.h"
#include "app/commands/offscreen.h"
#include "app/commands/source_protection.h"
#include "engine/pipeline/pass_table.h"
#include "engine/program/comments.h"
#include "engine/program/pasted_text.h"
#include "engine/program/plain_text.h"
#include "engine/trace/excerpt.h"
#include "views/export/output.h"
#include "views/layout/layout.h"
#include "views/layout/limit.h"

#include <QBuffer>
#include <QFileInfo>
#include <QRegularExpression>

#include <filesystem>

namespace passlab {
namespace {

/// A longer file is cut down to the function's own lines.
constexpr qsizetype longestSource = 120;

/// The pass that is asked about and the one that it needs, or the chosen passes as far as that one.
std::vector<std::string> passesFor(const Arguments& arguments) {
  const std::string pass = passOnView(arguments);
  if (const std::string_view needed = findPass(pass).worksBestAfter; !arguments.hasChosenPasses)
    return needed.empty() ? std::vector{pass} : std::vector{std::string(needed), pass};
  const auto last = std::ranges::find(arguments.passes, pass);
  if (last == arguments.passes.end())
    throw InputError("the pass '" + pass + "' is not among the --passes");
  return {arguments.passes.begin(), last + 1};
}

void checkOutputs(const Arguments& arguments) {
  const auto resolvePath = [](const std::string& path) {
    std::error_code error; // Writing to `path` reports it.
    const std::filesystem::path resolved =
        std::filesystem::weakly_canonical("." / std::filesystem::path(path), error);
    return error ? path : resolved.string();
  };
  if (!arguments.key.empty() && resolvePath(arguments.key) == resolvePath(arguments.output))
    throw InputError(
        Diagnostic{.file = arguments.key, .message = "the key would replace the sheet"});
  for (const std::string& path : {arguments.output, arguments.key}) {
    if (path.empty())
      continue;
    if (QFileInfo(QString::fromStdString(path)).suffix().toLower() != "pdf" && !os::isStream(path))
      throw InputError(Diagnostic{.file = path, .message = "the name must end in .pdf"});
    protectSourceFiles(arguments.files, path, "pdf");
  }
}

void addSource(views::Worksheet& sheet, SourceFile file, const trace::Trace& trace) {
  // The diagram shows all of bitcode and of a graph, whose labels and styles may state answers.
  if (isBitcode(file.contents) || file.language == Language::Dot)
    return;
  makePlain(file);
  Notes ignoredNotes;
  removePastedMarkup(file, ignoredNotes);
  QString text =
      QString::fromStdString(stripComments(file.contents, file.language)).replace('\t', "    ");
  while (text.endsWith('\n'))
    text.chop(1);
  for (const QString& line : text.split('\n'))
    sheet.source << views::displayed(line.toStdString());
  if (sheet.source.size() <= longestSource)
    return;

  std::set<std::uint32_t> lines;
  for (const trace::Entity& entity : trace.entities)
    if (entity.sourceLine > 0 && entity.kind != trace::EntityKind::Function &&
        !entity.llvmLabel.starts_with('@'))
      lines.insert(entity.sourceLine);
  // From the function's heading to its closing brace.
  sheet.firstLine = lines.empty() ? 1 : std::max<int>(1, *lines.begin() - 1);
  sheet.source = sheet.source.mid(sheet.firstLine - 1,
                                  lines.empty() ? 0 : *lines.rbegin() + 2 - sheet.firstLine);
}

void trimLeadingBlankLines(views::Worksheet& sheet) {
  for (; !sheet.source.empty() && sheet.source.front().isEmpty(); ++sheet.firstLine)
    sheet.source.removeFirst();
}

QString remarkOn(const Arguments& arguments) {
  QStringList parts;
  for (const std::string& earlier : std::span(arguments.passes).first(arguments.passes.size() - 1))
    parts << "after " + views::displayed(titleOfPass(earlier));
  for (const PassDescription* pass : passTable())
    if (pass->variant && std::ranges::count(arguments.passes, pass->name) > 0)
      parts << views::displayed(pass->variant(arguments.options));
  for (const Assumption& assumption : arguments.options.assumptions)
    parts << views::displayed("assuming that " + assumption.value + " is in " + assumption.low +
                              ".." + assumption.high);
  parts << QString("seed %1").arg(arguments.seed);
  return parts.join(" · ");
}

/// The function as the last pass receives it. Loops are concealed unless the default pipeline has
/// found them by then, since a loop's outline and back edges reveal dominators and frontiers too.
trace::Trace makeInputExcerpt(const trace::Replay& replay) {
  const trace::PassRun& pass = replay.trace().passes.back();
  trace::Trace excerpt = excerptThrough(replay, pass, pass.steps.first - 1);
  const std::vector<std::string> order = defaultPasses();
  if (std::ranges::find(order, pass.name) <= std::ranges::find(order, "loops")) {
    excerpt.changes.emplace_back(trace::ConcealLoops{true});
    ++excerpt.steps.back().changesEnd;
  }
  return excerpt;
}

std::shared_ptr<const views::Scene> diagramBefore(const trace::Replay& replay,
                                                  trace::Notation notation) {
  constexpr std::size_t mostBlocks = 300;
  const auto moment = std::make_shared<const views::Moment>(
      std::make_shared<const trace::Replay>(makeInputExcerpt(replay)), 0);
  if (moment->after().listing.order.size() > mostBlocks)
    throw InputError("a worksheet has room for at most 300 blocks; choose a smaller --function");
  const auto sheet = std::make_shared<const views::Sheet>(views::sheetAt(*moment, {}, notation));
  layout::Dot dot;
  try {
    return std::make_shared<const views::Scene>(views::sceneOf(
        {sheet, std::make_shared<layout::Geometry>(layOut(sheet->request, dot))}, moment));
  } catch (const layout::TooLargeError& error) {
    throw InputError(std::string("the diagram is too large to draw: ") + error.what());
  }
}

[[noreturn]] void refuseEmpty(const Arguments& arguments, const trace::Trace& trace) {
  const trace::PassRun& pass = trace.passes.back();
  throw InputError("in " + trace.function + ", " + pass.name + " decides nothing to ask about" +
                   (pass.summary.empty() ? "" : " (" + pass.summary + ")") +
                   "; choose another --function" +
                   (arguments.hasChosenPasses ? "" : ", or run other --passes before it"));
}

/// Without its dates and its random id, so that the same seed gives the same bytes. Blanks keep the
/// file's offsets.
os::ContentWriter pdfOf(const std::vector<views::Page>& pages) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  views::writePdf(buffer, [&](const views::TakePage& take) { std::ranges::for_each(pages, take); });
  QString text = QString::fromLatin1(buffer.data());
  static const QRegularExpression stamp(
      R"(/(Creation|Mod)Date \(D:[^)]*\)|/ID \[ <\w+> <\w+> \]| xmp:\w+Date="[^"]*"| xmpMM:DocumentID="[^"]*")");
  for (const QRegularExpressionMatch& match : stamp.globalMatch(QString(text)))
    text.replace(match.capturedStart(), match.capturedLength(),
                 QString(match.capturedLength(), ' '));
  return [bytes = text.toLatin1().toStdString()](const os::ByteSink& sink) { sink(bytes); };
}

/// One batch, so that a failure never leaves a sheet beside the key of another.
void writeBoth(const Arguments& arguments, const views::Worksheet& sheet) {
  const views::Theme& theme = views::themeNamed("print");
  try {
    os::OutputBatch batch;
    batch.addFile(arguments.output, pdfOf(questionPages(sheet, theme)));
    if (!arguments.key.empty())
      batch.addFile(arguments.key, pdfOf(keyPages(sheet, theme)));
    batch.commit();
  } catch (const views::ExportError& error) {
    throw InputError(Diagnostic{.file = arguments.output, .message = error.what()});
  }
}

} // namespace

void worksheet(Arguments arguments) {
  // Qt writes a PDF's fonts in the order of a hash table.
  QHashSeed::setDeterministicGlobalSeed();
  checkOutputs(arguments);
  arguments.passes = passesFor(arguments);
  const Input files = readFiles(arguments);
  const trace::Replay replay(recordOneFunction(arguments, files));
  const trace::Trace& trace = replay.trace();
  const trace::PassRun& pass = trace.passes.back();

  const trace::Notation notation = arguments.notation.value_or(trace::Notation::Llvm);
  views::Worksheet sheet{
      .remark = remarkOn(arguments),
      .fileName = QFileInfo(views::displayed(files.files.front().path)).fileName(),
      .questions = questionsOnPaper(replay, pass, {arguments.questions, arguments.seed}, notation),
      .firstStep = pass.steps.first};
  // The remark prints each assumed range.
  std::erase_if(sheet.questions, [&](const trace::Question& question) {
    return trace.kindOf(question.step).name == "assume";
  });
  if (sheet.questions.empty())
    refuseEmpty(arguments, trace);
  const trace::Text& function = trace[trace.steps.front().arguments.front().text];
  sheet.title = views::displayed(pass.title + ": ") +
                views::stringOf(function, trace, trace::Notation::Textbook);
  addSource(sheet, files.files.front(), trace);
  trimLeadingBlankLines(sheet);
  const Offscreen fonts;
  sheet.diagram = diagramBefore(replay, notation);
  writeBoth(arguments, sheet);
}

} // namespace passlab
