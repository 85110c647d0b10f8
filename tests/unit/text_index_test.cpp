#include "engine/trace/text_index.h"

#include <gtest/gtest.h>

namespace passlab::test {
namespace {

using trace::EntityId;
using trace::Text;

TEST(TextIndex, EqualTextsGetOneIdAndOthersTheirOwn) {
  std::vector<Text> texts{{}};
  for (std::uint32_t number = 1; number < 500; ++number) {
    texts.push_back(Text{} << std::to_string(number));
    // These two have the same hash.
    texts.push_back(Text{} << "a" << EntityId{number});
    texts.push_back(Text{} << EntityId{number} << "a");
  }
  trace::TextIndex index;
  std::vector<Text> pool(1);
  for (int round = 0; round < 2; ++round)
    for (std::uint32_t place = 0; place < texts.size(); ++place)
      ASSERT_EQ(index.intern(texts[place], pool), trace::TextId{place});
  EXPECT_EQ(pool, texts);
}

} // namespace
} // namespace passlab::test
