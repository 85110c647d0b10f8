#include "views/widgets/source_editor.h"

#include "views/paint/text_painter.h"
#include "views/widgets/look.h"

#include <QScrollBar>
#include <QTextBlock>

namespace passlab::views {
namespace {

Face editorFace() {
  return {true, scaled(12)};
}

/// Whether a block comment is open where a line starts, judging by the lines just before it.
bool startsInComment(QTextBlock block) {
  constexpr int mostLines = 400;
  for (int looked = 0; looked < mostLines && (block = block.previous()).isValid(); ++looked) {
    const qsizetype opening = block.text().lastIndexOf("/*");
    const qsizetype closing = block.text().lastIndexOf("*/");
    if (opening != closing)
      return opening > closing;
  }
  return false;
}

/// What a click on `word` in a source line means: the value of that name nearest the line, or
/// else the line's first block.
EntityId entityIn(const Moment& moment, std::uint32_t line, const QString& word) {
  const trace::Trace& trace = moment.trace();
  const auto distance = [&](EntityId id) {
    return std::abs(std::int64_t{trace[id].sourceLine} - line);
  };
  // The block with the most code from that line. The entry has a little of many: their cells.
  EntityId block = EntityId::None;
  std::size_t most = 1;
  EntityId value = EntityId::None;
  for (const EntityId id : moment.after().listing.order) {
    std::size_t count = 0;
    for (const trace::Line& instruction : moment.after().listing.blocks.at(id).lines) {
      count += trace[instruction.id].sourceLine == line ? 1 : 0;
      for (const trace::Mention& mention : trace[instruction.llvm].mentions) {
        const EntityId named = mention.name.entity;
        if (displayed(trace[named].llvmLabel).mid(1).section('.', 0, 0) == word &&
            trace[named].kind != trace::EntityKind::Block &&
            (value == EntityId::None || distance(named) < distance(value)))
          value = named;
      }
    }
    if (count >= most)
      std::tie(block, most) = std::pair(id, count);
  }
  const bool isInFunction =
      block != EntityId::None || (value != EntityId::None && distance(value) == 0);
  return value != EntityId::None && isInFunction ? value : block;
}

} // namespace

class SourceEditor::Gutter : public QWidget {
public:
  explicit Gutter(SourceEditor& editor) : QWidget(&editor), editor_(editor) {}

private:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    editor_.paintGutter(painter);
  }

  SourceEditor& editor_;
};

SourceEditor::SourceEditor(Playhead& playhead) : playhead_(playhead), gutter_(new Gutter(*this)) {
  setFrameShape(QFrame::NoFrame);
  setLineWrapMode(NoWrap);
  const auto followType = [this] {
    if (font().pixelSize() == editorFace().pixels)
      return;
    const QScopedValueRollback loading(isLoading_, true);
    setFont(fontOf(editorFace()));
    setTabStopDistance(4 * widthOf(" ", editorFace()));
    placeGutter();
  };
  followType();
  connect(&playhead, &Playhead::changed, this, followType);
  setAcceptDrops(false);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &SourceEditor::placeGutter);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
  connect(document(), &QTextDocument::contentsChange, this, [this] {
    if (!isLoading_)
      Q_EMIT edited();
  });
  connect(&playhead, &Playhead::changed, this, &SourceEditor::markLines);
  connect(&playhead, &Playhead::moved, this, [this] { revealLine(stepLine()); });
  connect(&playhead, &Playhead::selected, this,
          [this] { revealLine(playhead_.trace()[playhead_.selection().entity()].sourceLine); });
}

void SourceEditor::load(const QString& text, Syntax syntax) {
  const QScopedValueRollback loading(isLoading_, true);
  syntax_ = syntax;
  errorLines_.clear();
  isTraced_ = false;
  setPlainText(text);
  placeGutter();
  markLines();
}

void SourceEditor::replaceText(const QString& text) {
  const QString old = this->text();
  if (old == text)
    return;
  const qsizetype head = std::ranges::mismatch(old, text).in1 - old.begin();
  const qsizetype tail =
      std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head).first -
      old.rbegin();
  QTextCursor cursor(document());
  cursor.setPosition(static_cast<int>(head));
  cursor.setPosition(static_cast<int>(old.size() - tail), QTextCursor::KeepAnchor);
  cursor.beginEditBlock();
  cursor.insertText(text.sliced(head, text.size() - tail - head));
  cursor.endEditBlock();
}

void SourceEditor::setSyntax(Syntax syntax) {
  syntax_ = syntax;
  viewport()->update();
}

QString SourceEditor::text() const {
  return document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

void SourceEditor::setTraced(bool isTraced) {
  if (std::exchange(isTraced_, isTraced) == isTraced)
    return;
  markLines();
  revealLine(stepLine());
}

void SourceEditor::setErrorLines(std::vector<std::uint32_t> lines) {
  errorLines_ = std::move(lines);
  markLines();
  if (!errorLines_.empty())
    revealLine(errorLines_.front());
}

void SourceEditor::goTo(std::uint32_t line, std::uint32_t column) {
  const QTextBlock block = document()->findBlockByNumber(static_cast<int>(line) - 1);
  QTextCursor cursor(block.isValid() ? block : document()->lastBlock());
  cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor,
                      std::clamp(static_cast<int>(column) - 1, 0, cursor.block().length() - 1));
  setTextCursor(cursor);
  setFocus();
}

