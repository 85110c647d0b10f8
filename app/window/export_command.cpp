#include "app/window/export_command.h"

#include "app/commands/export_traces.h"
#include "app/commands/option_words.h"
#include "engine/execution/narration.h"
#include "engine/pipeline/pass_table.h"

#include <QRegularExpression>

namespace passlab {
namespace {

QString textOf(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QStringList programWords(const ExportWish& wish, const Session& session) {
  const Plan& plan = session.plan();
  QStringList words;
  if (const SourceFile& own = session.request().input.files.front();
      languageOf(own.path) != own.language)
    words << "--language" << textOf(wordFor(own.language, languageWords));
  if (wish.allFunctions)
    words << "--all-functions";
  else if (session.functions().size() > 1 && session.function())
    words << "--function=" + textOf(session.function()->symbol);
  if (plan.passes != defaultPasses()) {
    QStringList passes;
    std::ranges::transform(plan.passes, std::back_inserter(passes), textOf);
    words << "--passes" << passes.join(',');
  }
  if (plan.options.ssa != Options().ssa)
    words << "--ssa" << textOf(wordFor(plan.options.ssa, ssaWords));
  if (plan.options.aliasMode != Options().aliasMode)
    words << "--alias-mode" << textOf(wordFor(plan.options.aliasMode, aliasModeWords));
  for (const Assumption& assumption : plan.options.assumptions)
    if (assumption.function.empty() || (!wish.allFunctions && assumption.function == plan.function))
      words << "--assume" << textOf(assumption.toString());
  if (plan.recording->details)
    words << "--details";
  return words;
}

QStringList stepWords(const ExportWish& wish, const views::Playhead& playhead) {
  if (wish.steps == ExportSteps::BeforeAndAfter)
    return {"--before-after"};
  if (wish.steps == ExportSteps::All)
    // By itself, another diagram keeps to the pass that builds it.
    return wish.view == "cfg" || wish.view == "step" ? QStringList{"--all-steps"}
                                                     : QStringList{"--from", "0"};
  const trace::Trace& trace = playhead.trace();
  const trace::StepRange steps = wish.stepsAt(playhead);
  const trace::PassRun& pass = trace.passOf(steps.first);
  if (wish.steps == ExportSteps::This && pass.name.empty())
    return {"--step", "last"};
  // `--pass` names the first run of a pass that can be listed.
  if (pass.name.empty() || pass.name == execution::pseudoPass.name ||
      trace.findPass(pass.name) != &pass)
    return {"--from", QString::number(steps.first), "--to", QString::number(steps.last)};

  const auto numberOf = [&](trace::StepIndex step) {
    return QString::number(step - pass.steps.first + 1);
  };
  QStringList words{"--pass", textOf(pass.name)};
  if (wish.steps == ExportSteps::This)
    words << "--step" << (wish.allFunctions ? "last" : numberOf(steps.first));
  else if (wish.steps == ExportSteps::Pass)
    words << "--all-steps";
  else if (wish.steps == ExportSteps::Chapter)
    words << "--chapter"
          << QString::number(&trace.chapterOf(steps.first) - &trace.chapterOf(pass.steps.first) +
                             1);
  else
    words << "--from" << numberOf(steps.first) << "--to" << numberOf(steps.last);
  return words;
}

} // namespace

trace::StepRange ExportWish::stepsAt(const views::Playhead& playhead) const {
  switch (steps) {
  case ExportSteps::This:
    return {playhead.step(), playhead.step()};
  case ExportSteps::Chapter:
    return playhead.trace().chapterOf(playhead.step()).steps;
  case ExportSteps::Pass:
    return playhead.trace().passOf(playhead.step()).steps;
  case ExportSteps::Range:
    return range;
  case ExportSteps::All:
  case ExportSteps::BeforeAndAfter:
    break;
  }
  return {0, playhead.trace().lastStep()};
}

std::size_t ExportWish::pagesAt(const views::Playhead& playhead) const {
  return steps == ExportSteps::BeforeAndAfter ? playhead.trace().passes.size() - 1
                                              : stepsAt(playhead).size();
}

QStringList exportWords(const ExportWish& wish, Session& session) {
  const Input& input = session.request().input;
  QStringList words{"export"};
  for (const SourceFile& file : input.files)
    words << (file.path.starts_with('-') && file.path != "-" ? "./" : "") + textOf(file.path);
  words << "-o" << wish.output;
  const bool hasManyPages = wish.steps != ExportSteps::This;
  if (wish.isFolder() || &views::formatOf(wish.output, hasManyPages) != wish.format)
    words << "--format" << wish.format->name;
  if (wish.view != "cfg" && wish.steps != ExportSteps::BeforeAndAfter)
    words << "--view" << wish.view;
  words << stepWords(wish, session.playhead()) << programWords(wish, session);

  if (session.playhead().notation() == trace::Notation::Textbook)
    words << "--notation" << "textbook";
  if (wish.theme != &views::themes().front())
    words << "--theme" << textOf(wish.theme->name);
  if (wish.format->render == views::renderPng && wish.scale != ExportWish().scale)
    words << "--scale" << QString::number(wish.scale);
  if (wish.folds)
    words << "--fold";
  if (!input.compilerFlags.empty())
    words << "--";
  std::ranges::transform(input.compilerFlags, std::back_inserter(words), textOf);
  return words;
}

QString commandLine(const QStringList& words) {
  static const QRegularExpression plain(R"(\A[\w@%+=:,./-]+\z)");
  QString line = "passlab";
  for (QString word : words)
    line += " " + (plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'");
  return line;
}

ExportProcess::~ExportProcess() {
  stop();
  for (QProcess* process : findChildren<QProcess*>())
    process->waitForFinished();
}

void ExportProcess::start(const Session& session, QStringList words,
                          const std::shared_ptr<QTemporaryDir>& scratch) {
  stop();
  lastWords_.clear();
  skippedFunctions_.clear();
  process_ = new QProcess(this);
  prepareWorker(*process_, *scratch);
  connect(process_, &QObject::destroyed, [scratch] {});
  process_->setReadChannel(QProcess::StandardError);
  connect(process_, &QProcess::readyRead, this, &ExportProcess::readErrors);
  connect(process_, &QProcess::finished, this, &ExportProcess::finish);
  connect(process_, &QProcess::finished, process_, &QObject::deleteLater);
  words.insert(1, "--for-window");
  process_->start(session.executable(), words);
  if (!process_->waitForStarted()) {
    process_->deleteLater();
    Q_EMIT finished(std::exchange(process_, nullptr)->errorString());
    return;
  }
  process_->write(QByteArray::fromStdString(encode(WorkerRequest(session.request()))));
  process_->closeWriteChannel();
}

void ExportProcess::stop() {
  if (QProcess* process = std::exchange(process_, nullptr)) {
    process->disconnect(this);
    // Asked rather than killed, so that it never stops between two of its files.
    process->terminate();
  }
}

void ExportProcess::readErrors() {
  static const QRegularExpression progress(R"(^Page (\d+) of (\d+)$)");
  while (process_ && process_->canReadLine()) {
    const QString line = QString(process_->readLine()).trimmed();
    if (const QRegularExpressionMatch match = progress.match(line); match.hasMatch())
      Q_EMIT progressed(match.captured(1).toInt(), match.captured(2).toInt());
    else if (line.startsWith(skippedFunctionPrefix))
      skippedFunctions_ << line.sliced(qstrlen(skippedFunctionPrefix));
    else if (!line.isEmpty())
      lastWords_ = line;
  }
}

void ExportProcess::finish() {
  readErrors();
  QProcess& process = *std::exchange(process_, nullptr);
  // Only one that has done its work sums it up. Its status is 0 too if something else stopped it.
  if (!process.readAllStandardOutput().isEmpty())
    Q_EMIT finished("");
  else
    Q_EMIT finished(lastWords_.isEmpty() ? "its process was ended"
                                         : lastWords_.section("error: ", -1));
}

} // namespace passlab
