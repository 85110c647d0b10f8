#pragma once

#include "engine/passes/description.h"

namespace passlab::alias_sets {

extern const PassDescription pass;

trace::Text whyNot(const trace::Guess& guess);
void mark(Marker& marker);

} // namespace passlab::alias_sets
