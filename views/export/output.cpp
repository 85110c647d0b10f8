#include "views/export/output.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <format>

namespace passlab::views {
namespace {

class SinkDevice final : public QIODevice {
public:
  explicit SinkDevice(const os::ByteSink& sink) : sink_(sink) { QIODevice::open(WriteOnly); }

  bool isSequential() const override { return true; }

protected:
  qint64 readData(char* /*bytes*/, qint64 /*size*/) override { return -1; }
  qint64 writeData(const char* bytes, qint64 size) override {
    sink_({bytes, static_cast<std::size_t>(size)});
    return size;
  }

private:
  const os::ByteSink& sink_;
};

} // namespace

os::ContentWriter adaptToSink(Fill fill) {
  return [fill = std::move(fill)](const os::ByteSink& sink) {
    SinkDevice device(sink);
    fill(device);
  };
}

std::string numbered(const std::string& path, std::size_t number, std::size_t count) {
  const std::size_t digitCount = std::max<std::size_t>(3, std::to_string(count).size());
  const std::size_t extensionSize = std::filesystem::path(path).extension().native().size();
  return std::string(path).insert(path.size() - extensionSize,
                                  std::format("-{:0{}}", number, digitCount));
}

QString FileNames::of(const std::string& symbol) {
  // Sixty letters of three bytes each leave room for a hash, a number and an ending.
  constexpr qsizetype longest = 60;
  static const QRegularExpression unsafe(
      R"(^[.-]|\.$|[^\p{L}\p{N}_.-]|[^\x{0}-\x{ffff}]|^(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|$))");
  const QString whole = QString::fromStdString(symbol);
  const QString stem = QString(whole).replace(unsafe, "_").left(longest);
  QString name = stem;
  // The hash keeps a symbol's name the same, whatever other symbols the program has.
  QByteArray hash = QByteArray::fromStdString(symbol);
  for (bool isFaithful = stem == whole && !stem.isEmpty();
       !isFaithful || taken_.contains(name.toCaseFolded()); isFaithful = true) {
    hash = QCryptographicHash::hash(hash, QCryptographicHash::Sha1);
    name = (stem.isEmpty() ? "_" : stem) + "-" + hash.toHex().left(8);
  }
  taken_ << name.toCaseFolded();
  return name;
}

} // namespace passlab::views
