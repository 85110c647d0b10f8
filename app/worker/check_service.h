// A check as a worker runs it. It forks, so the window gives it a worker of its own, where the
// engine has started no thread.
#pragma once

#include "app/worker/messages.h"

namespace passlab {

CheckReply answer(CheckRequest request);

} // namespace passlab
