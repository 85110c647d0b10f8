#include "app/window/file_keeper.h"

#include "app/window/message_box.h"

#include <QCryptographicHash>
#include <QFileDialog>
#include <QSettings>

#include <filesystem>

namespace passlab {
namespace {

constexpr qsizetype mostRecentFiles = 5;
constexpr const char* notSaved = "The file was not saved. Your text is still in the editor.";

QByteArray fingerprintOf(const SourceFile& file) {
  return QCryptographicHash::hash(file.contents, QCryptographicHash::Md5).toHex();
}

void addToRecent(const QString& path) {
  QSettings settings;
  QStringList recent = settings.value("recent").toStringList();
  recent.prepend(QFileInfo(path).absoluteFilePath());
  recent.removeDuplicates();
  settings.setValue("recent", recent.mid(0, mostRecentFiles));
}

} // namespace

std::optional<SourceFile> readAgain(const SourceFile& file) {
  try {
    if (std::error_code error; std::filesystem::is_regular_file(file.path, error))
      return readSourceFile(file.path, file.language);
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

FileKeeper::FileKeeper(QWidget& window, Session& session, SourcePane& source,
                       const Actions& actions)
    : QObject(&source), window_(window), session_(session), source_(source) {
  source.addAbove(notice_);
  connect(actions.save, &QAction::triggered, this, [this] { save(false); });
  connect(actions.saveAs, &QAction::triggered, this, [this] { save(true); });
  connect(notice_, &views::Notice::accepted, this, [this] {
    if (const auto file = readAgain(session_.request().input.files.front()))
      reload(*file);
  });

  diskPause_.setSingleShot(true);
  diskPause_.setInterval(150);
  for (const auto signal :
       {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
    connect(&watcher_, signal, &diskPause_, qOverload<>(&QTimer::start));
  connect(&diskPause_, &QTimer::timeout, this, &FileKeeper::compareWithDisk);

  draftPause_.setSingleShot(true);
  connect(&draftPause_, &QTimer::timeout, this, &FileKeeper::writeDraft);
  // Steady typing must not put the draft off, and a large one must not hold the typing up.
  const auto planDraft = [this] {
    constexpr int lettersPerMillisecond = 2000;
    if (!draftPause_.isActive())
      draftPause_.start(300 +
                        source_.editor().document()->characterCount() / lettersPerMillisecond);
  };
  connect(&source.editor(), &views::SourceEditor::edited, this, planDraft);
  connect(&source.editor(), &QPlainTextEdit::modificationChanged, this, planDraft);
  connect(&source.editor(), &QPlainTextEdit::modificationChanged, &window,
          &QWidget::setWindowModified);
  connect(&source, &SourcePane::renamed, this,
          [this] { window_.setWindowTitle(name() + "[*] – PassLab"); });
}

QString FileKeeper::name() const {
  return QFileInfo(document().path()).fileName();
}

void FileKeeper::begin() {
  fingerprint_ = fingerprintOf(session_.request().input.files.front());
  draft_->clear();
  notice_->set("");
  watch();
  if (document().isOnDisk())
    addToRecent(document().path());
}

void FileKeeper::resume(const Draft& draft, std::unique_ptr<DraftFile> file) {
  draft_ = std::move(file);
  fingerprint_ = draft.fingerprint;
  source_.editor().document()->setModified(true);
  compareWithDisk();
}

bool FileKeeper::save(bool asksForName) {
  if (!document().isText()) {
    tell(window_, "There is nothing to save.", document().whyNoText());
    return true;
  }
  const std::string path =
      asksForName || !document().isOnDisk() ? askForPath() : document().pathBytes();
  if (path.empty() || !confirmWriting(path))
    return false;
  SourceFile file = source_.file();
  if (const QString failure = writeWhole(path, file.contents); !failure.isEmpty()) {
    tell(window_, notSaved,
         QString::fromStdString(path) + ": " + failure +
             "\nMake room, or choose another place with Save as.");
    return false;
  }
  if (path != document().pathBytes() || !document().isOnDisk()) {
    file.path = path;
    file.language = languageOf(file.path).value_or(file.language);
  }
  reload(file);
  addToRecent(document().path());
  return true;
}

std::string FileKeeper::askForPath() {
  const QString path = QFileDialog::getSaveFileName(&window_, "Save the program",
                                                    QString::fromStdString(source_.file().path));
  const QString error = checkPathEncoding(path);
  if (error.isEmpty())
    return path.toStdString();
  tell(window_, notSaved, path + ": " + error + ". Choose another name or directory.");
  return {};
}

bool FileKeeper::confirmWriting(const std::string& path) {
  const auto confirm = [this](const QString& what, const QString& why) {
    return tell(window_, what, why, QMessageBox::Save | QMessageBox::Cancel) == QMessageBox::Save;
  };
  if (document().isOnDisk() && path == document().pathBytes())
    if (const auto onDisk = readAgain(session_.request().input.files.front());
        onDisk && fingerprintOf(*onDisk) != fingerprint_ &&
        !confirm(name() + " has changed on disk. Save over it?",
                 "The changes that another program made would be lost."))
      return false;
  return document().canHold(source_.editor().text()) ||
         confirm("Save " + name() + " as UTF-8?",
                 "Its encoding lacks some of the characters that you typed. Its other letters "
                 "will be saved as the editor shows them.");
}

bool FileKeeper::confirmLeaving() {
  if (!isModified())
    return true;
  const int choice =
      tell(window_, "Save your changes to " + name() + "?", "Otherwise they are lost.",
           QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return choice == QMessageBox::Discard || (choice == QMessageBox::Save && save(false));
}

bool FileKeeper::confirmClosing() {
  if (!confirmLeaving())
    return false;
  source_.editor().document()->setModified(false);
  draft_->clear();
  return true;
}

/// A file that is replaced drops out of the watch, and one that is gone shows only in its folder.
void FileKeeper::watch() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.empty())
    watcher_.removePaths(watched);
  const std::vector<SourceFile>& files = session_.request().input.files;
  for (std::size_t index = document().isOnDisk() ? 0 : 1; index < files.size(); ++index) {
    const QFileInfo file(QString::fromStdString(files[index].path));
    watcher_.addPath(file.exists() ? file.absoluteFilePath() : file.absolutePath());
  }
}

void FileKeeper::compareWithDisk() {
  watch();
  const std::vector<SourceFile>& files = session_.request().input.files;
  for (std::size_t index = 1; index < files.size(); ++index)
    if (const auto linked = readAgain(files[index]); linked && *linked != files[index])
      session_.setFile(index, *linked);
  if (!document().isOnDisk())
    return;

  const std::optional<SourceFile> onDisk = readAgain(files.front());
  if (!onDisk) {
    notice_->set(name() + " can no longer be read from the disk." +
                 (document().isText() ? " Save to keep this text." : ""));
    source_.editor().document()->setModified(document().isText());
  } else if (fingerprintOf(*onDisk) == fingerprint_) {
    notice_->set("");
    if (isModified() && source_.file().contents == onDisk->contents)
      source_.editor().document()->setModified(false);
  } else if (const SourceFile own = source_.file(); isModified() &&
                                                    fingerprintOf(own) != fingerprint_ &&
                                                    own.contents != onDisk->contents) {
    notice_->set(name() + " has changed on disk, and differs from your text.", "Reload");
  } else {
    reload(*onDisk);
  }
}

void FileKeeper::reload(const SourceFile& file) {
  fingerprint_ = fingerprintOf(file);
  source_.replace(file);
  draft_->clear();
  notice_->set("");
  watch();
}

void FileKeeper::writeDraft() {
  if (!isModified()) {
    draft_->clear();
    return;
  }
  Draft draft{session_.request().input, document().isOnDisk(), fingerprint_};
  draft.input.files.front() = source_.file();
  if (const QString failure = draft_->write(draft); !failure.isEmpty())
    notice_->set("Your edits would not survive a crash, so save them soon: " + failure + ".");
}

} // namespace passlab
