// A page of Markdown with links to follow. It reads no HTML, and shows no picture but a local file.
#pragma once

#include "views/widgets/playhead.h"

#include <QDir>
#include <QTextEdit>

namespace passlab::views {

/// A link of the page.
struct Anchor {
  /// Positions in the document.
  int start = 0;
  int end = 0;
  /// As the page writes it.
  QString address;
  QString title;
};

std::vector<Anchor> anchorsIn(const QString& markdown);
/// The existing picture files that `markdown` shows. It does not read them.
QStringList listPictureFiles(const QString& markdown, const QDir& directory);

/// Whether the picture at a path may be read.
using PictureFilter = std::function<bool(const QString&)>;

class LessonView : public QTextEdit {
  Q_OBJECT

public:
  explicit LessonView(Playhead& playhead);

  /// Pictures are looked for in `folder`.
  void load(const QString& markdown, const QDir& folder, PictureFilter isReadable);
  const std::vector<Anchor>& anchors() const { return anchors_; }
  /// Follows the link after or before the last one followed. `direction` is -1 or +1.
  void moveByLink(int direction);

Q_SIGNALS:
  void linkChosen(const QString& address);

private:
  void typeset();
  void fitPictures();
  void choose(int anchor);
  void markChosen();
  /// The index of the link at a point of the viewport, or -1.
  int anchorIndexAt(QPoint point) const;

  void resizeEvent(QResizeEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

  Playhead& playhead_;
  QString markdown_;
  QDir folder_;
  PictureFilter isReadable_;
  std::vector<Anchor> anchors_;
  int chosen_ = -1;
  /// The theme and the type scale that the page is set in.
  std::pair<const Theme*, double> look_;
};

} // namespace passlab::views
