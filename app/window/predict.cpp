#include "app/window/predict.h"

#include "engine/pipeline/pass_table.h"
#include "engine/trace/excerpt.h"
#include "views/widgets/pane.h"
#include "views/widgets/picker.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPlainTextEdit>

namespace passlab {
namespace {

using Mood = views::AnswerBar::Mood;
using trace::Text;
using views::AnswerBar;

constexpr std::size_t questionsInRound = 10;

/// Each edit of the program brings a new question, which must not take the focus.
bool isEditing() {
  return qobject_cast<QPlainTextEdit*>(QApplication::focusWidget()) != nullptr;
}

} // namespace

Predict::Predict(QWidget& page, views::Playhead& playhead, const Actions& actions)
    : QObject(&page),
      page_(page),
      playhead_(playhead),
      action_(*actions.predict),
      bar_(new AnswerBar(playhead)) {
  bar_->hide();
  page.installEventFilter(this);
  connect(&playhead, &views::Playhead::moved, this, &Predict::followTrace);
  connect(&action_, &QAction::toggled, this, &Predict::setOn);
  connect(&action_, &QAction::enabledChanged, this, [this] { action_.setChecked(false); });
  connect(actions.next, &QAction::triggered, this, [this] {
    if (whole_ && stage_ == Stage::Answered && playhead_.step() == playhead_.trace().lastStep())
      goOn();
  });
  connect(bar_, &AnswerBar::answered, this, &Predict::answer);
  connect(bar_, &AnswerBar::gaveUp, this, [this] {
    reveal(Mood::Plain,
           Text{"The answer is "} << spellAnswer(*question()->kind, question()->answer) << ".");
  });
  connect(bar_, &AnswerBar::wentOn, this, &Predict::goOn);
  connect(bar_, &AnswerBar::choseOther, this, [this] {
    ++seed_;
    beginRound(pass_);
  });
  connect(&bar_->roundButton(), &QToolButton::clicked, this, &Predict::pickRound);
}

const trace::Question* Predict::question() const {
  return stage_ == Stage::Asking ? &questions_[score_.asked] : nullptr;
}

void Predict::setOn(bool isOn) {
  bar_->setVisible(isOn);
  if (isOn) {
    scores_.clear();
    seed_ = 1;
    followTrace();
    return;
  }
  page_.setFocus();
  if (!whole_)
    return;
  // The excerpt's step 1 is the first of the pass. A question's own step stands for the next.
  const trace::StepIndex step = pass().steps.first + playhead_.step() - 1;
  const bool isAtQuestion = question() && playhead_.step() == playhead_.trace().lastStep();
  const std::shared_ptr<const trace::Replay> whole = whole_;
  drop();
  playhead_.load(whole, isAtQuestion ? step - 1 : step);
}

/// Lets go of all that points into the trace.
void Predict::drop() {
  bar_->tell(Mood::Plain, {}, "");
  stage_ = Stage::Over;
  questions_.clear();
  whole_ = shown_ = nullptr;
}

/// After an edit or a change of options, the round starts afresh on the new trace.
void Predict::followTrace() {
  if (!action_.isChecked() || (!playhead_.isEmpty() && playhead_.moment()->replay() == shown_))
    return;
  if (whole_ && !playhead_.isEmpty() && whole_->trace().function != playhead_.trace().function)
    scores_.clear();
  drop();
  if (playhead_.isEmpty() || playhead_.trace().lastStep() == 0) {
    action_.setChecked(false);
    return;
  }
  whole_ = playhead_.moment()->replay();
  const trace::Trace& trace = whole_->trace();
  beginRound(&trace.passOf(std::max(1U, playhead_.step())) - trace.passes.data());
}

void Predict::beginRound(std::size_t index) {
  bar_->tell(Mood::Plain, {}, "");
  pass_ = index;
  score_ = {};
  questions_ = questionsAtSteps(*whole_, pass(), {questionsInRound, seed_});
  bar_->roundButton().setText(views::withoutMnemonic(views::elided(views::displayed(pass().title),
                                                                   views::faces::prose, 200)) +
                              " ▾");
  bar_->setScore("");
  if (questions_.empty())
    endRound();
  else
    ask();
}

void Predict::goToPass(std::size_t place) {
  if (whole_ && place + 1 < whole_->trace().passes.size())
    beginRound(place + 1);
}

void Predict::pickRound() {
  QStringList titles;
  for (const trace::PassRun& run : std::span(whole_->trace().passes).subspan(1))
    titles << views::displayed(run.title);
  views::pick(bar_->roundButton(), "Predict which pass?", titles, static_cast<int>(pass_) - 1,
              [this](int place) { goToPass(place); });
}

void Predict::show(trace::Trace excerpt) {
  const trace::StepIndex last = excerpt.lastStep();
  shown_ = std::make_shared<trace::Replay>(std::move(excerpt));
  playhead_.select(trace::EntityId::None);
  playhead_.load(shown_, last);
  if (!isEditing())
    page_.setFocus();
}

void Predict::ask() {
  stage_ = Stage::Asking;
  show(excerptAsking(*whole_, *question(),
                     "Question " + Score{score_.asked + 1, questions_.size()}.toString()));
  bar_->ask(*question());
  if (!isEditing())
    bar_->focusFirstBlank();
}

void Predict::answer(const trace::Reply& reply) {
  const auto [verdict, remark] = judge(*whole_, *question(), reply, findPass(pass().name).whyNot);
  if (verdict == trace::Judgement::Unreadable)
    bar_->complain(remark);
  else if (verdict == trace::Judgement::Right)
    reveal(Mood::Right, Text{"✓ Right. "} << remark);
  else
    reveal(Mood::Wrong, Text{"✗ Not right. "} << remark);
}

void Predict::reveal(Mood mood, const Text& message) {
  const trace::StepIndex step = question()->step;
  stage_ = Stage::Answered;
  score_ = {score_.right + (mood == Mood::Right ? 1 : 0), score_.asked + 1};
  bar_->setScore(QString::fromStdString("Score: " + score_.toString()));
  bar_->tell(mood, message, score_.asked < questions_.size() ? "Next question" : "See the score");
  show(excerptThrough(*whole_, pass(), step));
}

void Predict::goOn() {
  if (stage_ == Stage::Answered && score_.asked < questions_.size())
    ask();
  else if (stage_ == Stage::Answered)
    endRound();
  else if (const std::optional<std::size_t> next = nextPass())
    beginRound(*next);
  else
    action_.setChecked(false);
}

void Predict::endRound() {
  stage_ = Stage::Over;
  std::string message = pass().title + " has nothing to ask about this function.";
  if (!questions_.empty()) {
    std::erase_if(scores_, [&](const auto& entry) { return entry.first == pass().title; });
    scores_.emplace_back(pass().title, score_);
    message = "The round is over.";
  }
  const std::optional<std::size_t> next = nextPass();
  bar_->setScore("");
  bar_->tell(Mood::Plain, {message + scores()},
             next ? "Next: " + views::displayed(whole_->trace().passes[*next].title) : "Finish",
             questions_.empty() ? "" : "Again");
  show(excerptThrough(*whole_, pass(), pass().steps.last));
}

std::optional<std::size_t> Predict::nextPass() const {
  const std::vector<trace::PassRun>& passes = whole_->trace().passes;
  for (std::size_t next = pass_ + 1; next < passes.size(); ++next)
    if (!questionsAtSteps(*whole_, passes[next], {questionsInRound, seed_}).empty())
      return next;
  return std::nullopt;
}

std::string Predict::scores() const {
  std::string list;
  for (const auto& [title, score] : scores_)
    list += (list.empty() ? " Your score: " : " · ") + title + " " + score.toString();
  return list;
}

bool Predict::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress || !whole_)
    return false;
  // Other fields, such as that for finding, pass on an Enter that they have acted on.
  QWidget* focus = QApplication::focusWidget();
  if (qobject_cast<QLineEdit*>(focus) && !bar_->isAncestorOf(focus))
    return false;
  const auto& press = *static_cast<QKeyEvent*>(event);
  if (auto* button = qobject_cast<QToolButton*>(focus);
      button && bar_->isAncestorOf(button) && press.key() == Qt::Key_Return) {
    button->click();
    return true;
  }
  return !press.isAutoRepeat() && bar_->takeKey(press.key());
}

} // namespace passlab
