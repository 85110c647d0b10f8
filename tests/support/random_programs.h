// Random C programs that end, and whose behaviour is defined.
#pragma once

#include <string>

namespace passlab::test {

/// Its functions move pointers about within loops of many shapes, and `main` prints a checksum of
/// each.
std::string randomPointerAndLoopProgram(unsigned seed, unsigned functions);

} // namespace passlab::test
