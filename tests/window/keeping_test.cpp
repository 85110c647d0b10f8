// However text gets into the window, and whatever happens to it there, none is lost.
#include "app/window/opening.h"
#include "tests/support/processes.h"
#include "tests/window/user.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QMimeData>
#include <QStandardPaths>

#include <filesystem>
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace passlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string one = "int f(int n) {\n  return n;\n}\n";
const std::string looping = "int f(int n) {\n  while (n > 9) n--;\n  return n;\n}\n";

QDir drafts() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/PassLab/unsaved";
}

template <class Condition>
bool soon(Condition condition) {
  return QTest::qWaitFor(condition, 60000);
}

class Keeping : public Window {
protected:
  Keeping() { drafts().removeRecursively(); }

  std::string text() { return editor().text().toStdString(); }
  void save() { press(Qt::Key_S, Qt::ControlModifier); }
  std::string loops() { return playhead().trace().findPass("loops")->summary; }

  /// Returns the path.
  std::string openAndEdit(const std::string& name = "a.c") {
    std::string path = scratch.write(name, one);
    open(path);
    editor().goTo(1, 1);
    type("static ");
    return path;
  }

  /// Says whether the window took it.
  bool drop(const QMimeData& data) {
    const Qt::DropActions offered = Qt::CopyAction | Qt::MoveAction;
    // Later versions of Qt take a QPointF, and warn of a QPoint.
    using Point = std::conditional_t<QT_VERSION >= QT_VERSION_CHECK(6, 12, 0), QPointF, QPoint>;
    QDragEnterEvent enter(Point(200, 600), offered, &data, Qt::LeftButton, {});
    QDropEvent drop({200, 600}, offered, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window.windowHandle(), &enter);
    QApplication::sendEvent(window.windowHandle(), &drop);
    settle();
    return drop.isAccepted();
  }

  /// Presses the button of the next message box, and keeps its words.
  void readNextDialog(const QString& button) {
    QTimer::singleShot(10, &window, [this, button] {
      auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
      if (!box)
        return readNextDialog(button);
      said = box->text().toStdString();
      answerNextDialog(button);
    });
  }

  std::string said;
};

TEST_F(Keeping, PastedIrOpensWithItsRepairs) {
  QApplication::clipboard()->setText(
      contentsOf(projectFile("tests/inputs/filtered-paste.ll")).c_str());
  press(Qt::Key_V, Qt::ControlModifier);
  EXPECT_EQ(loops(), "1 loop");
  EXPECT_THAT(notices(), testing::AllOf(HasSubstr("Line 11: missing declaration"),
                                        HasSubstr("#0 and #2"), HasSubstr("!5 and !9")));
  EXPECT_TRUE(window.isWindowModified());
  clickButton("Dismiss");
  press(Qt::Key_F5);
  EXPECT_EQ(notices(), "");
}

TEST_F(Keeping, ANewDocumentIsSavedUnderAName) {
  press(Qt::Key_N, Qt::ControlModifier);
  EXPECT_EQ(notices(), "");
  type("define void @f() { ret void }");
  EXPECT_EQ(playhead().trace().function, "f");
  EXPECT_THAT(window.windowTitle().toStdString(), testing::StartsWith("untitled.ll"));
  answerNextDialog(scratch.path("mine.ll").c_str());
  save();
  EXPECT_EQ(contentsOf(scratch.path("mine.ll")), "define void @f() { ret void }");
  EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Keeping, SavingUnderAnotherNameFindsTheHeadersThere) {
  scratch.write("local.h", looping);
  press(Qt::Key_N, Qt::ControlModifier);
  type("#include \"local.h\"");
  EXPECT_THAT(notices(), HasSubstr("not found"));
  answerNextDialog(scratch.path("a.c").c_str());
  save();
  EXPECT_EQ(loops(), "1 loop");
}

