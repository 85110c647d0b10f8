// Layout in a worker process.
#pragma once

#include "app/window/worker.h"
#include "views/layout/limit.h"
#include "views/widgets/scene_source.h"

namespace passlab {

class RemoteLayout final : public views::LayoutService {
public:
  explicit RemoteLayout(const QString& executable) : worker_(executable) {}

  void layOut(const layout::Request& request, std::function<void(Answer)> done) override {
    if (const auto why = layout::whyTooLarge(request)) {
      worker_.cancel();
      done(describeRefusal(*why));
      return;
    }
    // Waiting for a quick layout beats starting afresh, and keeps what the worker remembers.
    constexpr qint64 patience = 500;
    if (worker_.busyMilliseconds() > patience)
      worker_.cancel();
    worker_.ask(request, [done = std::move(done)](Worker::Answer answer) {
      if (auto* bytes = std::get_if<std::string>(&answer))
        done(toAnswer(decode<layout::Outcome>(std::move(*bytes))));
      else
        done("Graphviz stopped on this diagram (" + std::get<QString>(answer) +
             "). It is tried again in the next chapter.");
    });
  }

  void cancel() override { worker_.cancel(); }

private:
  static QString describeRefusal(const std::string& why) {
    return "This diagram is too large to draw: " + QString::fromStdString(why) +
           ". The listing and the state still follow the steps. If you have unfolded all, Shift+Z "
           "returns to the overview.";
  }

  static Answer toAnswer(layout::Outcome outcome) {
    if (const auto* why = std::get_if<std::string>(&outcome))
      return describeRefusal(*why);
    return std::get<layout::Geometry>(std::move(outcome));
  }

  Worker worker_;
};

} // namespace passlab
