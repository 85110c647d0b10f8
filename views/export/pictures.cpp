// The formats that Qt's own engines write.
#include "views/export/export.h"

#include <QBuffer>
#include <QImage>
#include <QPdfWriter>

#include <cmath>

namespace passlab::views {
namespace {

/// Sharp on a slide, unless the picture would then pass what image viewers open.
constexpr double usualScale = 2;
constexpr double longestSide = 32000;
constexpr double mostPixels = 64e6;

constexpr int dotsPerInch = 96;
constexpr double pointsPerDot = 72.0 / dotsPerInch;
/// The longest side that PDF allows, in points.
constexpr double longestPage = 14400;

void paintOnPaper(QPainter& painter, const Page& page, double scale) {
  painter.save();
  painter.scale(scale, scale);
  // The device's size has been rounded.
  painter.fillRect(QRectF({}, page.area.size() + QSizeF(2, 2) / scale), page.theme->paper);
  paintPage(painter, page);
  painter.restore();
}

} // namespace

QImage imageOf(const Page& page) {
  const QSizeF size = page.area.size();
  const double largest = std::min(longestSide / std::max(size.width(), size.height()),
                                  std::sqrt(mostPixels / (size.width() * size.height())));
  if (page.scale > largest)
    throw ExportError(QString("a PNG has at most 64 million pixels, and 32,000 on a side, so the "
                              "largest scale for this picture is %1")
                          .arg(std::floor(100 * largest) / 100)
                          .toStdString());
  const double scale = page.scale > 0 ? page.scale : std::min(usualScale, largest);
  QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
  if (image.isNull())
    throw ExportError("there is not enough memory for the picture");
  QPainter painter(&image);
  paintOnPaper(painter, page, scale);
  painter.end();
  // Programs that heed this place it at the same size, whatever its scale.
  const int dotsPerMetre = qRound(scale * dotsPerInch / 0.0254);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  return image;
}

QByteArray renderPng(const Page& page) {
  QBuffer buffer;
  if (!imageOf(page).save(&buffer, "PNG"))
    throw ExportError("there is not enough memory for the picture");
  return buffer.data();
}

void writePdf(QIODevice& device, const Pages& pages) {
  QPdfWriter pdf(&device);
  pdf.setCreator("PassLab");
  pdf.setResolution(dotsPerInch);
  QPainter painter;
  pages([&](const Page& page) {
    const QSizeF points = page.area.size() * pointsPerDot;
    const double scale = std::min(1.0, longestPage / std::max(points.width(), points.height()));
    pdf.setPageLayout(
        {QPageSize((points * scale).toSize().expandedTo({3, 3}), "PassLab", QPageSize::ExactMatch),
         QPageLayout::Portrait,
         {}});
    if (!(painter.isActive() ? pdf.newPage() : painter.begin(&pdf)))
      throw ExportError("cannot write it: " + device.errorString().toStdString());
    paintOnPaper(painter, page, scale);
  });
}

} // namespace passlab::views