TEST_F(Keeping, DroppedFilesAreLinkedAndWatched) {
  QMimeData files;
  files.setUrls(
      {QUrl::fromLocalFile(scratch.write("a b#.c", one).c_str()),
       QUrl::fromLocalFile(scratch.write("b.ll", "define void @g() {ret void}").c_str())});
  EXPECT_TRUE(drop(files));
  EXPECT_EQ(window.session().functions().size(), 2U);
  scratch.write("b.ll", "define void @g() {ret void}\ndefine void @h() {ret void}");
  EXPECT_TRUE(soon([&] { return window.session().functions().size() == 3; }));

  QMimeData words;
  words.setText(looping.c_str());
  EXPECT_TRUE(drop(words));
  EXPECT_EQ(loops(), "1 loop");
  words.setUrls({QUrl("mailto:nobody")});
  EXPECT_FALSE(drop(words));
}

TEST_F(Keeping, WhatCannotBeOpenedLeavesTheTextAlone) {
  openAndEdit();
  save();
  mkfifo(scratch.path("pipe.c").c_str(), 0600);
  std::filesystem::resize_file(scratch.write("huge.c", ""), 300 << 20);
  for (const auto& [name, why] : std::vector<std::array<std::string, 2>>{
           {"pipe.c", "not a file"}, {"huge.c", "256 MB"}, {"absent.c", "No such file"}}) {
    readNextDialog("OK");
    open(scratch.path(name));
    EXPECT_THAT(said, HasSubstr(why));
    EXPECT_EQ(text(), "static " + one);
  }
}

TEST_F(Keeping, ASampleIsSavedOnlyUnderAName) {
  clickButton("Loops");
  const std::string sample = text();
  editor().goTo(1, 3);
  type("mine");
  answerNextDialog(scratch.path("mine.c").c_str());
  save();
  EXPECT_EQ(contentsOf(scratch.path("mine.c")), "//mine" + sample.substr(2));
  clickMenuItem("Start page");
  clickButton("Loops");
  EXPECT_EQ(text(), sample);
}

TEST_F(Keeping, SavingKeepsANameThatIsNotUtf8) {
  const std::string path = scratch.write("caf\xE9.c", one);
  window.begin({{readSourceFile(path)}}, true);
  settle();
  editor().goTo(1, 1);
  type("static ");
  save();
  EXPECT_EQ(contentsOf(path), "static " + one);
  EXPECT_EQ(execute({"ls", "-A", scratch.path("")}).output, "caf\xE9.c\n");
  EXPECT_FALSE(window.isWindowModified());

  DraftFile draft;
  ASSERT_EQ(draft.write({{{readSourceFile(path)}}, true}), "");
  EXPECT_EQ(draft.read().value().input.files.at(0).path, path);
}

TEST_F(Keeping, SavingFollowsALinkAndKeepsTheMode) {
  const std::string target = scratch.write("target.c", one);
  chmod(target.c_str(), 0600);
  std::filesystem::create_symlink("target.c", scratch.path("a.c"));
  openAndEdit();
  save();
  EXPECT_TRUE(std::filesystem::is_symlink(scratch.path("a.c")));
  EXPECT_EQ(contentsOf(target), "static " + one);
  EXPECT_EQ(std::filesystem::status(target).permissions(), std::filesystem::perms(0600));
}

TEST_F(Keeping, SavingRefusesAFifoAndAReadOnlyFile) {
  const std::string path = openAndEdit();
  chmod(scratch.path("").c_str(), 0777);
  chmod(path.c_str(), 0444);
  const int user = setfsuid(65534); // Root may write to any file.
  readNextDialog("OK");
  save();
  setfsuid(user);
  EXPECT_THAT(said, HasSubstr("Permission denied"));
  EXPECT_EQ(contentsOf(path), one);

  std::filesystem::remove(path);
  mkfifo(path.c_str(), 0600);
  readNextDialog("OK");
  save();
  EXPECT_THAT(said, HasSubstr("Not a regular file"));
  EXPECT_TRUE(window.isWindowModified());
}

