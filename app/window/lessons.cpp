#include "app/window/lessons.h"

#include "app/commands/arguments.h"
#include "app/window/samples.h"
#include "views/diagram/step_address.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScopeGuard>

namespace passlab {
namespace {

using views::Notice;

bool isSample(const QString& path) {
  return path.startsWith(':');
}

} // namespace

Lessons::Lessons(Session& session, Workbench& workbench, const Actions& actions, Opener opener)
    : QObject(&workbench),
      session_(session),
      workbench_(workbench),
      actions_(actions),
      opener_(std::move(opener)),
      view_(new views::LessonView(session.playhead())) {
  auto* column = new QVBoxLayout(page_);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(view_, 1);
  column->addWidget(changed_);
  page_->setFocusProxy(view_);
  page_->hide();
  view_->setAccessibleName("Lesson");
  workbench.cfg().addAbove(copied_);

  connect(view_, &views::LessonView::linkChosen, this, &Lessons::follow);
  for (const auto& [action, direction] :
       {std::pair(actions.backLink, -1), std::pair(actions.nextLink, 1)})
    connect(action, &QAction::triggered, this, [this, direction = direction] {
      if (path_.isEmpty())
        workbench_.showRefusal("No lesson is open. The Lessons menu has the course.");
      else
        view_->moveByLink(direction);
    });
  connect(actions.copy, &QAction::triggered, view_, &QTextEdit::copy);
  // For an author, whose editor has the lesson open too.
  connect(actions.rerun, &QAction::triggered, this, [this] {
    permissions_.clearDenials();
    if (!path_.isEmpty() && !isSample(path_))
      attempt([this] { loadPage(readLesson(path_)); });
  });
  // Queued, since the dialog runs an event loop of its own.
  connect(
      &session, &Session::readDenied, this,
      [this](const QString& path) {
        if (requestAccess(path))
          session_.addReadablePaths(permissions_.paths());
      },
      Qt::QueuedConnection);

  // Later, when the editor too has any new program.
  connect(&session, &Session::changed, this, &Lessons::noteChanges, Qt::QueuedConnection);
  connect(changed_, &Notice::accepted, this, [this] {
    // As an edit, which can be undone.
    QTextCursor all(workbench_.source().editor().document());
    all.select(QTextCursor::Document);
    all.insertText(workbench_.source().document()->text());
    workbench_.source().editor().document()->setModified(!isSample(program_));
  });

  connect(actions.copyLink, &QAction::triggered, this, [this] { attempt([this] { copyLink(); }); });
  connect(copied_, &Notice::accepted, this, [this] { copied_->set(""); });
  connect(&session.playhead(), &views::Playhead::changed, this, [this] { copied_->set(""); });
}

void Lessons::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    const Diagnostic& fault = error.diagnostics().front();
    workbench_.showRefusal(
        views::displayed(fault.message) +
        (fault.file.empty() ? "" : ": " + views::displayed(fault.file).left(200)));
  }
}

void Lessons::open(const QString& path) {
  const QString markdown = readLesson(path);
  // The caller reports an error, and the lesson on view then stays.
  auto restore = qScopeGuard([this, previous = permissions_] { permissions_ = previous; });
  permissions_ =
      isSample(path) ? ReadPermissions() : ReadPermissions(QFileInfo(path).absolutePath());
  if (showLesson(path, markdown))
    restore.dismiss();
}

bool Lessons::showLesson(const QString& path, const QString& markdown) {
  const QString lesson = QFileInfo(path).absoluteFilePath();
  if (const std::optional<Link> first = firstProgram(lesson, markdown);
      first && requestAccess(QString::fromStdString(first->file))) {
    if (!show(*first))
      return false;
  } else if (!workbench_.source().document()) {
    // The pane needs a program to stand beside.
    Plan plan = planOf(Link());
    plan.recording.emplace();
    opener_({{{"untitled.c", Language::C, "int main(void) {\n  return 0;\n}\n"}}}, false, plan, {});
  }
  if (actions_.startPage->isChecked())
    actions_.startPage->trigger();
  revealPane();
  path_ = lesson;
  loadPage(markdown);
  return true;
}

void Lessons::loadPage(const QString& markdown) {
  const QDir directory = QFileInfo(path_).dir();
  // One denial ends the questions, since a page can have hundreds of pictures.
  for (const QString& picture : views::listPictureFiles(markdown, directory))
    if (!requestAccess(picture))
      break;
  view_->load(markdown, directory, [permissions = permissions_](const QString& picture) {
    return permissions.isAllowed(picture);
  });
}

std::optional<Link> Lessons::firstProgram(const QString& lesson, const QString& markdown) const {
  for (const views::Anchor& anchor : views::anchorsIn(markdown))
    try {
      if (Link link = linkIn(lesson, anchor.address); languageOf(link.file))
        return link;
    } catch (const InputError&) {
      continue; // It says so if it is followed.
    }
  return std::nullopt;
}

