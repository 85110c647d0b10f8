#pragma once

#include "engine/passes/description.h"

namespace passlab::indvars {

extern const PassDescription pass;

void mark(Marker& marker);

} // namespace passlab::indvars
