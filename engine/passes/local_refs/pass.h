#pragma once

#include "engine/passes/description.h"

namespace passlab::local_refs {

extern const PassDescription pass;

trace::Text whyNot(const trace::Guess& guess);
void mark(Marker& marker);

} // namespace passlab::local_refs
