#include "engine/trace/text_index.h"

#include <utility>

namespace passlab::trace {
namespace {

std::uint32_t hashOf(const Text& text) {
  // Fibonacci hashing: the upper half of the product depends on every bit.
  constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  std::uint64_t hash = std::hash<std::string>{}(text.words);
  for (const auto& [offset, name] : text.mentions)
    for (const EntityId entity : {name.entity, name.spelling})
      hash = (hash + static_cast<std::uint64_t>(entity)) * goldenRatio;
  return hash >> 32;
}

} // namespace

TextIndex::Slot& TextIndex::probe(std::uint32_t hash, auto isWanted) {
  for (std::size_t place = hash;; ++place)
    if (Slot& slot = slots_[place & (slots_.size() - 1)];
        slot.text == TextId::Empty || isWanted(slot))
      return slot;
}

TextId TextIndex::intern(Text text, std::vector<Text>& pool) {
  if (text.empty())
    return TextId::Empty;
  if (2 * pool.size() > slots_.size())
    grow();
  const std::uint32_t hash = hashOf(text);
  Slot& slot = probe(hash, [&](const Slot& known) {
    return known.hash == hash && pool[static_cast<std::size_t>(known.text)] == text;
  });
  if (slot.text == TextId::Empty) {
    slot = {hash, static_cast<TextId>(pool.size())};
    pool.push_back(std::move(text));
  }
  return slot.text;
}

void TextIndex::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size())))
    if (slot.text != TextId::Empty)
      probe(slot.hash, [](const Slot&) { return false; }) = slot;
}

} // namespace passlab::trace
