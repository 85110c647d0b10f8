// Writes pages to files. The window and the command line both come through here.
#pragma once

#include "views/export/page.h"

#include <QIODevice>

#include <span>
#include <stdexcept>

namespace passlab::views {

class ExportError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

using TakePage = std::function<void(const Page&)>;
/// Makes its pages one at a time, so that a long export needs no more memory than a short one.
using Pages = std::function<void(const TakePage&)>;

struct Format {
  /// As `--format` takes it.
  const char* name;
  /// Without the dot.
  const char* ending;
  const char* description;
  /// Just one of these is set, according to whether a file holds one page or any number.
  QByteArray (*render)(const Page&) = nullptr;
  void (*write)(QIODevice&, const Pages&) = nullptr;
  /// It describes a graph, so it cannot hold a slide.
  bool isDescription = false;

  /// The others take a page to be one step.
  bool holdsColumns() const;
};

std::span<const Format> formats();
/// These throw `ExportError`. Of the formats that share an ending, the one for many pages is taken
/// only if there are many.
const Format& formatNamed(const QString& name);
const Format& formatOf(const QString& path, bool hasManyPages);

/// A format of one page must be given just one.
void writePages(QIODevice& device, const Format& format, const Pages& pages);
/// A page that has no others to line up with is cropped to what it shows.
Page pageAlone(const Page& page, const Format& format);
/// On failure, throws `ExportError` or `os::OutputError`, and leaves any file at `path` as it was.
void exportPage(const Page& page, const Format& format, const QString& path);

/// Throws `ExportError` if the page's scale makes it too large.
QImage imageOf(const Page& page);

// The formats' writers.
QByteArray renderSvg(const Page& page);
QByteArray renderPng(const Page& page);
QByteArray renderTikz(const Page& page);
QByteArray renderDot(const Page& page);
QByteArray renderJson(const Page& page);
void writePdf(QIODevice& device, const Pages& pages);
void writeBeamer(QIODevice& device, const Pages& pages);
void writeHtml(QIODevice& device, const Pages& pages);

} // namespace passlab::views
