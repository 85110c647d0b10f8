// What the window shows before a program is open.
#pragma once

#include <QBoxLayout>
#include <QScrollArea>

namespace passlab::views {

struct SampleLink {
  QString path;
  QString name;
  /// What it shows, in a sentence.
  QString caption;
};

struct PassCard {
  std::string pass;
  QString title;
  QString question;
  /// The card itself opens the first.
  std::vector<SampleLink> samples;
};

class StartPage : public QScrollArea {
  Q_OBJECT

public:
  StartPage(const std::vector<PassCard>& cards, const std::vector<SampleLink>& course,
            QAction* open, QAction* create);

  void setRecentFiles(const QStringList& paths);

Q_SIGNALS:
  void sampleChosen(const QString& path, const std::string& pass);
  /// A recent file or a lesson.
  void fileChosen(const QString& path);

private:
  QWidget* makeCard(const PassCard& card);
  QWidget* makeCourseCard(const std::vector<SampleLink>& course);

  QHBoxLayout* recent_ = new QHBoxLayout;
};

} // namespace passlab::views
