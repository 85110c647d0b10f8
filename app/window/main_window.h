// The window: the start page or the workbench.
#pragma once

#include "app/commands/arguments.h"
#include "app/window/file_keeper.h"
#include "app/window/lessons.h"
#include "views/widgets/start_page.h"

#include <QMainWindow>

namespace passlab {

class MainWindow : public QMainWindow {
public:
  /// `executable` is PassLab itself, to start workers from.
  explicit MainWindow(const QString& executable);
  ~MainWindow() override;

  /// Opens the lesson or the files that the command line names, at the step that it names. Throws
  /// `InputError`.
  void open(const Arguments& arguments);
  void openFiles(const QStringList& paths);
  /// With the default passes, and without asking about unsaved text.
  void begin(Input input, bool isOnDisk) { begin(std::move(input), isOnDisk, freshPlan(), {}); }

  FileKeeper& keeper() { return *keeper_; }
  Session& session() { return session_; }
  Workbench& workbench() { return *workbench_; }

private:
  void connectFileActions();
  void connectHelp();
  void setUpLessons();
  void openSample(const QString& path, const std::string& pass);
  void begin(Input input, bool isOnDisk, Plan plan, Session::Destination destination);
  /// The default passes, with the user's present choices of how they work.
  Plan freshPlan() const;
  void showStartPage(bool isShown);
  void closeEvent(QCloseEvent* event) override;

  QSettings settings_;
  Session session_;
  Actions actions_;
  QStackedWidget* pages_ = new QStackedWidget;
  views::StartPage* startPage_;
  Workbench* workbench_;
  FileKeeper* keeper_;
  Lessons* lessons_;
};

} // namespace passlab
