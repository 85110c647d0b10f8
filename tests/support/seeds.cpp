#include "tests/support/seeds.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringRef.h>

#include <cstdlib>

namespace passlab::test {

void forEachSeed(unsigned rounds, unsigned first, const std::function<void(unsigned)>& round) {
  unsigned times = 1;
  if (const char* setting = std::getenv("PASSLAB_ROUNDS")) {
    const auto [factor, seed] = llvm::StringRef(setting).split(':');
    if (factor.getAsInteger(10, times) || times == 0 ||
        (!seed.empty() && seed.getAsInteger(10, first)))
      FAIL() << "PASSLAB_ROUNDS must be TIMES or TIMES:SEED, as in 50:1000";
  }
  const std::uint64_t all = std::uint64_t{rounds} * times;
  for (std::uint64_t done = 0; done < all && !testing::Test::HasFailure(); ++done) {
    const auto seed = static_cast<unsigned>(first + done);
    SCOPED_TRACE("to start with this round: PASSLAB_ROUNDS=1:" + std::to_string(seed));
    round(seed);
  }
}

} // namespace passlab::test
