#pragma once

#include "engine/passes/description.h"

namespace passlab::ranges {

extern const PassDescription pass;

void mark(Marker& marker);

} // namespace passlab::ranges
