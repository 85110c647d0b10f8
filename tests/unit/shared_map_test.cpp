#include "engine/trace/shared_map.h"
#include "tests/support/seeds.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace passlab::test {
namespace {

using Entries = std::vector<std::pair<int, int>>;

Entries entriesOf(const auto& map) {
  Entries entries;
  entries.reserve(map.size());
  for (const auto& [key, value] : map)
    entries.emplace_back(key, value);
  return entries;
}

TEST(SharedMap, RandomEditsMatchAPlainMapAndLeaveEarlierCopiesAlone) {
  forEachSeed(4, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    trace::SharedMap<int, int> ours;
    std::map<int, int> plain;
    std::vector<std::pair<trace::SharedMap<int, int>, Entries>> copies;
    for (int edit = 0; edit < 3000; ++edit) {
      const int key = static_cast<int>(random() % (10 + edit / 4));
      if (random() % 3000 < static_cast<unsigned>(edit)) {
        ours.erase(key);
        plain.erase(key);
      } else {
        ours[key] = plain[key] = edit;
      }
      ASSERT_EQ(ours.size(), plain.size());
      ASSERT_EQ(ours.contains(key + 1), plain.contains(key + 1));
      if (edit % 100 == 0)
        copies.emplace_back(ours, entriesOf(plain));
    }
    for (const auto& [copy, expected] : copies)
      ASSERT_EQ(entriesOf(copy), expected);
  });
}

} // namespace
} // namespace passlab::test
