#include "app/window/main_window.h"

#include "app/commands/commands.h"
#include "app/window/choices.h"
#include "app/window/export_dialog.h"
#include "app/window/lecture_hall.h"
#include "app/window/manual.h"
#include "app/window/message_box.h"
#include "app/window/opening.h"
#include "app/window/samples.h"
#include "engine/pipeline/pass_table.h"
#include "views/diagram/step_address.h"
#include "views/widgets/look.h"

#include <QApplication>
#include <QCloseEvent>
#include <QScreen>

namespace passlab {

MainWindow::MainWindow(const QString& executable) : session_(executable), actions_(*menuBar()) {
  const bool desktopIsDark = palette().window().color().lightness() < 128;
  connectChoices(session_, actions_);
  actions_.dark->setChecked(settings_.value("dark", desktopIsDark).toBool());
  actions_.llvm->setChecked(settings_.value("llvm").toBool());
  if (!actions_.dark->isChecked())
    views::applyLook(session_.playhead().theme());

  const std::vector<views::PassCard> cards = passCards();
  startPage_ = new views::StartPage(cards, course(), actions_.open, actions_.create);
  workbench_ = new Workbench(session_, actions_);
  keeper_ = new FileKeeper(*this, session_, workbench_->source(), actions_);
  pages_->addWidget(startPage_);
  pages_->addWidget(workbench_);
  setCentralWidget(pages_);
  connect(startPage_, &views::StartPage::sampleChosen, this, &MainWindow::openSample);
  connect(startPage_, &views::StartPage::fileChosen, this,
          [this](const QString& path) { openFiles({path}); });
  for (const views::PassCard& card : cards) {
    QMenu* menu = actions_.samples->addMenu(card.title);
    for (const views::SampleLink& sample : card.samples)
      menu->addAction(views::withoutMnemonic(sample.caption + "\t" + sample.name), this,
                      [this, path = sample.path, pass = card.pass] { openSample(path, pass); });
  }
  connectFileActions();
  connectHelp();
  setUpLessons();
  new LectureHall(*this, *workbench_, session_.playhead(), actions_);

  setWindowTitle("PassLab[*]");
  resize(QSize(1500, 940).boundedTo(screen()->availableSize()));
  restoreGeometry(settings_.value("geometry").toByteArray());
  workbench_->restoreSizes(settings_);
  showStartPage(true);
}

// The panes refer to the session and the actions, so they must go first.
MainWindow::~MainWindow() {
  delete pages_;
}

void MainWindow::connectFileActions() {
  setUpOpening(*this, actions_);
  connect(actions_.startPage, &QAction::triggered, this, &MainWindow::showStartPage);
  auto* exporting = new ExportDialog(session_, workbench_->cfg(), workbench_->graphs());
  actions_.needProgram << exporting->addActionsTo(*actions_.exports);
  connect(actions_.quit, &QAction::triggered, this, &QWidget::close);
}

void MainWindow::connectHelp() {
  connect(actions_.manual, &QAction::triggered, this,
          [this, manual = QPointer<Manual>()]() mutable {
            if (!manual)
              manual = new Manual(session_.playhead(), pages_,
                                  [this](const QString& lesson) { openFiles({lesson}); });
            manual->present();
          });
  connect(actions_.keys, &QAction::triggered, this, [this] {
    QMessageBox(QMessageBox::NoIcon, "Keys", describeKeys(*menuBar()), QMessageBox::Close, this)
        .exec();
  });
  connect(actions_.about, &QAction::triggered, this, [this] {
    tell(*this, QString("PassLab ") + version(),
         "A workbench for teaching compilers, built on LLVM, Graphviz and Qt.");
  });
}

void MainWindow::setUpLessons() {
  lessons_ =
      new Lessons(session_, *workbench_, actions_,
                  [this](Input input, bool isOnDisk, Plan plan, Session::Destination destination) {
                    if (!keeper_->confirmLeaving())
                      return false;
                    begin(std::move(input), isOnDisk, std::move(plan), std::move(destination));
                    return true;
                  });
  for (const views::SampleLink& lesson : course())
    actions_.lessons->addAction(lesson.name, this,
                                [this, path = lesson.path] { lessons_->open(path); });
}

void MainWindow::showStartPage(bool isShown) {
  startPage_->setRecentFiles(settings_.value("recent").toStringList());
  pages_->setCurrentIndex(isShown ? 0 : 1);
  actions_.startPage->setChecked(isShown);
  actions_.startPage->setEnabled(workbench_->source().document() != nullptr);
  actions_.play->setChecked(false);
  for (QAction* action : actions_.needProgram)
    action->setEnabled(!isShown);
  pages_->currentWidget()->setFocus();
}

Plan MainWindow::freshPlan() const {
  return {.passes = defaultPasses(),
          .options = {session_.plan().options.aliasMode, session_.plan().options.ssa},
          .recording = Recording{.details = actions_.details->isChecked()}};
}

void MainWindow::open(const Arguments& arguments) {
  if (arguments.notation)
    (arguments.notation == trace::Notation::Llvm ? actions_.llvm : actions_.textbook)
        ->setChecked(true);
  if (!arguments.theme.empty())
    (arguments.theme == "dark" ? actions_.dark : actions_.light)->setChecked(true);
  if (arguments.files.empty())
    return;
  if (const QString first = QString::fromStdString(arguments.files.front()); isLesson(first)) {
    lessons_->open(first);
    return;
  }
  const Link moment{.pass = passOnView(arguments), .step = arguments.step, .view = arguments.view};
  begin(readFiles(arguments), arguments.files.front() != "-",
        {arguments.passes, arguments.options, arguments.function,
         Recording{.details = arguments.details}},
        lessons_->destinationOf(moment));
}

void MainWindow::openFiles(const QStringList& paths) {
  try {
    if (paths.size() == 1 && isLesson(paths.front())) {
      lessons_->open(paths.front());
      return;
    }
    if (paths.empty() || !keeper_->confirmLeaving())
      return;
    begin(readChosenFiles(paths), true);
  } catch (const InputError& error) {
    const Diagnostic& fault = error.diagnostics().front();
    tell(*this, "The file was not opened.", views::displayed(fault.file + ": " + fault.message));
  }
}

void MainWindow::openSample(const QString& path, const std::string& pass) {
  if (!keeper_->confirmLeaving())
    return;
  Plan plan = freshPlan();
  std::erase(plan.passes, findPass(pass).worksBestWithout);
  begin({{readSample(path)}}, false, std::move(plan),
        [pass](const trace::Trace& trace) { return views::findStep(trace, pass, "1"); });
}

void MainWindow::begin(Input input, bool isOnDisk, Plan plan, Session::Destination destination) {
  const Document document(input.files.front(), isOnDisk);
  session_.open(std::move(input), std::move(plan), std::move(destination));
  workbench_->source().load(document);
  keeper_->begin();
  showStartPage(false);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  actions_.present->setChecked(false);
  event->setAccepted(keeper_->confirmClosing());
  settings_.setValue("geometry", saveGeometry());
  settings_.setValue("dark", actions_.dark->isChecked());
  settings_.setValue("llvm", actions_.llvm->isChecked());
  // Panes that have never been shown have no sizes worth keeping.
  if (workbench_->source().document())
    workbench_->saveSizes(settings_);
}

} // namespace passlab
