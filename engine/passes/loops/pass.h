#pragma once

#include "engine/passes/description.h"

namespace passlab::loops {

extern const PassDescription pass;

} // namespace passlab::loops
