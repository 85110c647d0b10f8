// Keeps the menus' ticks and what they stand for in agreement, both ways.
#pragma once

#include "app/window/actions.h"
#include "app/window/session.h"

namespace passlab {

void connectChoices(Session& session, const Actions& actions);

} // namespace passlab
