// The step on show as a page, and a widget that shows a page small.
#pragma once

#include "views/export/page.h"
#include "views/widgets/diagram_pane.h"

namespace passlab {

/// Pages made of the very scenes that the window shows, with their selection and their folds.
class ShownPages {
public:
  ShownPages(views::Playhead& playhead, views::DiagramPane& cfg, views::DiagramPane& graphs)
      : playhead_(playhead), cfg_(cfg), graphs_(graphs) {}

  /// `view` is as `--view` takes it. The second pane turns to the graph that it needs, and there
  /// is no page until the layouts have arrived.
  std::optional<views::Page> pageOf(const QString& view, const views::Theme& theme);
  /// The name of the second pane's graph.
  QString secondView() const;
  bool isSettled() const { return cfg_.isSettled() && graphs_.isSettled(); }

private:
  std::shared_ptr<const views::Scene> sceneOf(views::Subject subject);

  views::Playhead& playhead_;
  views::DiagramPane& cfg_;
  views::DiagramPane& graphs_;
};

/// As a bitmap and as SVG, for the program that pastes it to choose from.
void copyToClipboard(const views::Page& page);

class ExportPreview : public QWidget {
public:
  ExportPreview();

  void showPage(views::Page page);
  void showImage(QImage image);
  void showNote(const QString& note);
  bool hasPicture() const { return !size_.isEmpty(); }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  QSizeF size_;
  std::function<void(QPainter&)> paint_;
  QString note_;
};

} // namespace passlab
