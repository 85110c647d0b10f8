// Turns what the user asks about values into options for the passes that can answer.
#pragma once

#include "app/window/session.h"

namespace passlab {

/// Each goes to the step that answers, switching passes on or off if that takes it.
void askAlias(Session& session, trace::EntityId first, trace::EntityId second);
void assumeRange(Session& session, trace::EntityId value, const QString& low, const QString& high);

/// "n is in 0..9 and m is in 1..2"; empty if nothing is assumed.
QString describeAssumptions(const Options& options);

} // namespace passlab
