// Predict mode: rounds of questions, one pass at a time.
//
// While it is on, the playhead holds only an excerpt of the trace, which ends at the question. So
// no pane has anything to give away.
#pragma once

#include "app/window/actions.h"
#include "views/widgets/answer_bar.h"

namespace passlab {

/// It must be made before the panes and the transport, so that it hears of a new trace or of a step
/// forward before they do.
class Predict : public QObject {
public:
  /// `page` holds the panes. It gets the focus, and the keys that they leave.
  Predict(QWidget& page, views::Playhead& playhead, const Actions& actions);

  views::AnswerBar& bar() { return *bar_; }
  /// The open question, or null.
  const trace::Question* question() const;
  /// On the pass at that place among those that run, from 0.
  void goToPass(std::size_t place);

private:
  enum class Stage : std::uint8_t { Asking, Answered, Over };
  struct Score {
    std::size_t right = 0;
    std::size_t asked = 0;

    std::string toString() const { return std::to_string(right) + " of " + std::to_string(asked); }
  };

  void setOn(bool isOn);
  void followTrace();
  void drop();
  void beginRound(std::size_t pass);
  void pickRound();
  void ask();
  void answer(const trace::Reply& reply);
  void reveal(views::AnswerBar::Mood mood, const trace::Text& message);
  void goOn();
  void endRound();
  void show(trace::Trace excerpt);

  const trace::PassRun& pass() const { return whole_->trace().passes[pass_]; }
  /// The next pass that has a question.
  std::optional<std::size_t> nextPass() const;
  std::string scores() const;
  bool eventFilter(QObject* watched, QEvent* event) override;

  QWidget& page_;
  views::Playhead& playhead_;
  QAction& action_;
  views::AnswerBar* bar_;
  /// Both are null while the mode is off.
  std::shared_ptr<const trace::Replay> whole_;
  std::shared_ptr<const trace::Replay> shown_;

  std::size_t pass_ = 0;
  std::uint32_t seed_ = 1;
  std::vector<trace::Question> questions_;
  Stage stage_ = Stage::Over;
  Score score_;
  /// The last round of each pass, by its title, in the order of playing.
  std::vector<std::pair<std::string, Score>> scores_;
};

} // namespace passlab
