#include "app/window/opening.h"

#include "app/window/main_window.h"
#include "app/window/message_box.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QPushButton>

namespace passlab {
namespace {

constexpr const char* programFilter =
    "Programs and lessons (*.c *.h *.i *.cpp *.cc *.cxx *.c++ "
    "*.cp *.C *.ii *.hpp *.hh *.hxx *.h++ *.H *.cppm *.ccm *.cxxm "
    "*.c++m *.iim *.ll *.bc *.dot *.gv *.md);;All files (*)";

void openText(MainWindow& window, const QString& text) {
  if (!window.keeper().confirmLeaving())
    return;
  window.begin({{untitledFile(text)}}, false);
  SourcePane& source = window.workbench().source();
  source.editor().document()->setModified(!text.isEmpty() && source.document()->isText());
  if (text.isEmpty())
    source.editor().setFocus();
}

QStringList filesIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls())
    if (url.isLocalFile())
      paths << url.toLocalFile();
  return paths;
}

/// Files or text. It waits for the event loop, since a question would hold up a drag's source.
void openLater(MainWindow& window, const QMimeData& data) {
  QTimer::singleShot(0, &window, [&window, paths = filesIn(data), text = data.text()] {
    if (paths.empty())
      openText(window, text);
    else
      window.openFiles(paths);
  });
}

class DropTarget : public QObject {
public:
  explicit DropTarget(MainWindow& window) : QObject(&window), window_(window) {
    window.setAcceptDrops(true);
    window.installEventFilter(this);
  }

private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
      return false;
    auto& drop = *static_cast<QDropEvent*>(event);
    const QMimeData& data = *drop.mimeData();
    // A move would have the source delete what it dragged.
    drop.setDropAction(Qt::CopyAction);
    drop.setAccepted(drop.dropAction() == Qt::CopyAction && !drop.source() &&
                     (data.hasUrls() ? !filesIn(data).empty() : data.hasText()));
    if (event->type() == QEvent::Drop && drop.isAccepted())
      openLater(window_, data);
    return true;
  }

  MainWindow& window_;
};

enum class Verdict : std::uint8_t { Restore, Discard, Later };

Verdict askAbout(const Draft& draft, QWidget& window) {
  QMessageBox box(QMessageBox::NoIcon, "PassLab",
                  QString("PassLab ended before your changes to %1 were saved.\n\n"
                          "They were kept as they stood on %2.")
                      .arg(QString::fromStdString(draft.input.files.front().path),
                           QLocale::c().toString(draft.time, "d MMMM 'at' hh:mm")),
                  QMessageBox::Discard, &window);
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(box.addButton("Restore", QMessageBox::AcceptRole));
  box.setEscapeButton(box.addButton("Later", QMessageBox::RejectRole));
  box.exec();
  return box.clickedButton() == box.defaultButton()                ? Verdict::Restore
         : box.clickedButton() == box.button(QMessageBox::Discard) ? Verdict::Discard
                                                                   : Verdict::Later;
}

bool isFreeFor(MainWindow& window, const Draft& draft) {
  const Document* open = window.workbench().source().document();
  return !open || (!window.isWindowModified() && open->isOnDisk() &&
                   getAbsolutePath(open->pathBytes()) == draft.input.files[0].path);
}

void restore(MainWindow& window, const Draft& draft, std::unique_ptr<DraftFile> file) {
  Input input{{draft.input.files.front()}, draft.input.compilerFlags, draft.input.readablePaths};
  for (std::size_t index = 1; index < draft.input.files.size(); ++index)
    if (const auto linked = readAgain(draft.input.files[index]))
      input.files.push_back(*linked);
  window.begin(std::move(input), draft.isOnDisk);
  window.keeper().resume(draft, std::move(file));
}

} // namespace

void setUpOpening(MainWindow& window, const Actions& actions) {
  new DropTarget(window);
  QObject::connect(actions.open, &QAction::triggered, &window, [&window] {
    const QString folder = QFileInfo(QSettings().value("recent").toStringList().value(0)).path();
    window.openFiles(
        QFileDialog::getOpenFileNames(&window, "Open a program", folder, programFilter));
  });

  auto* menu = qobject_cast<QMenu*>(actions.open->parent());
  auto* pasted = new QAction("New from the clip&board", menu);
  menu->insertAction(actions.open, pasted);
  QObject::connect(actions.create, &QAction::triggered, &window,
                   [&window] { openText(window, ""); });
  QObject::connect(pasted, &QAction::triggered, &window, [&window] {
    if (const QMimeData* data = QApplication::clipboard()->mimeData())
      openLater(window, *data);
  });
  // On the start page, where there is nothing to paste into, the usual key does it too.
  QObject::connect(actions.paste, &QAction::enabledChanged, pasted, [pasted](bool canPaste) {
    QList<QKeySequence> keys{Qt::CTRL | Qt::SHIFT | Qt::Key_V};
    pasted->setShortcuts(canPaste ? keys : keys << QKeySequence::Paste);
  });
}

Input readChosenFiles(const QStringList& paths) {
  Input input;
  for (const QString& path : paths) {
    if (const QFileInfo file(path); file.exists() && !file.isFile())
      throw InputError(Diagnostic{.file = path.toStdString(), .message = "this is not a file"});
    input.files.push_back(readSourceFile(path.toStdString()));
  }
  return input;
}

std::vector<std::unique_ptr<MainWindow>> offerDrafts(MainWindow& window) {
  std::vector<std::unique_ptr<MainWindow>> others;
  for (std::unique_ptr<DraftFile>& file : DraftFile::abandoned()) {
    const std::optional<Draft> draft = file->read();
    if (!draft) {
      tell(window, "Unsaved text was left in a form that this version cannot read.",
           "It is in " + file->path() + ". Take what you need from that file, and delete it.");
      continue;
    }
    const Verdict verdict = askAbout(*draft, window);
    if (verdict == Verdict::Discard)
      file->clear();
    if (verdict != Verdict::Restore)
      continue;
    MainWindow& home =
        isFreeFor(window, *draft)
            ? window
            : *others.emplace_back(std::make_unique<MainWindow>(window.session().executable()));
    restore(home, *draft, std::move(file));
    home.show();
  }
  return others;
}

} // namespace passlab
