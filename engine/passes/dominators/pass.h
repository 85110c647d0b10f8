#pragma once

#include "engine/passes/description.h"

namespace passlab::dominators {

extern const PassDescription pass;

} // namespace passlab::dominators
