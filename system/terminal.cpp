#include "system/terminal.h"

#include <array>
#include <bit>
#include <cstdint>
#include <format>
#include <optional>

namespace passlab::os {
namespace {

struct Character {
  std::uint32_t codePoint;
  std::size_t byteCount;
};

/// Null unless `text` starts with well-formed UTF-8.
std::optional<Character> decodeFirstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t byteCount = std::countl_one(lead);
  if (byteCount == 0)
    return Character{lead, 1};
  if (byteCount == 1 || byteCount > 4 || byteCount > text.size())
    return std::nullopt;
  std::uint32_t codePoint = lead & (0x7FU >> byteCount);
  for (const unsigned char byte : text.substr(1, byteCount - 1)) {
    if (std::countl_one(byte) != 1)
      return std::nullopt;
    codePoint = codePoint << 6 | (byte & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> minimumCodePoint{0, 0, 0x80, 0x800, 0x10000};
  const bool isSurrogate = codePoint >= 0xD800 && codePoint <= 0xDFFF;
  if (codePoint < minimumCodePoint[byteCount] || codePoint > 0x10FFFF || isSurrogate)
    return std::nullopt;
  return Character{codePoint, byteCount};
}

bool isControlCharacter(std::uint32_t codePoint) {
  return (codePoint < 0x20 && codePoint != '\t') || (codePoint >= 0x7F && codePoint <= 0x9F) ||
         (codePoint >= 0x2028 && codePoint <= 0x202E) ||
         (codePoint >= 0x2066 && codePoint <= 0x2069);
}

} // namespace

std::string escapeControlCharacters(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    const std::optional<Character> character = decodeFirstCharacter(text);
    const std::size_t byteCount = character ? character->byteCount : 1;
    if (character && !isControlCharacter(character->codePoint))
      escaped += text.substr(0, byteCount);
    else if (byteCount == 1)
      escaped += std::format("\\x{:02X}", static_cast<unsigned char>(text.front()));
    else
      escaped += std::format("\\u{:04X}", character->codePoint);
    text.remove_prefix(byteCount);
  }
  return escaped;
}

} // namespace passlab::os
