#include "app/window/document.h"

#include "engine/program/limits.h"
#include "engine/program/plain_text.h"
#include "system/output_batch.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace passlab {

Document::Document(const SourceFile& file, bool isOnDisk)
    : path_(file.path), isOnDisk_(isOnDisk), language_(file.language) {
  if (isBitcode(file.contents))
    whyNoText_ = "Bitcode has no text to edit.";
  else if (file.contents.size() > limits::editorMegabytes * limits::megabyte)
    whyNoText_ = QString("The editor takes files of up to %1 MB.").arg(limits::editorMegabytes);
  if (!isText())
    return;
  const auto marked = QStringConverter::encodingForData(file.contents);
  hasByteOrderMark_ = marked.has_value();
  encoding_ = marked.value_or(QStringConverter::Utf8);
  text_ = QStringDecoder(encoding_).decode(file.contents);
  // Latin-1 gives any bytes back as they were.
  if (encoded(text_) != QByteArrayView(file.contents)) {
    encoding_ = QStringConverter::Latin1;
    hasByteOrderMark_ = false;
    text_ = QString::fromLatin1(file.contents);
  }
  readLineEnds();
}

bool Document::isUntitled() const {
  return !isOnDisk_ && path_.starts_with("untitled.");
}

/// The editor starts a new line at each of these ends, and forgets which it was.
void Document::readLineEnds() {
  const std::array<QString, 6> known{"\n", "\r\n", "\r", "\u2029", "\uFDD0", "\uFDD1"};
  if (std::none_of(known.begin() + 2, known.end(),
                   [&](const QString& end) { return text_.contains(end[0]); }))
    return;
  std::array<qsizetype, known.size()> counts{};
  QString plain;
  plain.reserve(text_.size());
  for (QStringView rest = text_; !rest.empty();) {
    const auto* end = std::ranges::find_if(known, [&](const QString& each) {
      return rest.front() == each.front() && rest.startsWith(each);
    });
    plain += end == known.end() ? rest.front() : '\n';
    rest = rest.sliced(end == known.end() ? 1 : end->size());
    if (end != known.end()) {
      ++counts[end - known.begin()];
      ends_ << *end;
    }
  }
  text_ = plain;
  usualEnd_ = known[std::max_element(counts.begin(), counts.begin() + 3) - counts.begin()];
  if (ends_.count(usualEnd_) == ends_.size())
    ends_.clear();
}

QString Document::withLineEnds(QString text) const {
  if (ends_.empty())
    return usualEnd_ == "\n" ? text : text.replace("\n", usualEnd_);
  const QList<QStringView> old = QStringView(text_).split('\n');
  const QList<QStringView> lines = QStringView(text).split('\n');
  // Lines keep their place from either end up to the edits. Between those, they go by their text.
  const qsizetype shift = old.size() - lines.size();
  const qsizetype head = std::ranges::mismatch(old, lines).in1 - old.begin();
  const qsizetype tail =
      old.rend() - std::mismatch(old.rbegin(), old.rend(), lines.rbegin(), lines.rend()).first;
  QHash<QStringView, QStringList> between;
  for (qsizetype line = head; line < std::min(tail, ends_.size()); ++line)
    between[old[line]] << ends_[line];

  QString ended;
  for (qsizetype line = 0; line + 1 < lines.size(); ++line) {
    ended += lines[line];
    if (line < head || shift == 0)
      ended += ends_.value(line, usualEnd_);
    else if (line + shift >= tail)
      ended += ends_.value(line + shift, usualEnd_);
    else if (QStringList& ends = between[lines[line]]; !ends.empty())
      ended += ends.takeFirst();
    else
      ended += usualEnd_;
  }
  return ended += lines.back();
}

QByteArray Document::encoded(const QString& text) const {
  // The encoder would write no mark for an empty text.
  return QStringEncoder(encoding_).encode(hasByteOrderMark_ ? QChar::ByteOrderMark + text : text);
}

bool Document::canHold(const QString& text) const {
  return encoding_ != QStringConverter::Latin1 ||
         std::ranges::all_of(text, [](QChar letter) { return letter.unicode() <= 0xFF; });
}

SourceFile Document::fileOf(const QString& text) const {
  if (isUntitled())
    return untitledFile(text);
  const QString ended = withLineEnds(text);
  return {path_, language_, (canHold(text) ? encoded(ended) : ended.toUtf8()).toStdString()};
}

SourceFile untitledFile(const QString& text) {
  // At the start of a line, or else anywhere before a comment or a string.
  static const auto signs = std::to_array<std::pair<const char*, QRegularExpression>>(
      {{"untitled.ll", QRegularExpression(R"((?m)^[\h\d]*((define|declare) .*@|%[\w.]+ = ))")},
       {"untitled.dot", QRegularExpression(R"((?mi)^(\h*\d+\h*[.:|)]?)?\h*(strict\h+)?digraph\b)")},
       {"untitled.cpp",
        QRegularExpression(R"((?m)^ *(# *include *<\w+>|template *<|class +\w+\s*[:{]|)"
                           R"((using +)?namespace\b[ \w]*[{;]|[^/*"\n]*\w::\w|)"
                           R"((?!return|else)\w[\w ]* \w+\(([\w ]+,)*[\w ]+& *\w))")}});
  static const QRegularExpression colorCode(R"(\x1B\[[\d;]*m)");
  const QString plain = QString(text).remove(colorCode);
  const auto* found =
      std::ranges::find_if(signs, [&](const auto& sign) { return plain.contains(sign.second); });
  const char* name = found == signs.end() ? "untitled.c" : found->first;
  return {name, languageOf(name).value(), text.toStdString()};
}

std::string getAbsolutePath(const std::string& path) {
  std::error_code error;
  const std::filesystem::path relative = "." / std::filesystem::path(path);
  const std::filesystem::path directory =
      std::filesystem::weakly_canonical(relative.parent_path(), error);
  return error ? path : (directory / relative.filename()).string();
}

QString writeWhole(const std::string& path, std::string_view bytes) {
  // Writing to a FIFO could block the window for ever.
  if (os::isStream(path))
    return "Not a regular file";
  try {
    os::writeOutput(path, [&](const os::ByteSink& sink) { sink(bytes); });
    return {};
  } catch (const os::OutputError& error) {
    return error.what();
  }
}

QString checkPathEncoding(const QString& path) {
  return path.contains(QChar::ReplacementCharacter) ? "the path is not valid UTF-8" : "";
}

} // namespace passlab
