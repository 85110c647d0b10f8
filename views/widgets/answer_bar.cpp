#include "views/widgets/answer_bar.h"

#include "views/widgets/pane.h"
#include "views/widgets/picker.h"

#include <QMouseEvent>
#include <QStyle>
#include <QTimer>

namespace passlab::views {
namespace {

using trace::AnswerForm;

const char* hintFor(const trace::QuestionKind& kind) {
  switch (kind.form) {
  case AnswerForm::Choice:
    return "Choose an answer, or press its number.";
  case AnswerForm::Block:
    return "Click a block, then press Enter.";
  case AnswerForm::Blocks:
    return "Click a block, then press Enter. If several are right, any will do.";
  case AnswerForm::Values:
    return "Click a value's name, then press Enter. If several are right, any will do.";
  case AnswerForm::NodePair:
    return "Click two boxes of the second diagram, then press Enter.";
  case AnswerForm::Range:
    return "Type LOW..HIGH or one number, then press Enter. Write a power of two as 2^31.";
  case AnswerForm::Sum:
    return kind.blanks.size() == 1 ? "Type a number, then press Enter."
                                   : "Type numbers or sums such as 2*n - 1, then press Enter.";
  default:
    return "Click a box of the second diagram, then press Enter.";
  }
}

} // namespace

AnswerBar::AnswerBar(Playhead& playhead)
    : playhead_(playhead),
      round_(makeButton("")),
      score_(makeLabel("", "muted")),
      message_(makeLabel("")),
      other_(makeButton("")),
      main_(makeButton("", "main")) {
  setAccessibleName("Your answer");
  round_->setAccessibleName("Pass to predict");
  message_->setWordWrap(true);
  message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  (new QHBoxLayout(controls_))->setContentsMargins({});
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 4, 14, 4);
  row->setSpacing(10);
  row->addWidget(round_);
  row->addWidget(message_, 1);
  row->addWidget(score_);
  row->addWidget(controls_);
  row->addWidget(main_);
  row->addWidget(other_);

  connect(main_, &QToolButton::clicked, this, [this] { takeKey(Qt::Key_Return); });
  connect(other_, &QToolButton::clicked, this, [this] {
    if (question_)
      Q_EMIT gaveUp();
    else
      Q_EMIT choseOther();
  });
  connect(&playhead, &Playhead::selected, this, &AnswerBar::takeSelection);
  connect(&playhead, &Playhead::changed, this, &AnswerBar::refresh);
}

void AnswerBar::watch(DiagramView& view) {
  view.installEventFilter(this);
  connect(&view, &DiagramView::secondPicked, this, [this](EntityId entity) {
    if (!pickers_.empty())
      playhead_.select(entity);
  });
}

// The view selects the name under the mouse, which may be defined in another block.
bool AnswerBar::eventFilter(QObject* watched, QEvent* event) {
  const auto& view = *static_cast<DiagramView*>(watched);
  if (event->type() != QEvent::MouseButtonRelease || pickers_.empty() || !view.scene())
    return false;
  const QPointF point = view.camera().toDiagram(static_cast<QMouseEvent*>(event)->position());
  for (const views::Box& box : view.scene()->boxes)
    if (box.rect.contains(point))
      clickedBox_ = box.entity;
  QTimer::singleShot(0, this, [this] { clickedBox_ = EntityId::None; });
  return false;
}

// One of them may be in the middle of its own signal.
void AnswerBar::clearControls() {
  for (QWidget* control : controls_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    control->hide();
    control->deleteLater();
  }
  blanks_.clear();
  choices_.clear();
  pickers_.clear();
  picked_.clear();
  nextSlot_ = 0;
}

void AnswerBar::ask(const trace::Question& question) {
  clearControls();
  question_ = &question;
  text_ = {hintFor(*question.kind)};
  for (const std::string& label : question.kind->blanks)
    addBlank(label);
  for (const std::string& choice : question.kind->choices)
    addChoice(choice);
  for (std::size_t slot = 0; !question.candidates.empty() && slot < question.answer.size(); ++slot)
    addSlot(slot);
  main_->setText("Check");
  main_->setVisible(question.kind->form != AnswerForm::Choice);
  other_->setText("Show me");
  other_->show();
  setMood(Mood::Plain);
}

void AnswerBar::focusFirstBlank() {
  if (!blanks_.empty())
    blanks_.front()->setFocus();
}

void AnswerBar::addBlank(const std::string& label) {
  auto* blank = new QLineEdit;
  blank->setPlaceholderText(displayed(label));
  blank->setAccessibleName(displayed(label));
  blank->setMaxLength(200);
  blank->setFixedWidth(fontMetrics().averageCharWidth() * (label == "range" ? 24 : 14));
  controls_->layout()->addWidget(blank);
  blank->show();
  if (!blanks_.empty())
    setTabOrder(blanks_.back(), blank);
  blanks_.push_back(blank);
}

