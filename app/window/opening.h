// The ways in which a program gets into the window: a dialog, a drop, the clipboard, or a draft
// that a crash left behind.
#pragma once

#include "app/window/actions.h"
#include "engine/program/input.h"

namespace passlab {

class MainWindow;

/// Adds the actions for a new document, connects Open, and has the window take drops.
void setUpOpening(MainWindow& window, const Actions& actions);

/// Throws `InputError`, also for a pipe, which could take for ever.
Input readChosenFiles(const QStringList& paths);

/// Asks about each text that an earlier window did not save. One goes into `window` if that has no
/// other program; the rest get windows of their own, which are returned.
std::vector<std::unique_ptr<MainWindow>> offerDrafts(MainWindow& window);

} // namespace passlab
