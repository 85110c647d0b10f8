// Where the user is in a trace, what they have selected and how it is to look. Every pane follows
// this one object.
#pragma once

#include "views/diagram/selection.h"
#include "views/paint/theme.h"

#include <QObject>

namespace passlab::views {

class Playhead : public QObject {
  Q_OBJECT

public:
  /// Null empties it. The selection stays if the new trace has an entity with its label.
  void load(std::shared_ptr<const trace::Replay> replay, StepIndex step);

  bool isEmpty() const { return !moment_; }
  /// These three need a trace.
  const std::shared_ptr<const Moment>& moment() const { return moment_; }
  const trace::Trace& trace() const { return moment_->trace(); }
  StepIndex step() const { return moment_->step(); }

  /// Stops at either end of the trace.
  void seek(std::int64_t step);
  /// `direction` is -1 or +1. Going back first reaches the start of the present chapter or pass.
  void moveByStep(int direction);
  void moveByChapter(int direction);
  void moveByPass(int direction);
  void moveBySelection(int direction);

  const Selection& selection() const { return selection_; }
  void select(EntityId entity);

  Notation notation() const { return notation_; }
  void setNotation(Notation notation);
  const Theme& theme() const { return *theme_; }
  void setTheme(const Theme& theme);

Q_SIGNALS:
  /// To another step or another trace.
  void moved();
  void selected();
  /// After any change at all.
  void changed();

private:
  template <class Part>
  void moveByPart(int direction, const Part& (trace::Trace::*partOf)(StepIndex) const);
  void moveTo(std::shared_ptr<const Moment> moment);

  std::shared_ptr<const Moment> moment_;
  EntityId picked_ = EntityId::None;
  Selection selection_;
  Notation notation_ = Notation::Textbook;
  const Theme* theme_ = &themes().front();
};

/// The step of `next` that is most like `step` of `previous`: in the same pass and chapter if it
/// has them, and as far into it.
StepIndex likeStep(const trace::Trace& previous, StepIndex step, const trace::Trace& next);

} // namespace passlab::views
