#include "views/widgets/scene_source.h"

#include <algorithm>

namespace passlab::views {
namespace {

constexpr std::size_t mostRecent = 24;
/// Long enough for the present step to be painted first.
constexpr int pauseMilliseconds = 20;

} // namespace

SceneSource::SceneSource(const Playhead& playhead, std::unique_ptr<LayoutService> layouts)
    : playhead_(playhead), layouts_(std::move(layouts)) {
  pause_.setSingleShot(true);
  pause_.setInterval(pauseMilliseconds);
  connect(&pause_, &QTimer::timeout, this, &SceneSource::lookAhead);
}

void SceneSource::show(Subject subject) {
  if (playhead_.isEmpty() ||
      (framing_.whole && framing_.whole->replay != playhead_.moment()->replay())) {
    sheets_.clear();
    framing_ = {};
    ahead_.reset();
    geometry_ = nullptr;
  }
  if (playhead_.isEmpty()) {
    publish();
    return;
  }

  const Moment& moment = *playhead_.moment();
  if (framing_.step != moment.step())
    direction_ = framing_.step == moment.step() + 1 ? -1 : 1;
  const std::shared_ptr<const Sheet> before = framing_.sheet;
  const bool wasForeseen = ahead_ && ahead_->step == moment.step() &&
                           ahead_->whole->serves(moment, subject, playhead_.notation());
  framing_ = wasForeseen ? *std::move(ahead_) : framingFor(moment, subject);
  ahead_.reset();
  if (const EntityId selected = playhead_.selection().entity();
      std::exchange(revealedSelection_, selected) != selected)
    while (framing_.folding.revealSelected(selected, moment, *framing_.sheet))
      framing_.sheet = framing_.folding.apply(framing_.whole);
  if (framing_.sheet != before)
    findGeometry();
  publish();
}

/// What the present framing becomes at that step.
SceneSource::Framing SceneSource::framingFor(const Moment& moment, Subject subject) {
  Framing next = framing_.whole && framing_.whole->subject == subject ? framing_ : Framing();
  const bool isJump =
      !subject && next.step && std::abs(std::int64_t{*next.step} - moment.step()) > 1;
  if (isJump)
    next.folding.jumpTo(moment);
  if (isJump || !next.whole || !next.whole->serves(moment, subject, playhead_.notation())) {
    next.whole = sheets_.sheetFor(moment, subject, playhead_.notation());
    next.sheet = next.folding.apply(next.whole);
  }
  // A fold may lie within a fold.
  if (std::exchange(next.step, moment.step()) != moment.step())
    while (next.folding.reveal(moment, *next.sheet))
      next.sheet = next.folding.apply(next.whole);
  return next;
}

void SceneSource::lookAhead() {
  if (!geometry_ || playhead_.step() + direction_ > playhead_.trace().lastStep())
    return;
  ahead_ = framingFor({playhead_.moment()->replay(), playhead_.step() + direction_},
                      framing_.whole->subject);
  if (ahead_->sheet != framing_.sheet && !knownGeometry(*ahead_->sheet))
    askForGeometry(*ahead_->sheet);
}

void SceneSource::toggleFold(EntityId block, bool wantsLoop) {
  if (framing_.sheet && framing_.folding.toggle(block, wantsLoop, *framing_.sheet))
    refold();
}

void SceneSource::toggleAllFolds() {
  if (framing_.sheet && framing_.folding.toggleAll(*framing_.sheet))
    refold();
}

void SceneSource::refold() {
  ahead_.reset();
  framing_.sheet = framing_.folding.apply(framing_.whole);
  findGeometry();
  publish();
}

void SceneSource::stop() {
  if (!isWaiting())
    return;
  layouts_->cancel();
  awaited_.reset();
  failure_ = "The layout was stopped. It starts again in the next chapter.";
  publish();
}

void SceneSource::findGeometry() {
  failure_.clear();
  geometry_ = knownGeometry(*framing_.sheet);
  if (!geometry_)
    askForGeometry(*framing_.sheet);
}

std::shared_ptr<const layout::Geometry> SceneSource::knownGeometry(const Sheet& sheet) const {
  if (sheet.nodes.empty())
    return std::make_shared<layout::Geometry>();
  for (const auto& [request, geometry] : recent_)
    if (request == sheet.request)
      return geometry;
  return nullptr;
}

/// A refusal may come at once.
void SceneSource::askForGeometry(const Sheet& sheet) {
  if (awaited_ == sheet.request)
    return;
  awaited_ = sheet.request;
  layouts_->layOut(*awaited_, [this](LayoutService::Answer answer) {
    layout::Request request = *std::exchange(awaited_, std::nullopt);
    const bool isWanted = isWaiting() && framing_.sheet->request == request;
    if (auto* geometry = std::get_if<layout::Geometry>(&answer)) {
      recent_.emplace_front(std::move(request),
                            std::make_shared<layout::Geometry>(std::move(*geometry)));
      recent_.resize(std::min(recent_.size(), mostRecent));
      geometry_ = isWanted ? recent_.front().second : geometry_;
    } else if (isWanted) {
      failure_ = std::get<QString>(answer);
    }
    if (isWanted)
      publish();
  });
}

void SceneSource::publish() {
  if (geometry_) {
    scene_ = std::make_shared<Scene>(
        sceneOf({framing_.sheet, geometry_}, playhead_.moment(), playhead_.selection()));
    pause_.start();
  } else if (!isWaiting()) {
    scene_ = nullptr;
  }
  Q_EMIT changed();
}

} // namespace passlab::views
