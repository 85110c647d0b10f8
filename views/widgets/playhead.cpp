#include "views/widgets/playhead.h"

#include <algorithm>

namespace passlab::views {
namespace {

EntityId likeEntity(const trace::Trace& previous, EntityId entity, const trace::Trace& next) {
  const trace::Entity& picked = previous[entity];
  if (previous.function != next.function || picked.kind == trace::EntityKind::Other)
    return EntityId::None;
  const auto found = std::ranges::find(next.entities, picked.llvmLabel, &trace::Entity::llvmLabel);
  return found == next.entities.end() ? EntityId::None
                                      : static_cast<EntityId>(found - next.entities.begin());
}

} // namespace

void Playhead::load(std::shared_ptr<const trace::Replay> replay, StepIndex step) {
  picked_ = moment_ && replay ? likeEntity(trace(), picked_, replay->trace()) : EntityId::None;
  moveTo(replay ? std::make_shared<Moment>(std::move(replay), step) : nullptr);
}

void Playhead::moveTo(std::shared_ptr<const Moment> moment) {
  moment_ = std::move(moment);
  selection_ = moment_ ? Selection(picked_, *moment_) : Selection();
  Q_EMIT moved();
  Q_EMIT changed();
}

void Playhead::seek(std::int64_t step) {
  if (isEmpty())
    return;
  const auto reachable =
      static_cast<StepIndex>(std::clamp<std::int64_t>(step, 0, trace().lastStep()));
  if (reachable != this->step())
    moveTo(std::make_shared<Moment>(moment_->replay(), reachable));
}

void Playhead::moveByStep(int direction) {
  if (!isEmpty())
    seek(std::int64_t{step()} + direction);
}

template <class Part>
void Playhead::moveByPart(int direction, const Part& (trace::Trace::*partOf)(StepIndex) const) {
  if (isEmpty())
    return;
  if (direction > 0)
    seek((trace().*partOf)(step()).steps.last + 1);
  else if (step() > 0)
    seek((trace().*partOf)(step() - 1).steps.first);
}

void Playhead::moveByChapter(int direction) {
  moveByPart(direction, &trace::Trace::chapterOf);
}

void Playhead::moveByPass(int direction) {
  moveByPart(direction, &trace::Trace::passOf);
}

void Playhead::moveBySelection(int direction) {
  if (picked_ != EntityId::None)
    seek(stepTouching(trace(), picked_, step(), direction).value_or(step()));
}

void Playhead::select(EntityId entity) {
  if (isEmpty())
    return;
  picked_ = entity;
  selection_ = Selection(picked_, *moment_);
  Q_EMIT selected();
  Q_EMIT changed();
}

void Playhead::setNotation(Notation notation) {
  notation_ = notation;
  Q_EMIT changed();
}

void Playhead::setTheme(const Theme& theme) {
  theme_ = &theme;
  Q_EMIT changed();
}

StepIndex likeStep(const trace::Trace& previous, StepIndex step, const trace::Trace& next) {
  const trace::PassRun* pass = next.findPass(previous.passOf(step).name);
  if (!pass) {
    // The pass has been switched off: go on to the first that followed it.
    for (const trace::PassRun& later : previous.passes)
      if (const trace::PassRun* kept = next.findPass(later.name); kept && later.steps.first > step)
        return kept->steps.first;
    return next.lastStep();
  }
  const trace::Chapter& chapter = previous.chapterOf(step);
  for (const trace::Chapter& like : next.chapters)
    if (pass->steps.contains(like.steps.first) && like.kind.title == chapter.kind.title)
      return previous.function == next.function
                 ? std::min(like.steps.first + step - chapter.steps.first, like.steps.last)
                 : like.steps.first;
  return pass->steps.first;
}

} // namespace passlab::views
