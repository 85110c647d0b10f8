// The seeds of the property tests.
//
// By default each test takes the same few, so that a run is quick and repeatable. With
// PASSLAB_ROUNDS=TIMES:SEED it takes that many times as many, counting up from SEED.
#pragma once

#include <functional>

namespace passlab::test {

/// Runs one round for each seed, which are by default `rounds` numbers from `first`. It stops at
/// the first failure, and names its seed.
void forEachSeed(unsigned rounds, unsigned first, const std::function<void(unsigned)>& round);

} // namespace passlab::test
