// Keeps the editor's text and the file on disk from losing each other's changes: it saves, asks
// before text is dropped, follows changes on disk, and keeps a draft against a crash.
#pragma once

#include "app/window/drafts.h"
#include "app/window/source_pane.h"

#include <QFileSystemWatcher>

namespace passlab {

class FileKeeper : public QObject {
public:
  FileKeeper(QWidget& window, Session& session, SourcePane& source, const Actions& actions);

  /// Once the session and the editor have a new program.
  void begin();
  /// After `begin`, if the program is that draft. Its file is from now on this window's.
  void resume(const Draft& draft, std::unique_ptr<DraftFile> file);
  /// Says whether the text is safe to drop.
  bool confirmLeaving();
  /// The same, for a window that then needs no draft.
  bool confirmClosing();

private:
  const Document& document() const { return *source_.document(); }
  QString name() const;
  bool isModified() const { return source_.editor().document()->isModified(); }

  /// Says whether it was saved.
  bool save(bool asksForName);
  /// Empty if the user cancels, or if the chosen path is refused.
  std::string askForPath();
  bool confirmWriting(const std::string& path);
  void watch();
  void compareWithDisk();
  void reload(const SourceFile& file);
  void writeDraft();

  QWidget& window_;
  Session& session_;
  SourcePane& source_;
  views::Notice* notice_ = new views::Notice("info");
  /// Of the bytes that were last read from the file, or written to it.
  QByteArray fingerprint_;
  QFileSystemWatcher watcher_;
  /// Other programs save in several steps.
  QTimer diskPause_;
  std::unique_ptr<DraftFile> draft_ = std::make_unique<DraftFile>();
  QTimer draftPause_;
};

/// Nothing if the file cannot be read, or is no plain file: reading a pipe could take for ever.
std::optional<SourceFile> readAgain(const SourceFile& file);

} // namespace passlab
