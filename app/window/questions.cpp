#include "app/window/questions.h"

#include "engine/pipeline/pass_table.h"
#include "views/diagram/step_address.h"
#include "views/diagram/type.h"

namespace passlab {
namespace {

using trace::EntityId;

constexpr const char* aliasPass = "alias-sets";
constexpr const char* rangesPass = "ranges";

/// The value, or what has replaced it, as that pass receives it; None if it is gone by then.
EntityId survivorAt(const char* pass, EntityId value, const views::Moment& now) {
  const trace::Trace& trace = now.trace();
  const trace::PassRun* run = trace.findPass(pass);
  const views::Moment then(now.replay(), run ? run->steps.first : now.step());
  const EntityId survivor = views::successorOf(value, then);
  // No line defines a parameter, and none need use it.
  if (trace[value].isParameter)
    return value;
  for (const auto& [id, block] : then.after().listing.blocks)
    for (const trace::Line& line : block.lines)
      for (const trace::Mention& mention : trace[line.llvm].mentions)
        if (mention.name.entity == survivor)
          return survivor;
  return EntityId::None;
}

void refuseAbsent(Session& session, EntityId value, const char* pass) {
  const views::Playhead& playhead = session.playhead();
  Q_EMIT session.refused(
      QString("%1 does not exist when the pass “%2” runs. Go to that pass and "
              "pick a value there.")
          .arg(views::displayed(playhead.trace()[value].label(playhead.notation())),
               views::displayed(findPass(pass).title)));
}

} // namespace

void askAlias(Session& session, EntityId first, EntityId second) {
  const views::Moment& now = *session.playhead().moment();
  std::array pointers{survivorAt(aliasPass, first, now), survivorAt(aliasPass, second, now)};
  if (std::ranges::count(pointers, EntityId::None) > 0) {
    // A promoted cell has no address left to ask about, so the question goes to the program as
    // it was loaded.
    const views::Moment loaded(now.replay(), 0);
    for (const EntityId pointer : {first, second})
      if (now.blockOf(pointer) != EntityId::None && loaded.blockOf(pointer) == EntityId::None) {
        refuseAbsent(session, pointer, aliasPass);
        return;
      }
    pointers = {first, second};
    session.setPassOn(findPass(aliasPass).worksBestWithout, false);
  }

  Options options = session.plan().options;
  options.aliasQuestions = {{now.trace().function, now.trace()[pointers[0]].llvmLabel,
                             now.trace()[pointers[1]].llvmLabel}};
  session.setPassOn(aliasPass, true);
  session.setOptions(
      options, [](const trace::Trace& trace) { return views::findStep(trace, aliasPass, "last"); });
}

void assumeRange(Session& session, EntityId value, const QString& low, const QString& high) {
  const views::Moment& now = *session.playhead().moment();
  const EntityId survivor = survivorAt(rangesPass, value, now);
  if (survivor == EntityId::None) {
    refuseAbsent(session, value, rangesPass);
    return;
  }
  Options options = session.plan().options;
  const std::string& label = now.trace()[survivor].llvmLabel;
  std::erase_if(options.assumptions, [&](const Assumption& old) { return old.value == label; });
  options.assumptions.push_back(
      {now.trace().function, label, low.toStdString(), high.toStdString()});
  session.setPassOn(rangesPass, true);
  session.setOptions(options, [](const trace::Trace& trace) {
    return views::findStep(trace, rangesPass, "narrow:1");
  });
}

QString describeAssumptions(const Options& options) {
  QStringList parts;
  for (const Assumption& assumption : options.assumptions)
    parts << views::displayed(assumption.value + " is in " + assumption.low + ".." +
                              assumption.high);
  return parts.join(" and ");
}

} // namespace passlab
