// A user who does anything, in any order, often without waiting for the last thing to finish.
// A round is 100 actions, and all rounds share one window.
#include "app/window/export_dialog.h"
#include "app/worker/engine_service.h"
#include "tests/support/processes.h"
#include "tests/support/seeds.h"
#include "tests/window/user.h"

#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QPushButton>

#include <malloc.h>
#include <random>

namespace passlab::test {
namespace {

constexpr unsigned actionsPerRound = 100;

class Walk : public Window {
protected:
  Walk() {
    for (const char* folder : {"samples", "tests/inputs"})
      std::ranges::copy(programsIn(folder), std::back_inserter(programs_));
    QObject::connect(&answering_, &QTimer::timeout, [this] { answerDialog(); });
    answering_.start(5);
  }

  void walk(unsigned seed) {
    random_.emplace(seed);
    answers_.emplace(seed);
    openProgram();
    for (unsigned done = 0; done < actionsPerRound && !HasFailure(); ++done) {
      act();
      if (below(3) > 0 && done + 1 < actionsPerRound) {
        QTest::qWait(static_cast<int>(below(12)));
        continue;
      }
      SCOPED_TRACE("after" + history_);
      rest();
      expectNothingStale();
      history_ = history_.substr(history_.size() - std::min<std::size_t>(history_.size(), 300));
    }
  }

  /// The window's heap, with the same program on show each time.
  double heapMegabytes() {
    discards_ = true;
    window.openFiles({QString::fromStdString(projectFile("samples/loops/nested.c"))});
    discards_ = false;
    rest();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
  }

  std::map<std::string, unsigned> counts;

private:
  struct Action {
    const char* name;
    unsigned weight;
    void (Walk::*perform)();
  };

  std::size_t below(std::size_t limit) { return (*random_)() % limit; }
  template <class Item>
  Item oneOf(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }
  Session& session() { return window.session(); }
  SourcePane& source() { return window.workbench().source(); }

  void act() {
    static constexpr std::array actions{
        Action{"open", 5, &Walk::openProgram}, Action{"edit", 10, &Walk::edit},
        Action{"save", 2, &Walk::save},        Action{"change-on-disk", 2, &Walk::changeOnDisk},
        Action{"step", 22, &Walk::step},       Action{"seek", 12, &Walk::seek},
        Action{"select", 7, &Walk::select},    Action{"function", 7, &Walk::switchFunction},
        Action{"tick", 8, &Walk::tick},        Action{"view", 7, &Walk::changeView},
        Action{"fold", 8, &Walk::fold},        Action{"export", 3, &Walk::exportDiagram},
        Action{"run", 2, &Walk::runProgram},   Action{"kill", 5, &Walk::killWorker}};
    std::size_t lot = below(100);
    for (const Action& action : actions) {
      if (lot < action.weight) {
        history_ += std::string(" ") + action.name;
        ++counts[action.name];
        (this->*action.perform)();
        return;
      }
      lot -= action.weight;
    }
  }

  /// As its key or its menu item would.
  void trigger(const QKeySequence& key) {
    for (QAction* action : window.menuBar()->findChildren<QAction*>())
      if (action->shortcut() == key)
        return action->trigger();
    FAIL() << "no action has the key " << key.toString().toStdString();
  }

  void openProgram() {
    const std::string& program = programs_[below(programs_.size())];
    history_ += ":" + program;
    window.openFiles({QString::fromStdString(
        scratch.write(program.substr(program.rfind('/') + 1), contentsOf(projectFile(program))))});
  }

  void edit() {
    editor().goTo(1 + below(editor().blockCount()), oneOf({1, 1, 999, 9}));
    if (below(3) == 0)
      trigger(QKeySequence::Undo);
    else
      QTest::keyClicks(&editor(), oneOf({" ", ";", "while (0) {} ", "if (1) ; ", "//", "x("}));
    window.workbench().setFocus();
  }

  void save() { trigger(Qt::CTRL | Qt::Key_S); }

  void changeOnDisk() {
    const std::string path = source().document()->path().toStdString();
    if (path.starts_with(scratch.path("")))
      scratch.write(path.substr(path.rfind('/') + 1), "\n" + contentsOf(path));
  }

