#include "app/window/source_pane.h"

#include <QFileInfo>

namespace passlab {

using views::SourceEditor;

namespace {

views::Syntax syntaxOf(const Document& document) {
  return document.language() == Language::Ir ? views::Syntax::Llvm : views::Syntax::C;
}

} // namespace

SourcePane::SourcePane(Session& session, const Actions& actions)
    : session_(session),
      editor_(new SourceEditor(session.playhead())),
      listing_(new views::ListingView(session.playhead())) {
  addTab("Source", editor_);
  addTab("Listing", listing_);
  addBelow(notes_);
  addBelow(error_);

  pause_.setSingleShot(true);
  pause_.setInterval(250);
  connect(editor_, &SourceEditor::edited, this, [this] {
    isAhead_ = true;
    editor_->setTraced(false);
    pause_.start();
  });
  connect(&pause_, &QTimer::timeout, this, &SourcePane::recompile);
  connect(notes_, &views::Notice::accepted, this, [this] {
    for (const Diagnostic& note : session_.notes())
      dismissed_ << views::displayed(note.message);
    showNotes();
  });
  connect(&session, &Session::changed, this, &SourcePane::follow);
  connect(error_, &views::Notice::accepted, this, [this] {
    tabs().setCurrentIndex(0);
    editor_->goTo(session_.errors().front().line, session_.errors().front().column);
  });

  connect(actions.undo, &QAction::triggered, editor_, &SourceEditor::undo);
  connect(actions.redo, &QAction::triggered, editor_, &SourceEditor::redo);
  connect(actions.cut, &QAction::triggered, editor_, &SourceEditor::cut);
  connect(actions.copy, &QAction::triggered, editor_, &SourceEditor::copy);
  connect(actions.paste, &QAction::triggered, editor_, &SourceEditor::paste);
  connect(actions.editSource, &QAction::triggered, this, [this] {
    tabs().setCurrentIndex(0);
    if (const std::uint32_t line = editor_->stepLine())
      editor_->goTo(line, 1);
    editor_->setFocus();
  });
}

void SourcePane::load(const Document& document) {
  pause_.stop();
  isAhead_ = false;
  dismissed_.clear();
  editor_->load(document.text(), syntaxOf(document));
  adopt(document);
  editor_->setReadOnly(!document.isText());
  editor_->setPlaceholderText(document.isText() ? "Type or paste C, C++ or LLVM IR here."
                                                : document.whyNoText() + " See the listing.");
  tabs().setCurrentIndex(document.isText() ? 0 : 1);
}

void SourcePane::adopt(const Document& document) {
  document_ = document;
  editor_->setSyntax(syntaxOf(document));
  setTitle(0, QFileInfo(document.path()).fileName());
  Q_EMIT renamed();
}

SourceFile SourcePane::file() const {
  return document_->isText() ? document_->fileOf(editor_->text())
                             : session_.request().input.files.front();
}

void SourcePane::replace(const SourceFile& file) {
  const Document document(file, true);
  if (document.isText() != document_->isText())
    load(document);
  adopt(document);
  editor_->replaceText(document.text());
  editor_->document()->setModified(false);
  pause_.stop();
  if (file == session_.request().input.files.front()) {
    follow();
    return;
  }
  isAhead_ = true;
  session_.setFile(0, file);
}

void SourcePane::recompile() {
  SourceFile edited = file();
  if (document_->isUntitled() && edited.language != document_->language())
    adopt(Document(edited, false));
  session_.setFile(0, std::move(edited));
}

bool SourcePane::isOwn(const Diagnostic& error) const {
  return error.file == session_.request().input.files.front().path;
}

QString SourcePane::describe(const Diagnostic& diagnostic) const {
  const QString message = views::displayed(diagnostic.message).left(400);
  const QString file = QFileInfo(QString::fromStdString(diagnostic.file)).fileName();
  if (diagnostic.line == 0)
    return isOwn(diagnostic) || file.isEmpty() ? message : file + ": " + message;
  return (isOwn(diagnostic) ? "Line " : file + ", line ") + QString::number(diagnostic.line) +
         ": " + message;
}

void SourcePane::showNotes() {
  constexpr qsizetype most = 4;
  QStringList lines;
  for (const Diagnostic& note : session_.notes())
    if (!dismissed_.contains(views::displayed(note.message)))
      lines << describe(note);
  if (lines.size() > most)
    lines = lines.first(most - 1) << QString("And %1 more.").arg(lines.size() - most + 1);
  notes_->set(lines.join('\n'), "Dismiss");
}

void SourcePane::follow() {
  const std::vector<Diagnostic>& errors = session_.errors();
  if (!session_.isBusy() && !isTyping() && errors.empty())
    isAhead_ = false;
  editor_->setTraced(!isAhead_);

  std::vector<std::uint32_t> lines;
  for (const Diagnostic& error : errors)
    if (isOwn(error) && error.line != 0)
      lines.push_back(error.line);
  editor_->setErrorLines(lines);
  showNotes();
  // That a new document defines no function is no news.
  const bool isBlank = document_ && document_->isUntitled() && editor_->document()->isEmpty();
  if (errors.empty() || (isBlank && session_.playhead().isEmpty())) {
    error_->set("");
    return;
  }

  const Diagnostic& first = errors.front();
  QString message = describe(first);
  if (errors.size() > 1)
    message += QString(" (and %1 more)").arg(errors.size() - 1);
  if (!session_.playhead().isEmpty() && isAhead_)
    message += "\nThe diagrams show the last text that compiled.";
  error_->set(message, isOwn(first) && first.line != 0 ? "Go there" : "");
}

} // namespace passlab