void Lessons::revealPane() {
  views::Pane& pane = workbench_.passes();
  if (path_.isEmpty()) {
    pane.addTab("Lesson", page_);
    workbench_.makeRoomForProse();
  }
  pane.tabs().setCurrentIndex(pane.tabs().count() - 1);
}

void Lessons::follow(const QString& address) {
  attempt([&] {
    Link link = linkIn(path_, address);
    const QString file = QString::fromStdString(link.file);
    permissions_.clearDenials();
    if (!requestAccess(file))
      return;
    if (isLesson(file))
      showLesson(file, readLesson(file));
    else
      show(std::move(link));
  });
  workbench_.setFocus();
}

bool Lessons::isOpen(const QString& program) const {
  const Document* document = workbench_.source().document();
  // A lesson passes no flags, and so does not inherit any.
  if (!document || session_.request().input.files.size() > 1 ||
      !session_.request().input.compilerFlags.empty())
    return false;
  if (document->isOnDisk())
    return QFileInfo(document->path()) == QFileInfo(program);
  return program == program_ && document->path() == QFileInfo(program).fileName();
}

bool Lessons::show(Link link) {
  actions_.predict->setChecked(false);
  if (link.pass.empty())
    link.pass = passOnView({.view = link.view, .step = link.step});
  Plan plan = planOf(link);
  plan.recording = Recording{.details = actions_.details->isChecked()};
  const QString program = QString::fromStdString(link.file);
  const FunctionInfo* shown = session_.function();

  // The user's edits stay, since a lesson may have asked for them.
  if (!isOpen(program)) {
    const Input input = isSample(program)
                            ? Input{{readSample(program)}}
                            : Input{{readSourceFile(link.file)}, {}, permissions_.paths()};
    if (!opener_(input, !isSample(program), plan, destinationOf(link)))
      return false;
  } else if (shown && plan.passes == session_.plan().passes && plan.options.assumptions.empty() &&
             (plan.function.empty() ? shown == session_.functions().data()
                                    : plan.function == shown->symbol)) {
    session_.setOptions(plan.options, destinationOf(link));
  } else {
    session_.open(session_.request().input, plan, destinationOf(link));
  }
  program_ = program;

  if (link.notation)
    (link.notation == trace::Notation::Llvm ? actions_.llvm : actions_.textbook)->setChecked(true);
  if (!link.theme.empty())
    (link.theme == "dark" ? actions_.dark : actions_.light)->setChecked(true);
  return true;
}

Session::Destination Lessons::destinationOf(const Link& link) {
  return [this, link](const trace::Trace& trace) {
    const Landing landing = landingOf(link, trace);
    const auto finish = [this, landing] {
      if (landing.graph)
        workbench_.graphs().showGraph(*landing.graph);
      if (!landing.staleness.isEmpty())
        workbench_.showRefusal(
            "That step was not found, so this is the nearest: " + landing.staleness + ".");
    };
    // By then the step is on show, and has chosen its own diagram.
    connect(&session_, &Session::changed, this, finish, Qt::SingleShotConnection);
    return landing.step;
  };
}

void Lessons::noteChanges() {
  SourcePane& source = workbench_.source();
  const bool isChanged = isOpen(program_) && source.editor().text() != source.document()->text();
  changed_->set(isChanged ? "Links lead into your changed program." : "", "Restore it");
}

QString Lessons::programName() const {
  const Document& document = *workbench_.source().document();
  return document.isOnDisk() && !path_.isEmpty() && !isSample(path_)
             ? QFileInfo(path_).dir().relativeFilePath(
                   QFileInfo(document.path()).absoluteFilePath())
             : QFileInfo(document.path()).fileName();
}

void Lessons::copyLink() {
  const views::Playhead& playhead = session_.playhead();
  if (playhead.isEmpty() || !session_.errors().empty())
    throw InputError("there is no step to link to until the program compiles");
  const Input& input = session_.request().input;
  if (input.files.size() > 1)
    throw InputError("a link opens one file, but this program has several");
  Link link =
      linkTo(programName().toStdString(), session_.plan(), playhead.trace(), playhead.step());
  if (const views::Subject graph = workbench_.graphs().subject();
      graph && playhead.step() > 0 && graph != views::graphFor(playhead.trace(), playhead.step()))
    link.view = playhead.trace()[*graph].name;

  QGuiApplication::clipboard()->setText(QString::fromStdString(toString(link)));
  QString message = "The link is on the clipboard.";
  if (!workbench_.source().document()->isOnDisk() ||
      workbench_.source().editor().document()->isModified())
    message += "\nSave the program beside your lesson, since the link opens the file.";
  if (!input.compilerFlags.empty())
    message += "\nThe link does not carry your compiler flags.";
  copied_->set(message, "Dismiss");
}

} // namespace passlab
