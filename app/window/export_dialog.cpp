#include "app/window/export_dialog.h"

#include "app/commands/source_protection.h"
#include "app/window/document.h"
#include "app/window/message_box.h"
#include "views/export/output.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QKeyEvent>

namespace passlab {
namespace {

QString counted(std::size_t count, const QString& noun) {
  return QString("%L1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

QString getNumberedPath(const ExportWish& wish, std::size_t number, std::size_t count) {
  return QString::fromStdString(views::numbered(wish.output.toStdString(), number, count));
}

/// Returns why the output is refused, or an empty string.
QString checkOutput(const ExportWish& wish, const Input& input) {
  std::vector<std::string> inputPaths;
  std::ranges::transform(input.files, std::back_inserter(inputPaths), &SourceFile::path);
  try {
    protectSourceFiles(inputPaths, wish.output.toStdString(), wish.format->ending);
    return checkPathEncoding(wish.output);
  } catch (const InputError& error) {
    const Diagnostic& diagnostic = error.diagnostics().front();
    return views::displayed(diagnostic.file + ": " + diagnostic.message);
  }
}

QString summaryOf(const ExportWish& wish, Session& session) {
  if (wish.allFunctions)
    return counted(session.functions().size(), "function") +
           (wish.isFolder() ? ", to a folder." : ", in one file.");
  const std::size_t pages = wish.pagesAt(session.playhead());
  if (wish.isNumbered())
    return counted(pages, "file") + ", from " +
           QFileInfo(getNumberedPath(wish, 1, pages)).fileName() + " on.";
  if (wish.format->render == views::renderDot)
    return "The boxes and arrows, for Graphviz to lay out afresh.";
  return wish.steps == ExportSteps::This ? "" : counted(pages, "page") + " in one file.";
}

bool differsFromDisk(const SourceFile& file) {
  QFile saved(QString::fromStdString(file.path));
  return !saved.open(QIODevice::ReadOnly) || saved.readAll().toStdString() != file.contents;
}

} // namespace

ExportDialog::ExportDialog(Session& session, views::DiagramPane& cfg, views::DiagramPane& graphs)
    : QDialog(&cfg), session_(session), shown_(session.playhead(), cfg, graphs) {
  setWindowTitle("Export");
  form_->setFixedWidth(320);
  command_->setAccessibleName("Command");
  command_->setReadOnly(true);
  command_->setTabChangesFocus(true);
  command_->setFont(views::fontOf({true, 12}));
  command_->setFixedHeight(68);
  commandNote_->setWordWrap(true);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(18, 16, 18, 14);
  grid->setHorizontalSpacing(18);
  grid->setVerticalSpacing(8);
  grid->addWidget(form_, 0, 0, 2, 1);
  grid->addWidget(preview_, 0, 1);
  grid->addWidget(summary_, 1, 1);
  for (QWidget* wide : std::initializer_list<QWidget*>{commandNote_, command_, error_})
    grid->addWidget(wide, grid->rowCount(), 0, 1, 2);
  grid->addLayout(makeButtonRow(), grid->rowCount(), 0, 1, 2);
  resize(1020, 600);

  retry_.setSingleShot(true);
  retry_.setInterval(50);
  connect(&retry_, &QTimer::timeout, this, &ExportDialog::refresh);
  connect(form_, &ExportForm::changed, this, &ExportDialog::refresh);
  // The file may change on disk meanwhile, and the choices are about the trace that has gone.
  connect(&session.playhead(), &views::Playhead::moved, this, [this] {
    if (isVisible() && !process_.isRunning())
      session_.playhead().isEmpty() ? reject() : ask(form_->wish().view);
  });
  connect(&previewing_, &ExportProcess::finished, this, [this](const QString& failure) {
    if (QImage image(previewFile_); failure.isEmpty() && !image.isNull())
      preview_->showImage(std::move(image));
    else
      preview_->showNote("There is no preview of this function.");
  });
  connect(&process_, &ExportProcess::finished, this, &ExportDialog::finishProcess);
  connect(&process_, &ExportProcess::progressed, this, [this](int pages, int total) {
    pages_->setText(QString("Page %L1 of %L2").arg(pages).arg(total));
    progress_->setRange(0, total);
    progress_->setValue(pages);
  });
  connect(this, &QDialog::finished, this, [this] {
    retry_.stop();
    previewing_.stop();
    process_.stop();
    page_.reset();
    preview_->showNote("");
  });
}

QLayout* ExportDialog::makeButtonRow() {
  progress_->setFixedWidth(160);
  progress_->setTextVisible(false);
  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(copyCommand_);
  row->addWidget(copyPicture_);
  row->addStretch();
  row->addWidget(pages_);
  row->addWidget(progress_);
  for (QToolButton* button : {cancel_, export_}) {
    button->setMinimumWidth(72);
    row->addWidget(button);
  }

  connect(copyCommand_, &QToolButton::clicked, this, [this] {
    QGuiApplication::clipboard()->setText(command());
    summary_->setText("The command is on the clipboard.");
  });
  connect(copyPicture_, &QToolButton::clicked, this, [this] {
    copyToClipboard(*page_);
    form_->remember();
    summary_->setText("The picture is on the clipboard.");
  });
  connect(cancel_, &QToolButton::clicked, this, [this] {
    if (!process_.isRunning())
      return reject();
    process_.stop();
    setRunning(false);
  });
  connect(export_, &QToolButton::clicked, this, &ExportDialog::run);
  return row;
}

QList<QAction*> ExportDialog::addActionsTo(QMenu& menu) {
  menu.addAction("&Export…", Qt::CTRL | Qt::Key_E, this, [this] { ask(); });
  menu.addAction("Export the second &diagram…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                 [this] { ask(shown_.secondView()); });
  menu.addSeparator();
  menu.addAction("Copy the &control flow", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                 [this] { copy("cfg"); });
  menu.addAction("Copy the &second diagram", this, [this] { copy(shown_.secondView()); });
  menu.addAction("Copy the &whole slide", this, [this] { copy("step"); });
  return menu.actions();
}

void ExportDialog::ask(const QString& view) {
  if (session_.playhead().isEmpty() || !session_.errors().empty()) {
    Q_EMIT session_.refused("only a program that compiles can be exported");
    return;
  }
  previewed_.clear();
  form_->prepare(view);
  setRunning(false);
  refresh();
  open();
}

void ExportDialog::copy(const QString& view) {
  const views::Playhead& playhead = session_.playhead();
  if (playhead.isEmpty())
    Q_EMIT session_.refused("there is no diagram to copy");
  else if (const std::optional<views::Page> page = shown_.pageOf(view, playhead.theme()))
    copyToClipboard(*page);
  else if (shown_.isSettled())
    Q_EMIT session_.refused("the diagram has not been laid out, so it cannot be copied");
  else
    QTimer::singleShot(retry_.interval(), this, [this, view] { copy(view); });
}

ExportWish ExportDialog::wish() const {
  ExportWish wish = form_->wish();
  wish.folds = page_ && !page_->isSlide() && !wish.allFunctions &&
               wish.steps != ExportSteps::BeforeAndAfter && !page_->scene->drawing.sheet->isWhole;
  return wish;
}

void ExportDialog::refresh() {
  error_->set("");
  const ExportWish chosen = form_->wish();
  const bool isComparison = chosen.steps == ExportSteps::BeforeAndAfter;
  page_ = shown_.pageOf(isComparison ? "cfg" : chosen.view, *chosen.theme);
  if (page_ && chosen.format->render == views::renderPng && chosen.scale != ExportWish().scale)
    page_->scale = chosen.scale;
  if (!page_ && !shown_.isSettled())
    retry_.start();

  if (!isComparison) {
    previewing_.stop();
    previewed_.clear();
  }
  if (isComparison)
    previewComparison(wish());
  else if (page_)
    preview_->showPage(*page_);
  else
    preview_->showNote(retry_.isActive() ? "Laying out…" : "The layout was stopped.");
  copyPicture_->setEnabled(page_ && !isComparison);
  summary_->setText(summaryOf(chosen, session_));
  command_->setPlainText(commandLine(exportWords(wish(), session_)));
  commandNote_->setText("The same from a terminal" + omissions(chosen) + ":");
}

/// The window has no scenes for it, so the command draws the present pass's page.
void ExportDialog::previewComparison(ExportWish wish) {
  const trace::Trace& trace = session_.playhead().trace();
  const std::string& present = trace.passOf(session_.playhead().step()).name;
  wish.allFunctions = false;
  wish.format = &views::formatNamed("png");
  const QSizeF cfg = page_ ? page_->area.size() : QSizeF(1, 1);
  const double fitting = 1000 / std::max(2 * cfg.width(), cfg.height());
  wish.scale = std::clamp(page_ && page_->scene->drawing.sheet->isWhole ? fitting : 0, 0.1, 1.5);
  wish.output = "preview.png";
  QStringList words = exportWords(wish, session_);
  words.insert(1, "--pass=" + QString::fromStdString(
                                  session_.runs(present) ? present : trace.passes[1].name));
  if (std::exchange(previewed_, words) == words)
    return;
  preview_->showNote("Drawing…");
  const auto scratch = std::make_shared<QTemporaryDir>();
  previewFile_ = scratch->filePath(wish.output);
  words[words.indexOf("-o") + 1] = previewFile_;
  previewing_.start(session_, words, scratch);
}

QString ExportDialog::omissions(const ExportWish& wish) const {
  QStringList left;
  if (page_ && isQuick(wish) && page_->scene->selection.entity() != trace::EntityId::None)
    left << "the selection";
  if (page_ && isQuick(wish) && !page_->scene->drawing.sheet->isWhole)
    left << "your own folds";
  if (wish.allFunctions &&
      std::ranges::any_of(session_.plan().options.assumptions,
                          [](const Assumption& each) { return !each.function.empty(); }))
    left << "the assumptions";
  if (!session_.plan().options.aliasQuestions.empty())
    left << "the alias question";
  if (session_.hasFindings())
    left << "the steps of the check";
  return (differsFromDisk(session_.request().input.files.front()) ? ", once the program is saved"
                                                                  : "") +
         (left.empty() ? "" : ", but without " + left.join(" or "));
}

/// One small page is written from the window's own scenes, so it is just what the screen shows.
bool ExportDialog::isQuick(const ExportWish& wish) const {
  constexpr std::size_t mostBoxes = 300;
  constexpr double mostPixels = 16e6;
  if (!page_ || wish.steps != ExportSteps::This || wish.allFunctions)
    return false;
  const QSizeF pixels = page_->area.size() * wish.scale;
  return page_->scene->boxes.size() <= mostBoxes &&
         (wish.format->render != views::renderPng ||
          pixels.width() * pixels.height() <= mostPixels);
}

bool ExportDialog::mayWrite(const ExportWish& wish) {
  if (const QString error = checkOutput(wish, session_.request().input); !error.isEmpty()) {
    finish(error);
    return false;
  }
  QFileInfo first(wish.output);
  if (wish.isNumbered() && !wish.isFolder())
    for (std::size_t page = 1, pages = wish.pagesAt(session_.playhead()); page <= pages; ++page)
      if (first.setFile(getNumberedPath(wish, page, pages)); first.exists())
        break;
  if (!first.exists() || (wish.isFolder() && QDir(wish.output).isEmpty()))
    return true;
  return tell(*this, first.fileName() + " exists already.",
              wish.isFolder() || wish.isNumbered() ? "Replace the files of the same names?"
                                                   : "Replace it?",
              QMessageBox::Yes | QMessageBox::Cancel) == QMessageBox::Yes;
}

void ExportDialog::run() {
  if (process_.isRunning() || !mayWrite(wish()))
    return;
  const ExportWish wanted = wish();
  form_->remember();
  error_->set("");
  // A stream can block, and only another process can be stopped.
  if (!isQuick(wanted) || os::isStream(wanted.output.toStdString())) {
    setRunning(true);
    process_.start(session_, exportWords(wanted, session_));
    return;
  }
  try {
    views::exportPage(*page_, *wanted.format, wanted.output);
    finish("");
  } catch (const views::ExportError& error) {
    finish(error.what());
  } catch (const os::OutputError& error) {
    finish(QString("cannot write it: ") + error.what());
  }
}

void ExportDialog::finish(const QString& failure) {
  setRunning(false);
  if (failure.isEmpty())
    accept();
  else
    error_->set("Not exported: " + failure + ".");
}

void ExportDialog::finishProcess(const QString& failure) {
  constexpr qsizetype maxLineCount = 8;
  finish(failure);
  const QStringList skipped = process_.skippedFunctions();
  if (failure.isEmpty() && !skipped.empty())
    tell(*parentWidget(), "The export leaves out " + counted(skipped.size(), "function") + ".",
         skipped.mid(0, maxLineCount).join('\n') + (skipped.size() > maxLineCount ? "\n…" : ""));
}

void ExportDialog::setRunning(bool isRunning) {
  form_->setEnabled(!isRunning);
  export_->setVisible(!isRunning);
  cancel_->setText(isRunning ? "Stop" : "Cancel");
  pages_->setText("Running the passes…");
  pages_->setVisible(isRunning);
  progress_->setRange(0, 0);
  progress_->setVisible(isRunning);
}

void ExportDialog::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
    run();
  else
    QDialog::keyPressEvent(event);
}

} // namespace passlab
