// Copies of unsaved text, which outlast a crash. Each window has one file, and holds its lock.
//
// A file is one line of JSON, and then the bytes that saving would have written.
#pragma once

#include "engine/program/input.h"

#include <QDateTime>
#include <QLockFile>

namespace passlab {

struct Draft {
  /// Only the first file's contents are kept.
  Input input;
  bool isOnDisk = false;
  /// Of the bytes on disk that the edits started from.
  QByteArray fingerprint;
  QDateTime time;
};

/// The file stays when this object goes, unless it has been cleared.
class DraftFile {
public:
  /// One that no window has used.
  DraftFile();
  /// Those whose windows are gone, the newest first. Each is now the caller's.
  static std::vector<std::unique_ptr<DraftFile>> abandoned();

  const QString& path() const { return path_; }
  /// Returns what went wrong, or nothing.
  QString write(const Draft& draft);
  /// Nothing if it is damaged, or in another version's format.
  std::optional<Draft> read() const;
  void clear();

private:
  explicit DraftFile(QString path);

  QString path_;
  QLockFile lock_;
};

} // namespace passlab
