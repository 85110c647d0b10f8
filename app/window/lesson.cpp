#include "app/window/lesson.h"

#include "engine/program/plain_text.h"
#include "views/diagram/step_address.h"
#include "views/diagram/type.h"

#include <QDir>
#include <QRegularExpression>

namespace passlab {
namespace {

/// The window lays out a lesson itself, and must not stall.
constexpr qint64 mostKilobytes = 32;
constexpr qsizetype mostLines = 1000;

InputError faultIn(const QString& path, const QString& message) {
  return InputError(Diagnostic{.file = path.toStdString(), .message = message.toStdString()});
}

/// The last step of the kind, or of the pass if a number is too large; else the pass's first.
trace::StepIndex nearestStep(const Link& link, const trace::Trace& trace) {
  const trace::PassRun* pass = trace.findPass(link.pass);
  if (!pass)
    return 0;
  if (QString::fromStdString(link.step).toUInt() > 0)
    return pass->steps.last;
  const std::string kind = link.step.substr(0, link.step.rfind(':'));
  trace::StepIndex step = pass->steps.last;
  while (step > pass->steps.first && trace.kindOf(step).name != kind)
    --step;
  return step;
}

} // namespace

bool isLesson(const QString& path) {
  return path.endsWith(".md", Qt::CaseInsensitive);
}

QString readLesson(const QString& path) {
  QFile file(path);
  if (!QFileInfo(path).isFile())
    throw faultIn(path, "there is no such lesson");
  if (!file.open(QIODevice::ReadOnly))
    throw faultIn(path, file.errorString());
  const auto checkSize = [&](qsizetype byteCount, qsizetype maxBytes, qsizetype lineCount) {
    if (byteCount > maxBytes || lineCount > mostLines)
      throw faultIn(path, QString("a lesson can have at most %1 KB and %2 lines")
                              .arg(mostKilobytes)
                              .arg(mostLines));
  };
  // The limit applies to the UTF-8 text, which is at least a quarter as long as the file.
  constexpr qint64 maxFileBytes = 4 * (mostKilobytes * 1024 + 1);
  SourceFile text{.path = path.toStdString(),
                  .contents = file.read(maxFileBytes + 1).toStdString()};
  checkSize(std::ssize(text.contents), maxFileBytes, 0);
  makePlain(text);
  checkSize(std::ssize(text.contents), mostKilobytes * 1024,
            std::ranges::count(text.contents, '\n'));
  if (!QByteArrayView(text.contents).isValidUtf8())
    throw faultIn(path, "the lesson is not valid UTF-8; save it again in that encoding");
  return QString::fromStdString(text.contents);
}

std::vector<views::SampleLink> course() {
  std::vector<views::SampleLink> lessons;
  for (const QFileInfo& file : QDir(":/samples/course").entryInfoList({"*.md"})) {
    // A heading, a blank line, and the question in bold.
    const QStringList lines = readLesson(file.filePath()).split('\n');
    lessons.push_back({file.filePath(), lines[0].section(' ', 1), lines[2].section("**", 1, 1)});
  }
  return lessons;
}

Link linkIn(const QString& lesson, const QString& address) {
  static const QRegularExpression notRelative("^([a-zA-Z][-+.a-zA-Z0-9]*:|[/:])");
  const auto refuseUnlessRelative = [&](const QString& path) {
    if (notRelative.match(path).hasMatch())
      throw faultIn(address, "a lesson opens only files that lie relative to it");
  };
  refuseUnlessRelative(address);
  // What follows a lesson's name is a heading, for other readers of Markdown.
  const QString name = address.section('#', 0, 0);
  Link link = parseLink((isLesson(name) ? name : address).toStdString());
  const QString relative = QString::fromStdString(link.file);
  refuseUnlessRelative(relative);
  if (relative.isEmpty())
    throw faultIn(address, "the link names no file");
  const QString path = QDir::cleanPath(QFileInfo(lesson).absolutePath() + "/" + relative);
  if (!isLesson(path) && !languageOf(link.file))
    throw faultIn(relative, "a lesson opens only programs and other lessons");
  if (!QFileInfo(path).isFile())
    throw faultIn(relative, "there is no such file beside the lesson");
  link.file = path.toStdString();
  return link;
}

Landing landingOf(const Link& link, const trace::Trace& trace) {
  Landing landing;
  try {
    landing.step = views::findStep(trace, link.pass, link.step);
  } catch (const views::AddressError& error) {
    landing = {.step = nearestStep(link, trace), .staleness = views::displayed(error.what())};
  }
  landing.graph = views::graphFor(trace, landing.step);
  try {
    if (const views::Subject graph =
            views::findSubject(trace, link.view.empty() ? "cfg" : link.view))
      landing.graph = graph;
  } catch (const views::AddressError& error) {
    landing.staleness = views::displayed(error.what());
  }
  return landing;
}

} // namespace passlab
