#include "app/window/choices.h"

#include "views/widgets/look.h"
#include "views/widgets/pane.h"

namespace passlab {
namespace {

template <class Value>
void connectOption(Session& session, QAction* action, Value Options::* option, Value value) {
  QObject::connect(action, &QAction::triggered, &session, [&session, option, value] {
    Options options = session.plan().options;
    options.*option = value;
    session.setOptions(options);
  });
  QObject::connect(&session, &Session::changed, action, [&session, action, option, value] {
    if (session.plan().options.*option == value)
      action->setChecked(true);
  });
}

/// The ticks are made each time that the menu opens, since each program has its own list.
void connectPassTicks(Session& session, QMenu& menu) {
  QAction* separator = menu.actions().front();
  QObject::connect(&menu, &QMenu::aboutToShow, &session, [&session, &menu, separator] {
    while (menu.actions().front() != separator)
      delete menu.actions().front();
    for (int index = 0; index < std::ssize(session.passes()); ++index) {
      auto* tick = new QAction(views::withoutMnemonic(session.passes()[index].title), &menu);
      tick->setCheckable(true);
      tick->setChecked(session.passes()[index].isOn);
      QObject::connect(tick, &QAction::triggered, &session,
                       [&session, index] { session.togglePass(index); });
      menu.insertAction(separator, tick);
    }
  });
}

} // namespace

void connectChoices(Session& session, const Actions& actions) {
  views::Playhead& playhead = session.playhead();
  QObject::connect(actions.llvm, &QAction::toggled, &playhead, [&playhead](bool isLlvm) {
    playhead.setNotation(isLlvm ? trace::Notation::Llvm : trace::Notation::Textbook);
  });
  QObject::connect(actions.dark, &QAction::toggled, &playhead, [&playhead](bool isDark) {
    playhead.setTheme(views::themeNamed(isDark ? "dark" : "light"));
    views::applyLook(playhead.theme());
  });
  QObject::connect(actions.details, &QAction::triggered, &session, [&](bool details) {
    // Only LLVM's notation has them.
    if (details)
      actions.llvm->setChecked(true);
    session.setDetails(details);
  });
  QObject::connect(&session, &Session::changed, actions.details,
                   [&] { actions.details->setChecked(session.plan().recording->details); });
  QObject::connect(actions.rerun, &QAction::triggered, &session, &Session::rerun);

  connectOption(session, actions.pruned, &Options::ssa, SsaForm::Pruned);
  connectOption(session, actions.minimal, &Options::ssa, SsaForm::Minimal);
  connectOption(session, actions.stratified, &Options::aliasMode, AliasMode::Stratified);
  connectOption(session, actions.steensgaard, &Options::aliasMode, AliasMode::Steensgaard);
  connectPassTicks(session, *actions.passes);
}

} // namespace passlab
