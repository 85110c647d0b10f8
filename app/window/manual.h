// The README and the pages that it links to, as they were when PassLab was built.
#pragma once

#include "views/widgets/lesson_view.h"

#include <QDialog>
#include <QListWidget>

namespace passlab {

class Manual : public QDialog {
public:
  using LessonOpener = std::function<void(const QString& path)>;

  Manual(views::Playhead& playhead, QWidget* parent, LessonOpener openLesson);

  void present();

private:
  void listPages();
  void showPage(const QString& path);
  void follow(const QString& address);

  QListWidget* pages_ = new QListWidget;
  views::LessonView* view_;
  LessonOpener openLesson_;
  QString path_;
};

} // namespace passlab
