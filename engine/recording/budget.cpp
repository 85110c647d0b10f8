#include "engine/recording/budget.h"

#include "engine/program/limits.h"

namespace passlab {
namespace {

std::size_t bytesOf(const trace::Change& change) {
  if (const auto* row = std::get_if<trace::SetRow>(&change))
    return sizeof change + std::span(row->items).size_bytes();
  if (const auto* edges = std::get_if<trace::SetSuccessors>(&change))
    return sizeof change + std::span(edges->successors).size_bytes();
  return sizeof change;
}

} // namespace

RecordingTooLarge::RecordingTooLarge(const trace::Trace& trace, const std::string& limit)
    : InputError(trace.passes.back().title + ": its steps on '" + trace.function + "' pass " +
                 limit +
                 ", which is the limit for a recording; `passlab analyze` still gives the results"),
      pass_(trace.passes.back().name),
      symbol_(trace.function) {}

void Budget::open(const trace::Trace& trace) {
  isOpen_ = true;
  bytes_ = 0;
  texts_ = trace.texts.size();
  changes_ = trace.changes.size();
}

void Budget::charge(const trace::Trace& trace) {
  if (!isOpen_)
    return;
  for (; texts_ < trace.texts.size(); ++texts_)
    bytes_ += sizeof(trace::Text) + trace.texts[texts_].words.size() +
              std::span(trace.texts[texts_].mentions).size_bytes();
  for (; changes_ < trace.changes.size(); ++changes_)
    bytes_ += bytesOf(trace.changes[changes_]);
  if (trace.passes.back().steps.size() > limits::steps)
    throw RecordingTooLarge(trace, std::to_string(limits::steps) + " in number");
  if (bytes_ > limits::recordingMegabytes * limits::megabyte)
    throw RecordingTooLarge(trace, std::to_string(limits::recordingMegabytes) + " MB");
}

} // namespace passlab
