// The names of exported files, and Qt's way into `os::OutputBatch`.
#pragma once

#include "system/output_batch.h"

#include <QIODevice>
#include <QSet>

namespace passlab::views {

using Fill = std::function<void(QIODevice&)>;

/// Gives `fill` a device that writes to the output.
os::ContentWriter adaptToSink(Fill fill);

/// `slide-007.svg` for `slide.svg`. All `count` numbers have as many digits, so they sort as text.
std::string numbered(const std::string& path, std::size_t number, std::size_t count);

/// File names for symbols, without an ending. They are short, hold nothing that a shell or a file
/// system minds, and differ by more than their case.
class FileNames {
public:
  QString of(const std::string& symbol);

private:
  QSet<QString> taken_;
};

} // namespace passlab::views