void AnswerBar::addChoice(const std::string& choice) {
  const QString name = displayed(choice);
  QToolButton* button =
      makeButton(blanks_.empty() ? QString("%1  %2").arg(choices_.size() + 1).arg(name) : name);
  button->setAccessibleName(name);
  connect(button, &QToolButton::clicked, this, [this, choice] { Q_EMIT answered({{choice}}); });
  controls_->layout()->addWidget(button);
  button->show();
  if (!choices_.empty() || !blanks_.empty())
    setTabOrder(choices_.empty() ? static_cast<QWidget*>(blanks_.back()) : choices_.back(), button);
  choices_.push_back(button);
}

void AnswerBar::addSlot(std::size_t slot) {
  QToolButton* button = makeButton("");
  button->setAccessibleName(slot == 0 ? "Your pick" : "Your second pick");
  connect(button, &QToolButton::clicked, this, [this, button, slot] {
    QStringList labels;
    for (const EntityId candidate : question_->candidates)
      labels << labelOf(candidate);
    pick(*button, "Type part of its name", labels, 0, [this, slot, asked = question_](int index) {
      if (question_ == asked)
        fillSlot(slot, question_->candidates[index]);
    });
  });
  controls_->layout()->addWidget(button);
  button->show();
  pickers_.push_back(button);
  picked_.push_back(EntityId::None);
}

void AnswerBar::takeSelection() {
  const EntityId selected = playhead_.selection().entity();
  if (pickers_.empty() || selected == EntityId::None)
    return;
  for (const EntityId entity : {std::exchange(clickedBox_, EntityId::None), selected,
                                playhead_.moment()->blockOf(selected)})
    if (std::ranges::count(question_->candidates, entity) > 0) {
      if (std::ranges::count(picked_, entity) == 0)
        fillSlot(nextSlot_, entity);
      else if (entity != selected)
        playhead_.select(entity);
      return;
    }
}

void AnswerBar::fillSlot(std::size_t slot, EntityId entity) {
  std::ranges::replace(picked_, entity, EntityId::None);
  picked_[slot] = entity;
  nextSlot_ = (slot + 1) % picked_.size();
  playhead_.select(entity);
}

bool AnswerBar::takeKey(int key) {
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (question_)
      submit();
    else
      Q_EMIT wentOn();
    return true;
  }
  const int choice = key - Qt::Key_1;
  if (!blanks_.empty() || choice < 0 || choice >= std::ssize(choices_))
    return false;
  choices_[choice]->click();
  return true;
}

void AnswerBar::submit() {
  const auto blank = std::ranges::find(blanks_, QString(), &QLineEdit::text);
  if (blank != blanks_.end()) {
    (*blank)->setFocus();
    return;
  }
  trace::Reply reply{.picked = picked_};
  std::erase(reply.picked, EntityId::None);
  for (const QLineEdit* filled : blanks_)
    reply.words.push_back(filled->text().trimmed().toStdString());
  Q_EMIT answered(reply);
}

void AnswerBar::complain(const trace::Text& why) {
  text_ = why;
  refresh();
}

void AnswerBar::tell(Mood mood, const trace::Text& message, const QString& onward,
                     const QString& other) {
  clearControls();
  question_ = nullptr;
  text_ = message;
  main_->setText(withoutMnemonic(onward));
  main_->show();
  other_->setText(other);
  other_->setVisible(!other.isEmpty());
  setMood(mood);
}

void AnswerBar::setMood(Mood mood) {
  setProperty("kind", mood == Mood::Plain ? "page" : mood == Mood::Right ? "info" : "error");
  for (QWidget* widget : std::initializer_list<QWidget*>{this, message_, score_}) {
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
  }
  update();
  refresh();
}

QString AnswerBar::labelOf(EntityId entity) const {
  return displayed(playhead_.trace()[entity].label(playhead_.notation()));
}

void AnswerBar::refresh() {
  if (playhead_.isEmpty() || text_.empty())
    return;
  // Room for two lines, so that a long remark does not push the diagrams about.
  message_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 6);
  const bool hasLeftQuestion = question_ && playhead_.step() != playhead_.trace().lastStep();
  message_->setText(hasLeftQuestion
                        ? "You are looking at an earlier step. End returns to the question."
                        : stringOf(text_, playhead_.trace(), playhead_.notation()));
  setAccessibleDescription(message_->text());
  for (std::size_t slot = 0; slot < pickers_.size(); ++slot)
    pickers_[slot]->setText(
        (picked_[slot] == EntityId::None
             ? QString("Pick")
             : withoutMnemonic(elided(labelOf(picked_[slot]), faces::prose, 200))) +
        " ▾");
}

} // namespace passlab::views
