// The `passlab export` command that does what the dialog asks for, and a process that runs it.
#pragma once

#include "app/window/session.h"
#include "views/export/export.h"

namespace passlab {

enum class ExportSteps : std::uint8_t { This, Chapter, Pass, All, Range, BeforeAndAfter };

struct ExportWish {
  /// As `--view` takes it.
  QString view;
  ExportSteps steps = ExportSteps::This;
  /// For `Range`; within one pass.
  trace::StepRange range;
  bool allFunctions = false;
  const views::Format* format = nullptr;
  double scale = 2;
  const views::Theme* theme = nullptr;
  bool folds = false;
  QString output;

  bool isFolder() const { return allFunctions && format->name != std::string_view("pdf"); }
  bool isNumbered() const { return steps != ExportSteps::This && !format->write; }
  /// Of the function on show.
  trace::StepRange stepsAt(const views::Playhead& playhead) const;
  std::size_t pagesAt(const views::Playhead& playhead) const;
};

/// The words after `passlab`. The session must have a trace.
QStringList exportWords(const ExportWish& wish, Session& session);
/// As a shell reads it.
QString commandLine(const QStringList& words);

/// It runs on the window's own program, so unsaved text is exported too.
class ExportProcess : public QObject {
  Q_OBJECT

public:
  explicit ExportProcess(QObject* parent) : QObject(parent) {}
  ~ExportProcess() override;

  /// Stops any earlier one.
  /// `scratch` is for its temporary files. It goes when the process has, even if the window is
  /// killed.
  void start(const Session& session, QStringList words,
             const std::shared_ptr<QTemporaryDir>& scratch = std::make_shared<QTemporaryDir>());
  /// No signal follows, and the command leaves no part of a file.
  void stop();
  bool isRunning() const { return process_ != nullptr; }
  /// The reason for each function that the last export left out.
  const QStringList& skippedFunctions() const { return skippedFunctions_; }

Q_SIGNALS:
  void progressed(int pages, int total);
  /// `failure` is empty if it did what was asked.
  void finished(const QString& failure);

private:
  void readErrors();
  void finish();

  QProcess* process_ = nullptr;
  QString lastWords_;
  QStringList skippedFunctions_;
};

} // namespace passlab
