// The file in the editor: its bytes as text, and the way back.
#pragma once

#include "engine/program/input.h"

#include <QStringConverter>
#include <QStringList>

namespace passlab {

class Document {
public:
  /// A sample has no place on disk until it is saved under a name.
  Document(const SourceFile& file, bool isOnDisk);

  /// For display. It has lost any bytes that are not UTF-8.
  QString path() const { return QString::fromStdString(path_); }
  /// For the file system.
  const std::string& pathBytes() const { return path_; }
  bool isOnDisk() const { return isOnDisk_; }
  /// A new document, whose text decides its language and its ending.
  bool isUntitled() const;
  Language language() const { return language_; }
  bool isText() const { return whyNoText_.isEmpty(); }
  /// Why there is nothing to edit, as with bitcode.
  const QString& whyNoText() const { return whyNoText_; }
  /// As it was opened, with plain line ends.
  const QString& text() const { return text_; }

  /// Whether the file's own encoding has all of the text's characters.
  bool canHold(const QString& text) const;
  /// In the file's own encoding, or else in UTF-8. Each line keeps the end that it had.
  SourceFile fileOf(const QString& text) const;

private:
  void readLineEnds();
  QString withLineEnds(QString text) const;
  QByteArray encoded(const QString& text) const;

  std::string path_;
  bool isOnDisk_;
  Language language_;
  QString whyNoText_;
  QString text_;
  QStringConverter::Encoding encoding_ = QStringConverter::Utf8;
  bool hasByteOrderMark_ = false;
  /// For new lines.
  QString usualEnd_ = "\n";
  /// Of each line of `text_`, if they differ.
  QStringList ends_;
};

/// A new document's file, in the language that the text looks like.
SourceFile untitledFile(const QString& text);

/// `path` with its directory made canonical, or unchanged if that fails.
std::string getAbsolutePath(const std::string& path);

/// All at once or not at all. Returns what went wrong, or nothing.
QString writeWhole(const std::string& path, std::string_view bytes);

/// Qt's dialogs replace the bytes of a name that are not UTF-8, and the result names another file.
/// Returns the error message for such a `path`, or an empty string.
QString checkPathEncoding(const QString& path);

} // namespace passlab
