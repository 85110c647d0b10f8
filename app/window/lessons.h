// The lesson pane, and the following and copying of links.
#pragma once

#include "app/window/lesson.h"
#include "app/window/read_permissions.h"
#include "app/window/workbench.h"
#include "views/widgets/lesson_view.h"

namespace passlab {

class Lessons : public QObject {
public:
  /// Opens a program in place of the present one, unless the user would rather keep that.
  using Opener = std::function<bool(Input, bool isOnDisk, Plan, Session::Destination)>;

  Lessons(Session& session, Workbench& workbench, const Actions& actions, Opener opener);

  /// At its first link to a program. It may read only its own directory without asking. Throws
  /// `InputError`.
  void open(const QString& path);
  /// The link's step and diagram, or else the nearest moment and a word on why.
  Session::Destination destinationOf(const Link& link);

private:
  /// Shows what goes wrong.
  void attempt(const std::function<void()>& work);
  /// Under the present permissions. Returns false if the user keeps the open program instead.
  bool showLesson(const QString& path, const QString& markdown);
  /// Asks for the pictures that are outside the lesson's directory.
  void loadPage(const QString& markdown);
  void follow(const QString& address);
  bool requestAccess(const QString& path) { return permissions_.requestAccess(path, workbench_); }
  /// Says whether the user went along with it.
  bool show(Link link);
  bool isOpen(const QString& program) const;
  std::optional<Link> firstProgram(const QString& lesson, const QString& markdown) const;
  void revealPane();
  void noteChanges();
  void copyLink();
  /// As a link in the open lesson would name the program, or else one in a file beside it.
  QString programName() const;

  Session& session_;
  Workbench& workbench_;
  const Actions& actions_;
  Opener opener_;
  /// Empty until a lesson is open.
  QString path_;
  /// The last program that a link opened.
  QString program_;
  /// They carry over to the lessons that this one links to.
  ReadPermissions permissions_;
  QWidget* page_ = new QWidget(&workbench_);
  views::LessonView* view_;
  views::Notice* changed_ = new views::Notice("info");
  views::Notice* copied_ = new views::Notice("info");
};

} // namespace passlab
