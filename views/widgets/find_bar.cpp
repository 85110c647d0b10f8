#include "views/widgets/find_bar.h"

#include "views/diagram/lines.h"
#include "views/diagram/type.h"
#include "views/widgets/look.h"
#include "views/widgets/pane.h"

#include <QGuiApplication>

namespace passlab::views {
namespace {

/// Blocks by their names first, and then lines by their text.
std::vector<EntityId> matchesOf(const QString& words, const Moment& moment, Notation notation) {
  const trace::Trace& trace = moment.trace();
  const auto matches = [&](const trace::Text& text) {
    // Subscripts are hard to type, so the LLVM spelling of a name finds it too.
    return stringOf(text, trace, notation).contains(words, Qt::CaseInsensitive) ||
           std::ranges::any_of(text.mentions, [&](const trace::Mention& mention) {
             return trace[mention.name.entity].kind != trace::EntityKind::Block &&
                    displayed(trace[mention.name.entity].llvmLabel).contains(words);
           });
  };
  std::vector<EntityId> blocks;
  std::vector<EntityId> lines;
  for (const EntityId id : moment.after().listing.order) {
    const trace::Block& block = moment.after().listing.blocks.at(id);
    if (matches(trace::Text{} << id))
      blocks.push_back(id);
    for (const ShownLine& line : shownLines(&block, &block, notation))
      if (matches(trace[line.text]))
        lines.push_back(line.id);
  }
  blocks.insert(blocks.end(), lines.begin(), lines.end());
  return blocks;
}

} // namespace

FindBar::FindBar(Playhead& playhead) : playhead_(playhead), count_(makeLabel("", "muted")) {
  words_->setProperty("kind", "small");
  words_->setAccessibleName("Find");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 8, 0);
  row->addWidget(count_);
  row->addWidget(words_);
  connect(words_, &QLineEdit::textEdited, this, [this] { find(0); });
  connect(words_, &QLineEdit::returnPressed, this,
          [this] { find(QGuiApplication::keyboardModifiers() & Qt::ShiftModifier ? -1 : 1); });
  hide();
}

void FindBar::open(QPlainTextEdit* editor) {
  words_->setFixedWidth(scaled(170));
  editor_ = editor;
  words_->setPlaceholderText(editor ? "Find in the source" : "Find a block or a value");
  count_->clear();
  show();
  words_->setFocus();
  words_->selectAll();
}

void FindBar::find(int direction) {
  count_->clear();
  if (words_->text().isEmpty())
    return;
  if (editor_)
    findInEditor(direction);
  else if (!playhead_.isEmpty())
    findInListing(direction);
}

void FindBar::findInListing(int direction) {
  const std::vector<EntityId> found =
      matchesOf(words_->text(), *playhead_.moment(), playhead_.notation());
  if (found.empty()) {
    count_->setText("No match");
    return;
  }
  reached_ = direction == 0 ? 0 : (reached_ + direction + std::ssize(found)) % std::ssize(found);
  count_->setText(QString("%1 of %2").arg(reached_ + 1).arg(found.size()));
  playhead_.select(found[reached_]);
}

void FindBar::findInEditor(int direction) {
  const QTextDocument& text = *editor_->document();
  const QTextCursor here = editor_->textCursor();
  const auto flags = direction < 0 ? QTextDocument::FindBackward : QTextDocument::FindFlags();
  QTextCursor found =
      text.find(words_->text(),
                direction > 0 ? here.selectionEnd() : here.selectionStart() + direction, flags);
  if (found.isNull())
    found = text.find(words_->text(), direction < 0 ? text.characterCount() - 1 : 0, flags);
  if (found.isNull())
    count_->setText("No match");
  else
    editor_->setTextCursor(found);
}

} // namespace passlab::views
