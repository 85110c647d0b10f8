#include "engine/trace/gap_vector.h"
#include "tests/support/seeds.h"

#include <gtest/gtest.h>

#include <random>

namespace passlab::test {
namespace {

TEST(GapVector, RandomEditsMatchAPlainVector) {
  forEachSeed(4, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    trace::GapVector<unsigned> ours;
    std::vector<unsigned> plain;
    // It grows at first, and then shrinks to nothing.
    for (unsigned edit = 0; edit < 1200; ++edit) {
      const std::size_t place = random() % (plain.size() + 1);
      if (place < plain.size() && random() % 1000 < edit) {
        ours.erase(place);
        plain.erase(plain.begin() + place);
      } else if (random() % 8 == 0) {
        ours.append(edit);
        plain.push_back(edit);
      } else {
        ours.insert(place, edit);
        plain.insert(plain.begin() + place, edit);
      }
      ASSERT_TRUE(std::ranges::equal(ours, plain)) << "edit " << edit;
    }
  });
}

} // namespace
} // namespace passlab::test
