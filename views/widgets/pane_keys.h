// Moves the keyboard's focus between panes and their tabs, and shows which pane has it.
#pragma once

#include "views/widgets/pane.h"

namespace passlab::views {

/// To the next or previous of the visible panes within `parent`. `direction` is -1 or +1.
void moveToPane(QWidget& parent, int direction);
/// Within the pane that has the focus.
void moveToNextTab(QWidget& parent);

} // namespace passlab::views
