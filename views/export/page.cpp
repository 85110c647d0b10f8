#include "views/export/page.h"

#include "engine/trace/wording.h"
#include "views/paint/scene_painter.h"
#include "views/paint/text_painter.h"

#include <QPaintEngine>

#include <cmath>

namespace passlab::views {
namespace {

constexpr double margin = 24;
constexpr double columnGap = 32;
constexpr double headingHeight = 88;
constexpr double longestHeading = 1200;
constexpr Face headingFace{true, 20, true};
constexpr Face remarkFace{false, 15};

} // namespace

QString Page::function() const {
  const trace::Trace& trace = moment().trace();
  // The opening step names the function as its source does.
  for (const trace::Argument& argument : trace.steps.front().arguments)
    for (const trace::Mention& mention : trace[argument.text].mentions)
      if (trace[mention.name.entity].kind == trace::EntityKind::Function)
        return displayed(trace[mention.name.entity].textbookLabel);
  return displayed(trace.function);
}

QString Page::title() const {
  const trace::Trace& trace = moment().trace();
  return stringOf(titleOf(trace, moment().step()), trace, scene->drawing.sheet->notation);
}

QString Page::reason() const {
  const trace::Trace& trace = moment().trace();
  return stringOf(reasonOf(trace, moment().step()), trace, scene->drawing.sheet->notation);
}

QString emptyNote(const Scene& scene) {
  if (!scene.boxes.empty())
    return {};
  return scene.isCfg() ? "The function has no code left."
                       : displayed(scene.moment->trace()[*scene.drawing.sheet->subject].whenEmpty);
}

Page diagramPage(std::shared_ptr<const Scene> scene, const Theme& theme) {
  const QString note = emptyNote(*scene);
  const QRectF area = scene->drawing.sheet->nodes.empty()
                          ? QRectF(0, 0, std::ceil(widthOf(note, faces::prose)) + 32, 48)
                          : QRectF(scene->bounds().toAlignedRect());
  const auto paint = [scene, note, area, &theme](QPainter& painter) {
    paintText(painter, area, note, faces::prose, theme.mutedInk, Qt::AlignHCenter);
    // A reader can zoom in on anything but a bitmap.
    const bool isBitmap = painter.paintEngine()->type() == QPaintEngine::Raster;
    paintScene(painter, *scene, theme, {area, isBitmap ? painter.worldTransform().m11() : 1});
  };
  return {area, paint, &theme, std::move(scene)};
}

Page columnsPage(const QString& remark, std::vector<Column> columns, const Theme& theme) {
  struct Placed {
    QString caption;
    Page page;
    QRectF rect;
  };
  Page whole{.theme = &theme, .scene = columns.front().scene};
  const QString heading = elided(whole.function(), headingFace, longestHeading);
  QRectF filled(margin, margin,
                std::max(widthOf(heading, headingFace), widthOf(remark, remarkFace)), 1);
  std::vector<Placed> placed;
  double x = margin;
  for (Column& column : columns) {
    Page page = diagramPage(std::move(column.scene), theme);
    const double width = std::max(page.area.width(), widthOf(column.caption, faces::prose.bold()));
    const QRectF rect(x, margin + headingHeight, std::ceil(width), page.area.height());
    placed.push_back({column.caption, std::move(page), rect});
    filled |= rect;
    x = rect.right() + columnGap;
  }

  whole.area = filled.adjusted(-margin, -margin, margin, margin).toAlignedRect();
  whole.paint = [heading, remark, placed = std::move(placed), &theme](QPainter& painter) {
    paintText(painter, QPointF(margin, margin + 10), heading, headingFace, theme.ink);
    paintText(painter, QPointF(margin, margin + 38), remark, remarkFace, theme.mutedInk);
    for (const auto& [caption, page, rect] : placed) {
      paintText(painter, rect.topLeft() - QPointF(0, 14), caption, faces::prose.bold(), theme.ink);
      painter.fillRect(QRectF(rect.left(), rect.top() - 2, rect.width(), 1), theme.rule);
      painter.save();
      painter.translate(rect.topLeft() - page.area.topLeft());
      page.paint(painter);
      painter.restore();
    }
  };
  return whole;
}

void paintPage(QPainter& painter, const Page& page) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(-page.area.topLeft());
  page.paint(painter);
  painter.restore();
}

} // namespace passlab::views