TEST_F(Keeping, AFullDiskLeavesTheFileAsItWas) {
  const std::string path = openAndEdit();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{8, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  readNextDialog("OK");
  save();
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(said, HasSubstr("was not saved"));
  EXPECT_EQ(contentsOf(path), one);
  EXPECT_TRUE(window.isWindowModified());
  EXPECT_THAT(QDir(scratch.path("").c_str()).entryList(QDir::Files), ElementsAre("a.c"));
}

TEST_F(Keeping, AReadOnlyFolderIsAMessage) {
  const std::string path = openAndEdit();
  chmod(scratch.path("").c_str(), 0555);
  const int user = setfsuid(65534); // Root may write anywhere.
  readNextDialog("OK");
  save();
  setfsuid(user);
  chmod(scratch.path("").c_str(), 0700);
  EXPECT_THAT(said, testing::AllOf(HasSubstr("was not saved"), HasSubstr(path)));
  EXPECT_EQ(contentsOf(path), one);
  EXPECT_TRUE(window.isWindowModified());
}

TEST_F(Keeping, AFailedSaveKeepsTheWindowOpen) {
  std::filesystem::create_directory(scratch.path("folder"));
  openAndEdit("folder/a.c");
  std::filesystem::remove_all(scratch.path("folder"));
  readNextDialog("Save");
  QTimer saved;
  QObject::connect(&saved, &QTimer::timeout, [&] {
    const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    if (box && box->button(QMessageBox::Ok)) {
      said = box->text().toStdString();
      box->button(QMessageBox::Ok)->click();
    }
  });
  saved.start(5);
  EXPECT_FALSE(window.close());
  EXPECT_THAT(said, HasSubstr("another place"));
}

TEST_F(Keeping, ChangingTheEncodingAsksFirst) {
  const std::string path = scratch.write("a.c", "// caf\xE9\n" + one);
  open(path);
  editor().goTo(1, 3);
  editor().insertPlainText("φ");
  answerNextDialog("Cancel");
  save();
  EXPECT_EQ(contentsOf(path), "// caf\xE9\n" + one);
  answerNextDialog("Save");
  save();
  EXPECT_EQ(contentsOf(path), "//φ café\n" + one);
}

TEST_F(Keeping, AChangeOnDiskIsReloaded) {
  const std::string path = scratch.write("a.c", one);
  open(path);
  press(Qt::Key_PageDown, {}, 3);
  // Written in place, replaced by another file, and gone for a while.
  scratch.write("a.c", looping);
  ASSERT_TRUE(soon([&] { return text() == looping; }));
  settle();
  EXPECT_EQ(loops(), "1 loop");
  EXPECT_EQ(pass(), "loops");
  std::filesystem::rename(scratch.write("b.c", one), path);
  ASSERT_TRUE(soon([&] { return text() == one; }));
  std::filesystem::remove(path);
  ASSERT_TRUE(soon([&] { return window.isWindowModified(); }));
  EXPECT_THAT(notices(), HasSubstr("Save to keep"));
  scratch.write("a.c", looping);
  ASSERT_TRUE(soon([&] { return text() == looping; }));
  settle();
  EXPECT_FALSE(window.isWindowModified());
  EXPECT_EQ(notices(), "");
}

TEST_F(Keeping, NeitherSideOfAConflictIsDroppedUnasked) {
  const std::string path = openAndEdit();
  scratch.write("a.c", looping);
  readNextDialog("Cancel");
  save();
  EXPECT_THAT(said, HasSubstr("has changed on disk"));
  EXPECT_EQ(contentsOf(path), looping);
  ASSERT_TRUE(soon([&] { return !notices().empty(); }));
  EXPECT_EQ(text(), "static " + one);
  clickButton("Reload");
  EXPECT_EQ(text(), looping);
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(text(), "static " + one);
  EXPECT_TRUE(window.isWindowModified());
}

TEST_F(Keeping, ADraftLastsOnlyWhileTextIsUnsaved) {
  const auto hasDraft = [] { return !drafts().entryList({"*.draft"}).empty(); };
  openAndEdit();
  ASSERT_TRUE(soon(hasDraft));
  EXPECT_THAT(DraftFile::abandoned(), IsEmpty());
  save();
  EXPECT_FALSE(hasDraft());
  type("inline ");
  ASSERT_TRUE(soon(hasDraft));
  answerNextDialog("Discard");
  EXPECT_TRUE(window.close());
  EXPECT_THAT(drafts().entryList(QDir::Files), IsEmpty());
}

/// For the test below, which starts it in a process of its own and kills it.
TEST_F(Window, DISABLED_TypesAndWaits) {
  open(qgetenv("FILE_TO_EDIT").toStdString());
  editor().goTo(1, 1);
  type("static ");
  QTest::qWait(120000);
}

TEST_F(Keeping, TwoKilledWindowsGetTheirTextBack) {
  std::array<QProcess, 2> victims;
  for (std::size_t index = 0; index < victims.size(); ++index) {
    const std::string path = scratch.write(index == 0 ? "a.c" : "b.c", "// caf\xE9\r\n");
    victims[index].start("env",
                         {("FILE_TO_EDIT=" + path).c_str(), ("TMPDIR=" + scratch.path("")).c_str(),
                          QApplication::applicationFilePath(), "--gtest_filter=*TypesAndWaits",
                          "--gtest_also_run_disabled_tests"});
    ASSERT_TRUE(
        soon([&] { return drafts().entryList({"*.draft"}).size() == qsizetype(index) + 1; }));
  }
  EXPECT_THAT(DraftFile::abandoned(), IsEmpty());
  for (QProcess& victim : victims) {
    victim.kill();
    victim.waitForFinished();
  }
  scratch.write("a.c", "// changed since\n");

  QTimer answering;
  QString button = "Later";
  QObject::connect(&answering, &QTimer::timeout, [&] {
    if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
      for (QAbstractButton* each : box->buttons())
        if (each->text() == button)
          each->click();
  });
  answering.start(5);
  EXPECT_THAT(offerDrafts(window), IsEmpty());
  button = "Restore";
  const auto others = offerDrafts(window);
  ASSERT_EQ(others.size(), 1U);
  EXPECT_EQ(others[0]->workbench().source().editor().text(), "static // café\n");
  EXPECT_THAT(others[0]->workbench().source().findChildren<views::Notice*>(),
              testing::Contains(testing::ResultOf(
                  [](const views::Notice* notice) { return notice->message().toStdString(); },
                  HasSubstr("a.c has changed on disk"))));
  EXPECT_THAT(DraftFile::abandoned(), IsEmpty());
  settle();
  save();
  EXPECT_EQ(contentsOf(scratch.path("b.c")), "static // caf\xE9\r\n");
  EXPECT_EQ(drafts().entryList({"*.draft"}).size(), 1);
}

TEST_F(Keeping, ADraftOfAnotherVersionIsLeftAlone) {
  const QString path = drafts().filePath("x.draft");
  drafts().mkpath(".");
  writeWhole(path.toStdString(), R"({"format":2,"files":[{"path":"a.c","language":"c"}]})"
                                 "\nint x;");
  readNextDialog("OK");
  offerDrafts(window);
  EXPECT_THAT(said, HasSubstr(path.toStdString()));
  EXPECT_TRUE(QFile::exists(path));
  EXPECT_EQ(window.workbench().source().document(), nullptr);
}

/// It keeps clang busy until the limit.
const std::string endless = "constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) : 1; }\n"
                            "#define TEN(x) x x x x x x x x x x\n"
                            "TEN(TEN(TEN(TEN(static_assert(f(15));))))\n";

/// A worker of that process and its clang, once that is running.
std::pair<pid_t, pid_t> compilingUnder(pid_t process) {
  std::pair<pid_t, pid_t> found;
  EXPECT_TRUE(soon([&] {
    for (const pid_t worker : childrenOf(process))
      for (const pid_t clang : childrenOf(worker))
        if (procFile(clang, "cmdline").find("-emit-llvm") != std::string::npos)
          found = {worker, clang};
    return found.first != 0;
  }));
  return found;
}

TEST_F(Keeping, AWorkerKilledWhileCompilingTakesClangWithIt) {
  window.openFiles({scratch.write("a.cpp", endless).c_str()});
  const std::pair busy = compilingUnder(getpid());
  ASSERT_GT(busy.first, 0);
  kill(busy.first, SIGKILL);
  settle();
  EXPECT_THAT(notices(), testing::AllOf(HasSubstr("was killed"), HasSubstr("Press F5")));
  EXPECT_TRUE(QTest::qWaitFor([&] { return !isRunning(busy.second); }, 10000));
  EXPECT_EQ(text(), endless);
}

TEST_F(Keeping, NothingOutlivesAKilledWindow) {
  const QDir temporary(scratch.path("temporary").c_str());
  temporary.mkpath(".");
  // Otherwise Qt makes a folder of its own among the temporary files.
  std::filesystem::permissions(scratch.path(""), std::filesystem::perms::owner_all);
  QProcess victim;
  victim.start("env",
               {"TMPDIR=" + temporary.path(), ("XDG_RUNTIME_DIR=" + scratch.path("")).c_str(),
                ("XDG_CONFIG_HOME=" + scratch.path("")).c_str(), buildFile("passlab").c_str(),
                scratch.write("a.cpp", endless).c_str()});
  const std::pair busy = compilingUnder(static_cast<pid_t>(victim.processId()));
  EXPECT_FALSE(temporary.isEmpty());
  victim.kill();
  victim.waitForFinished();
  EXPECT_TRUE(QTest::qWaitFor(
      [&] { return !isRunning(busy.first) && !isRunning(busy.second) && temporary.isEmpty(); },
      10000));
}

TEST_F(Window, PastTheLimitsTheResultsStillShow) {
  std::string text = "define void @f(i1 %c) {\n";
  for (int test = 0; test < 30000; ++test)
    text += QString("b%1: br i1 %c, label %t%1, label %b%2\nt%1: br label %b%2\n")
                .arg(test)
                .arg(test + 1)
                .toStdString();
  window.open(
      {.files = {scratch.write("a.ll", text + "b30000: ret void\n}\n")}, .passes = {"dominators"}});
  settle();
  press(Qt::Key_End);
  EXPECT_EQ(playhead().trace().findPass("dominators")->summary, "results only");
  EXPECT_THAT(sentence(), HasSubstr("without its steps"));
  EXPECT_THAT(playhead().trace().texts,
              testing::Contains(testing::Field(&trace::Text::words, HasSubstr("%b1"))));
  ASSERT_TRUE(cfg().scene());
  press(Qt::Key_Z, Qt::ShiftModifier);
  EXPECT_FALSE(cfg().scene());
  press(Qt::Key_Z, Qt::ShiftModifier);
  EXPECT_TRUE(cfg().scene());
}

TEST_F(Keeping, BitcodeThatIsCutShortIsAMessage) {
  passlab({"transform", scratch.write("a.c", one), "-o", scratch.path("a.bc")});
  const std::string whole = contentsOf(scratch.path("a.bc"));
  open(scratch.write("a.bc", whole.substr(0, 400)));
  EXPECT_THAT(notices(), HasSubstr("cut short"));
  scratch.write("a.bc", whole);
  ASSERT_TRUE(soon([&] { return !playhead().isEmpty(); }));
  EXPECT_EQ(notices(), "");
}

} // namespace
} // namespace passlab::test
