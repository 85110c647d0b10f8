#include "views/paint/sentence.h"

#include "engine/trace/wording.h"

namespace passlab::views {
namespace {

constexpr int smallestPixels = 11;

void addTitle(Flow& flow, const Runs& runs, const Theme& theme, int pixels) {
  for (const Run& run : runs) {
    if (run.entity == EntityId::None)
      flow.addWords(run.text, {false, pixels, true}, theme.ink);
    else
      flow.add({run.text, {true, pixels - 1, true}, theme.ink, run.entity});
  }
}

void addReason(Flow& flow, const Runs& runs, const Moment& moment, const Theme& theme, int pixels) {
  for (const Run& run : runs) {
    // A name without a spelling is there only to be marked in the diagrams.
    if (run.text.isEmpty())
      continue;
    const Role role = moment.roleOf(run.entity);
    if (run.entity == EntityId::None)
      flow.addWords(run.text, {false, pixels}, theme.ink);
    else if (run.text.isEmpty()) // The step marks it without naming it.
      continue;
    else if (role != Role::Plain || run.text.contains(' '))
      flow.add({run.text, {true, pixels - 2}, theme.ink, run.entity, theme.of(role)});
    else
      flow.add({run.text, {true, pixels - 1, true}, theme.ink, run.entity});
  }
}

} // namespace

Flow sentenceOf(const Moment& moment, Notation notation, const Theme& theme, QSizeF size,
                int pixels, SentencePart part) {
  const trace::Trace& trace = moment.trace();
  const bool isBoth = part == SentencePart::Both;
  const Runs title = runsOf(titleOf(trace, moment.step()) << (isBoth ? ". " : ""), trace, notation);
  const Runs reason = runsOf(reasonOf(trace, moment.step()), trace, notation);
  for (;; --pixels) {
    Flow flow({}, size.width(), pixels + 9);
    if (part != SentencePart::Reason)
      addTitle(flow, title, theme, pixels);
    if (isBoth)
      flow.addSpace(pixels / 4.0);
    if (part != SentencePart::Title)
      addReason(flow, reason, moment, theme, pixels);
    if (flow.height() <= size.height() || pixels <= smallestPixels)
      return flow;
  }
}

} // namespace passlab::views