  void step() {
    trigger(oneOf<QKeySequence>({Qt::Key_Right, Qt::Key_Right, Qt::Key_Left, Qt::Key_PageDown,
                                 Qt::Key_PageUp, Qt::SHIFT | Qt::Key_Right, Qt::Key_End,
                                 Qt::SHIFT | Qt::Key_Left, Qt::Key_Home, Qt::Key_BracketRight}));
  }

  void seek() {
    if (!playhead().isEmpty())
      playhead().seek(static_cast<std::int64_t>(below(playhead().trace().steps.size())));
  }

  void select() {
    const QPoint point(static_cast<int>(below(cfg().width())),
                       static_cast<int>(below(cfg().height())));
    QTest::mouseClick(&cfg(), Qt::LeftButton, oneOf({Qt::NoModifier, Qt::ShiftModifier}), point);
    if (!playhead().isEmpty() && below(2) == 0)
      playhead().select(static_cast<trace::EntityId>(below(playhead().trace().entities.size())));
  }

  void switchFunction() {
    if (!session().functions().empty())
      session().setFunction(
          std::string(session().functions()[below(session().functions().size())].symbol));
  }

  void tick() { session().togglePass(static_cast<int>(below(session().passes().size()))); }

  void changeView() {
    if (below(2) == 0)
      return trigger(oneOf({Qt::Key_T, Qt::Key_L, Qt::Key_F, Qt::Key_F5}));
    const QList<QTabBar*> bars = window.workbench().findChildren<QTabBar*>();
    if (QTabBar* tabs = bars[below(bars.size())]; tabs->isVisible() && tabs->count() > 0)
      QTest::mouseClick(tabs, Qt::LeftButton, {},
                        tabs->tabRect(static_cast<int>(below(tabs->count()))).center());
  }

  void fold() { trigger(oneOf<QKeySequence>({Qt::Key_Z, Qt::Key_Z, Qt::SHIFT | Qt::Key_Z})); }

  void exportDiagram() {
    const std::string ending = oneOf({".svg", ".png", ".pdf", ".tex", ".html", ".dot", ".json"});
    trigger(oneOf<QKeySequence>({Qt::CTRL | Qt::Key_E, Qt::CTRL | Qt::SHIFT | Qt::Key_E}));
    auto& dialog = find<ExportDialog>();
    for (QLineEdit* line : dialog.findChildren<QLineEdit*>())
      if (line->isVisible() && line->accessibleName() == "Save to") {
        line->selectAll();
        line->insert(QString::fromStdString(scratch.path("exported" + ending)));
        QTest::keyClick(line, Qt::Key_Return);
      }
    closeDialogs();
  }

  void runProgram() {
    trigger(Qt::CTRL | Qt::Key_R);
    auto& dialog = find<CheckDialog>();
    if (!dialog.isVisible())
      return;
    for (QDoubleSpinBox* seconds : dialog.findChildren<QDoubleSpinBox*>())
      seconds->setValue(0.2);
    for (QLineEdit* line : dialog.findChildren<QLineEdit*>())
      if (line->accessibleName() == "Arguments") {
        line->setText(oneOf({"", "7", "7", "5, 3"}));
        QTest::keyClick(line, Qt::Key_Return);
      }
    if (below(4) == 0)
      killWorker();
    if (below(4) > 0) {
      EXPECT_TRUE(QTest::qWaitFor([&] { return !dialog.isRunning(); }, 120000));
    }
    closeDialogs();
  }

  void killWorker() {
    if (const std::vector<pid_t> workers = childrenOf(); !workers.empty())
      kill(dying_.emplace_back(workers[below(workers.size())]),
           oneOf({SIGKILL, SIGKILL, SIGTERM, SIGSEGV}));
    wasKilled_ = true;
  }

  void closeDialogs() {
    for (QDialog* dialog : window.findChildren<QDialog*>())
      if (dialog->isVisible())
        dialog->reject();
  }

