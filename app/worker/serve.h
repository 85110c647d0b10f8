// A worker process: answers requests from standard input until that closes.
#pragma once

namespace passlab {

[[noreturn]] void serve();

} // namespace passlab
