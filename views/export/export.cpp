#include "views/export/export.h"

#include "views/export/output.h"
#include "views/export/picture.h"

#include <QFileInfo>

#include <array>

namespace passlab::views {

bool Format::holdsColumns() const {
  return write ? write == writePdf : !isDescription;
}

std::span<const Format> formats() {
  static constexpr std::array<Format, 8> table{{
      {"svg", "svg", "SVG drawing", renderSvg},
      {"png", "png", "PNG picture", renderPng},
      {"pdf", "pdf", "PDF", nullptr, writePdf},
      {"tikz", "tex", "TikZ picture", renderTikz},
      {"beamer", "tex", "Beamer frames", nullptr, writeBeamer},
      {"html", "html", "Web page", nullptr, writeHtml},
      {"dot", "dot", "Graphviz DOT", renderDot, nullptr, true},
      {"json", "json", "JSON geometry", renderJson, nullptr, true},
  }};
  return table;
}

const Format& formatNamed(const QString& name) {
  QStringList names;
  for (const Format& format : formats()) {
    if (name == format.name)
      return format;
    names << format.name;
  }
  throw ExportError("the format must be one of " + names.join(", ").toStdString());
}

const Format& formatOf(const QString& path, bool hasManyPages) {
  const Format* found = nullptr;
  QStringList endings;
  for (const Format& format : formats()) {
    if (QFileInfo(path).suffix().toLower() == format.ending && (!found || hasManyPages))
      found = &format;
    endings << QString(".") + format.ending;
  }
  endings.removeDuplicates();
  if (!found)
    throw ExportError("the output must end in one of " + endings.join(", ").toStdString());
  return *found;
}

void writePages(QIODevice& device, const Format& format, const Pages& pages) {
  if (format.write)
    format.write(device, pages);
  else
    pages([&](const Page& page) { device.write(format.render(page)); });
}

Page pageAlone(const Page& page, const Format& format) {
  return format.isDescription ? page : cropped(page);
}

void exportPage(const Page& page, const Format& format, const QString& path) {
  os::writeOutput(path.toStdString(), adaptToSink([&](QIODevice& device) {
                    writePages(device, format,
                               [&](const TakePage& take) { take(pageAlone(page, format)); });
                  }));
}

} // namespace passlab::views
