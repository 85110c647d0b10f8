// Where a student answers the question on show, and reads what came of it.
#pragma once

#include "engine/trace/judge.h"
#include "views/widgets/diagram_view.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace passlab::views {

class AnswerBar : public QFrame {
  Q_OBJECT

public:
  enum class Mood : std::uint8_t { Plain, Right, Wrong };

  explicit AnswerBar(Playhead& playhead);

  /// A click anywhere on one of its boxes then picks that box.
  void watch(DiagramView& view);
  /// Opens the list of rounds.
  QToolButton& roundButton() { return *round_; }
  void setScore(const QString& score) { score_->setText(score); }

  /// The question must stay until the next `ask` or `tell`.
  void ask(const trace::Question& question);
  void focusFirstBlank();
  /// While the question stays open.
  void complain(const trace::Text& why);
  /// With a button to go on, and perhaps another.
  void tell(Mood mood, const trace::Text& message, const QString& onward,
            const QString& other = {});

  /// Enter presses the main button, and a digit makes that choice. Says whether the key was one.
  bool takeKey(int key);
  QString message() const { return message_->text(); }

Q_SIGNALS:
  void answered(const trace::Reply& reply);
  void gaveUp();
  void wentOn();
  void choseOther();

private:
  void clearControls();
  void addBlank(const std::string& label);
  void addChoice(const std::string& choice);
  void addSlot(std::size_t slot);
  void takeSelection();
  void fillSlot(std::size_t slot, EntityId entity);
  void submit();
  void setMood(Mood mood);
  void refresh();
  QString labelOf(EntityId entity) const;
  bool eventFilter(QObject* watched, QEvent* event) override;

  Playhead& playhead_;
  /// Null unless one is open.
  const trace::Question* question_ = nullptr;
  trace::Text text_;
  /// One for each block or node that is wanted; None until it is picked.
  std::vector<EntityId> picked_;
  std::size_t nextSlot_ = 0;
  /// The box under a click that a view is just handling.
  EntityId clickedBox_ = EntityId::None;

  QToolButton* round_;
  QLabel* score_;
  QLabel* message_;
  QWidget* controls_ = new QWidget;
  std::vector<QLineEdit*> blanks_;
  std::vector<QToolButton*> choices_;
  std::vector<QToolButton*> pickers_;
  QToolButton* other_;
  QToolButton* main_;
};

} // namespace passlab::views
