#include "app/window/export_preview.h"

#include "views/export/export.h"
#include "views/export/picture.h"
#include "views/export/slide.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

#include <cmath>

namespace passlab {

std::shared_ptr<const views::Scene> ShownPages::sceneOf(views::Subject subject) {
  if (subject && subject != graphs_.subject())
    graphs_.showGraph(*subject);
  std::shared_ptr<const views::Scene> scene = (subject ? graphs_ : cfg_).view().scene();
  const bool isCurrent =
      scene && scene->moment == playhead_.moment() &&
      scene->drawing.sheet->serves(*scene->moment, subject, playhead_.notation());
  return isCurrent ? scene : nullptr;
}

std::optional<views::Page> ShownPages::pageOf(const QString& view, const views::Theme& theme) {
  const trace::Trace& trace = playhead_.trace();
  const auto scene = sceneOf(trace.findGraph(view.toStdString()));
  if (!scene)
    return std::nullopt;
  if (view != "step")
    return views::diagramPage(scene, theme);
  const views::Subject subject = views::graphOnSlide(*scene->moment);
  const auto graph = subject ? sceneOf(subject) : nullptr;
  if (subject && !graph)
    return std::nullopt;
  return views::slidePage(views::planSlides(*scene, graph.get(), views::Framing::Automatic), scene,
                          graph, theme);
}

QString ShownPages::secondView() const {
  const bool hasOne = !playhead_.isEmpty() && graphs_.subject();
  return hasOne ? views::displayed(playhead_.trace()[*graphs_.subject()].name) : "cfg";
}

void copyToClipboard(const views::Page& page) {
  // Other programs take the bitmap whole, and choke on a larger one.
  constexpr double mostPixels = 16e6;
  constexpr double longestSide = 16000;
  views::Page copy = views::cropped(page);
  const QSizeF size = copy.area.size();
  copy.scale = std::min({page.scale > 0 ? page.scale : 2,
                         std::sqrt(mostPixels / (size.width() * size.height())),
                         longestSide / std::max(size.width(), size.height())});
  auto* data = new QMimeData;
  data->setImageData(views::imageOf(copy));
  data->setData("image/svg+xml", views::renderSvg(copy));
  QGuiApplication::clipboard()->setMimeData(data);
}

ExportPreview::ExportPreview() {
  setAccessibleName("Preview");
  setMinimumSize(420, 260);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void ExportPreview::showPage(views::Page page) {
  size_ = page.area.size();
  paint_ = [page = std::move(page)](QPainter& painter) {
    painter.fillRect(QRectF({}, page.area.size()), page.theme->paper);
    paintPage(painter, page);
  };
  update();
}

void ExportPreview::showImage(QImage image) {
  size_ = image.size();
  paint_ = [image = std::move(image)](QPainter& painter) {
    // A painter shrinks a picture coarsely.
    const QSize pixels = painter.deviceTransform().mapRect(image.rect()).size();
    painter.drawImage(image.rect(),
                      image.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  };
  update();
}

void ExportPreview::showNote(const QString& note) {
  size_ = {};
  paint_ = nullptr;
  note_ = note;
  update();
}

void ExportPreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(),
                   views::mixed(palette().window().color(), palette().text().color(), 0.08));
  const QRectF room = rect().marginsRemoved({10, 10, 10, 10});
  if (!hasPicture()) {
    painter.drawText(room, Qt::AlignCenter | Qt::TextWordWrap, note_);
    return;
  }
  const double scale =
      std::min({1.0, room.width() / size_.width(), room.height() / size_.height()});
  painter.translate((room.center() - QPointF(size_.width(), size_.height()) * scale / 2).toPoint());
  painter.scale(scale, scale);
  paint_(painter);
}

} // namespace passlab