  /// With chances of its own, since how often it is asked depends on the timing.
  void answerDialog() {
    QWidget* dialog = QApplication::activeModalWidget();
    if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
      QAbstractButton* discard = box->button(QMessageBox::Discard);
      (discard && discards_ ? discard : box->buttons()[(*answers_)() % box->buttons().size()])
          ->click();
    } else if (qobject_cast<QFileDialog*>(dialog)) {
      const QString path = QString::fromStdString(scratch.path("saved.c"));
      QFile::remove(path);
      auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
      name->setText(path);
      QTest::keyClick(name, Qt::Key_Return);
    } else if (dialog && dialog != &find<CheckDialog>() && dialog != &find<ExportDialog>()) {
      QTest::keyClick(dialog, Qt::Key_Return);
    }
  }

  /// Also until each death and each change on disk has been noticed.
  void rest() {
    for (const pid_t worker : std::exchange(dying_, {}))
      EXPECT_TRUE(QTest::qWaitFor([&] { return kill(worker, 0) != 0; }, 20000));
    EXPECT_TRUE(QTest::qWaitFor(
        [&] {
          const SourceFile shown = source().file();
          return window.isWindowModified() || contentsOf(shown.path) == shown.contents ||
                 notices().find("has changed on disk") != std::string::npos;
        },
        20000))
        << "the editor does not show the file as it is on disk";
    QTest::qWait(1);
    settle();
  }

  void expectNothingStale() {
    ASSERT_EQ(session().request().input.files.front(), source().file());
    // A fresh engine, in this process, says what the window should have come to show.
    if (const std::string request = encode(WorkerRequest(session().request()));
        std::exchange(lastRequest_, request) != request)
      expected_ = EngineService().answer(session().request());
    if (!session().errors().empty()) {
      EXPECT_NE(notices(), "");
      EXPECT_TRUE(!expected_.trace || wasKilled_) << notices();
      if (expected_.trace)
        recover();
      return;
    }
    ASSERT_TRUE(expected_.trace) << expected_.errors.front().message;
    ASSERT_FALSE(playhead().isEmpty());
    EXPECT_EQ(playhead().trace().function, expected_.trace->function);
    EXPECT_EQ(playhead().trace().steps.size(), expected_.trace->steps.size());
    EXPECT_TRUE(playhead().trace().texts == expected_.trace->texts);
    for (views::DiagramPane* pane : {&window.workbench().cfg(), &window.workbench().graphs()})
      if (const auto scene = pane->view().scene()) {
        EXPECT_EQ(scene->moment, playhead().moment());
      }
    EXPECT_TRUE(cfg().scene() || wasKilled_);
    wasKilled_ = wasKilled_ && !cfg().scene();
  }

  /// The message about a dead worker says to press F5.
  void recover() {
    EXPECT_THAT(notices(), testing::HasSubstr("F5"));
    trigger(Qt::Key_F5);
    settle();
    EXPECT_THAT(session().errors(), testing::IsEmpty()) << notices();
  }

  std::vector<std::string> programs_;
  std::vector<pid_t> dying_;
  std::optional<std::mt19937> random_;
  std::optional<std::mt19937> answers_;
  QTimer answering_;
  std::string history_;
  std::string lastRequest_;
  EngineReply expected_;
  bool wasKilled_ = false;
  bool discards_ = false;
};

TEST_F(Walk, EndsWithNothingStaleAndNothingLeaked) {
  const auto openFiles = [] { return QDir("/proc/self/fd").count(); };
  const auto filesAtStart = openFiles();
  std::vector<double> heap;
  forEachSeed(2, 1, [&](unsigned seed) {
    walk(seed);
    heap.push_back(heapMegabytes());
    double workers = 0;
    for (const pid_t worker : childrenOf())
      workers += megabytesOf(worker);
    std::printf("%zu actions: heap %.1f MB, window %.0f MB, workers %.0f MB\n",
                heap.size() * actionsPerRound, heap.back(), megabytesOf(getpid()), workers);
    std::fflush(stdout);
    // The engine, two layouts, the comparison and the check; each has three pipes and a handle.
    EXPECT_LE(childrenOf().size(), 5U);
    EXPECT_LE(openFiles(), filesAtStart + 30);
  });
  // Fonts, glyphs and the recent layouts fill their caches first.
  EXPECT_LT(heap.back(), heap[(heap.size() - 1) / 4] + 16);
  EXPECT_EQ(counts.size(), 14U) << "some kind of action never came up";
}

} // namespace
} // namespace passlab::test