std::uint32_t SourceEditor::stepLine() const {
  return isTraced_ && !playhead_.isEmpty() ? playhead_.moment()->sourceLine() : 0;
}

void SourceEditor::markLines() {
  QList<QTextEdit::ExtraSelection> marks;
  const auto mark = [&](std::uint32_t line, const Tone& tone) {
    const QTextBlock block = document()->findBlockByNumber(static_cast<int>(line) - 1);
    if (!block.isValid())
      return;
    marks.push_back({QTextCursor(block)});
    marks.back().format.setBackground(tone.fill);
    marks.back().format.setProperty(QTextFormat::FullWidthSelection, true);
  };
  const Theme& theme = playhead_.theme();
  if (isTraced_ && !playhead_.isEmpty())
    mark(playhead_.trace()[playhead_.selection().entity()].sourceLine, theme.selected);
  mark(stepLine(), theme.current);
  for (const std::uint32_t line : errorLines_)
    mark(line, theme.blamed);
  setExtraSelections(marks);
  gutter_->update();
}

/// Never while the user types, and without moving their cursor.
void SourceEditor::revealLine(std::uint32_t line) {
  const int shown = viewport()->height() / fontMetrics().lineSpacing();
  const int offset = static_cast<int>(line) - 1 - verticalScrollBar()->value();
  if (line != 0 && !hasFocus() && (offset < 0 || offset >= shown))
    verticalScrollBar()->setValue(static_cast<int>(line) - 1 - shown / 3);
}

/// `QSyntaxHighlighter` would colour all of a file at once, which takes seconds for a large one.
void SourceEditor::colourVisibleLines() {
  QTextBlock block = firstVisibleBlock();
  bool inComment = syntax_ == Syntax::C && startsInComment(block);
  for (int left = viewport()->height() / fontMetrics().lineSpacing() + 2;
       left > 0 && block.isValid(); --left, block = block.next())
    if (const auto ranges = colourLine(block.text(), syntax_, playhead_.theme(), inComment);
        ranges != block.layout()->formats()) {
      const QScopedValueRollback loading(isLoading_, true);
      block.layout()->setFormats(ranges);
      document()->markContentsDirty(block.position(), block.length());
    }
}

void SourceEditor::paintGutter(QPainter& painter) {
  const Theme& theme = playhead_.theme();
  const std::uint32_t current = stepLine();
  painter.fillRect(gutter_->rect(), theme.paper);
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF place = blockBoundingGeometry(block).translated(contentOffset());
    if (place.top() > gutter_->height())
      break;
    const std::uint32_t line = block.blockNumber() + 1;
    const bool isWrong = std::ranges::count(errorLines_, line) > 0;
    const QRectF cell(0, place.top(), gutter_->width() - 4, fontMetrics().lineSpacing());
    if (isWrong || line == current)
      painter.fillRect(QRectF(0, cell.top(), 3, cell.height()),
                       (isWrong ? theme.blamed : theme.current).stroke);
    paintText(painter, cell, QString::number(line), editorFace(),
              isWrong           ? theme.blamed.ink
              : line == current ? theme.current.ink
                                : mixed(theme.paper, theme.mutedInk, 0.7),
              Qt::AlignRight);
  }
}

void SourceEditor::placeGutter() {
  const int width = qCeil(widthOf(QString::number(std::max(10, blockCount())), editorFace())) + 12;
  setViewportMargins(width, 0, 0, 0);
  gutter_->setGeometry(0, 0, width, viewport()->height());
}

bool SourceEditor::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
      event->accept();
      return true;
    }
  }
  return QPlainTextEdit::event(event);
}

void SourceEditor::paintEvent(QPaintEvent* event) {
  colourVisibleLines();
  QPlainTextEdit::paintEvent(event);
}

void SourceEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  placeGutter();
}

void SourceEditor::keyPressEvent(QKeyEvent* event) {
  if (isReadOnly() || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)) {
    QPlainTextEdit::keyPressEvent(event);
    return;
  }
  // A new line keeps the indentation of the one before.
  const QString line = textCursor().block().text().first(textCursor().positionInBlock());
  insertPlainText("\n" +
                  line.first(std::ranges::find_if_not(line, [](QChar c) { return c.isSpace(); }) -
                             line.begin()));
}

void SourceEditor::mouseReleaseEvent(QMouseEvent* event) {
  QPlainTextEdit::mouseReleaseEvent(event);
  if (!textCursor().hasSelection() && isTraced_ && !playhead_.isEmpty())
    selectUnderCursor();
}

void SourceEditor::selectUnderCursor() {
  QTextCursor cursor = textCursor();
  cursor.select(QTextCursor::WordUnderCursor);
  playhead_.select(entityIn(*playhead_.moment(), cursor.blockNumber() + 1, cursor.selectedText()));
}

} // namespace passlab::views
