// One picture to export, whatever its format will be.
#pragma once

#include "views/diagram/scene.h"
#include "views/paint/theme.h"

#include <QPainter>

#include <functional>

namespace passlab::views {

struct Layer;

struct Page {
  /// The part of what `paint` draws that is on the page.
  QRectF area;
  std::function<void(QPainter&)> paint;
  const Theme* theme = nullptr;
  /// The diagram that it shows, or the first of several.
  std::shared_ptr<const Scene> scene;
  /// For a slide only: its parts in the order of reading, which a narrow screen stacks.
  std::vector<QRectF> panels;
  /// A PNG's pixels for each unit; 0 for the usual number.
  double scale = 0;
  /// What `paint` draws in `area`, if cropping has recorded that already.
  std::shared_ptr<const std::vector<Layer>> layers;

  bool isSlide() const { return !panels.empty(); }
  const Moment& moment() const { return *scene->moment; }
  /// These are in the scene's notation.
  QString function() const;
  QString title() const;
  QString reason() const;
};

/// It has the same area at every step of the scene's sheet.
Page diagramPage(std::shared_ptr<const Scene> scene, const Theme& theme);

struct Column {
  QString caption;
  std::shared_ptr<const Scene> scene;
};

/// Diagrams side by side, under their function's name and a remark.
Page columnsPage(const QString& remark, std::vector<Column> columns, const Theme& theme);

/// Puts the page's top left corner at the painter's origin.
void paintPage(QPainter& painter, const Page& page);

/// Why a scene has no boxes; empty if it has some.
QString emptyNote(const Scene& scene);

} // namespace passlab::views
