#include "app/window/drafts.h"

#include "app/commands/option_words.h"
#include "app/window/document.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

namespace passlab {
namespace {

constexpr int format = 1;

QDir folder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/PassLab/unsaved";
}

/// A JSON string cannot hold a `path` that is not UTF-8, so that is also stored percent-encoded.
QJsonObject encodeFile(const std::string& path, Language language) {
  const QString text = QString::fromStdString(path);
  QJsonObject object{{"path", text}, {"language", wordFor(language, languageWords).c_str()}};
  if (text.toStdString() != path)
    object["path_bytes"] = QString(QByteArray::fromStdString(path).toPercentEncoding("/"));
  return object;
}

std::string decodePath(const QJsonValue& file) {
  if (const QJsonValue bytes = file["path_bytes"]; bytes.isString())
    return QByteArray::fromPercentEncoding(bytes.toString().toUtf8()).toStdString();
  return file["path"].toString().toStdString();
}

} // namespace

DraftFile::DraftFile()
    : DraftFile(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".draft")) {}

DraftFile::DraftFile(QString path) : path_(std::move(path)), lock_(path_ + ".lock") {
  // A lock is stale once its process is gone, and never by its age.
  lock_.setStaleLockTime(0);
}

std::vector<std::unique_ptr<DraftFile>> DraftFile::abandoned() {
  std::vector<std::unique_ptr<DraftFile>> files;
  for (const QFileInfo& found : folder().entryInfoList({"*.draft"}, QDir::Files, QDir::Time))
    if (std::unique_ptr<DraftFile> file(new DraftFile(found.filePath()));
        file->lock_.tryLock() && QFile::exists(file->path_))
      files.push_back(std::move(file));
  return files;
}

QString DraftFile::write(const Draft& draft) {
  const QString home = folder().path();
  if (!lock_.isLocked() &&
      !(QDir().mkpath(home) &&
        QFile::setPermissions(home, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner) &&
        lock_.tryLock()))
    return "cannot write to " + home;
  QJsonArray files;
  for (const SourceFile& file : draft.input.files) {
    const bool isOnDisk = draft.isOnDisk || !files.empty();
    files << encodeFile(isOnDisk ? getAbsolutePath(file.path) : file.path, file.language);
  }
  QJsonArray flags;
  for (const std::string& flag : draft.input.compilerFlags)
    flags << QString::fromStdString(flag);
  QJsonObject heading{{"format", format},
                      {"files", files},
                      {"flags", flags},
                      {"on_disk", draft.isOnDisk},
                      {"fingerprint", QString(draft.fingerprint)}};
  if (draft.input.readablePaths) {
    QJsonArray paths;
    for (const std::string& path : *draft.input.readablePaths)
      paths << QString::fromStdString(path);
    heading["readable_paths"] = paths;
  }
  return writeWhole(path_.toStdString(),
                    QJsonDocument(heading).toJson(QJsonDocument::Compact).toStdString() + '\n' +
                        draft.input.files.front().contents);
}

std::optional<Draft> DraftFile::read() const {
  QFile stored(path_);
  if (!stored.open(QIODevice::ReadOnly))
    return std::nullopt;
  const QJsonObject heading = QJsonDocument::fromJson(stored.readLine()).object();
  if (heading["format"] != format || heading["files"].toArray().empty())
    return std::nullopt;
  Draft draft{.isOnDisk = heading["on_disk"].toBool(),
              .fingerprint = heading["fingerprint"].toString().toUtf8(),
              .time = QFileInfo(stored).lastModified()};
  for (const QJsonValue file : heading["files"].toArray()) {
    const auto language = languageWords.find(file["language"].toString().toStdString());
    if (language == languageWords.end())
      return std::nullopt;
    draft.input.files.push_back({decodePath(file), language->second});
  }
  for (const QJsonValue flag : heading["flags"].toArray())
    draft.input.compilerFlags.push_back(flag.toString().toStdString());
  if (heading.contains("readable_paths"))
    draft.input.readablePaths.emplace();
  for (const QJsonValue path : heading["readable_paths"].toArray())
    draft.input.readablePaths->push_back(path.toString().toStdString());
  draft.input.files.front().contents = stored.readAll().toStdString();
  return draft;
}

void DraftFile::clear() {
  if (!lock_.isLocked())
    return;
  QFile::remove(path_);
  lock_.unlock();
}

} // namespace passlab
