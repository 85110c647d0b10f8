#include "engine/trace/quantities.h"

#include <algorithm>
#include <array>

namespace passlab::trace {
namespace {

/// Far beyond any range, and still safe to add and to multiply by ten.
constexpr unsigned largestPower = 100;
constexpr Wide largest = Wide{1} << largestPower;
constexpr std::size_t longestText = 4096;

void replaceAll(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += replacement.size())
    text.replace(at, old.size(), replacement);
}

/// As a keyboard would have it, and without spaces.
std::string plain(std::string_view typeset, const char* beforeSubscript = "") {
  static constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  static constexpr std::array lowered{"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
  std::string text(typeset);
  for (std::size_t digit = 0; digit < raised.size(); ++digit) {
    replaceAll(text, raised[digit], "\1" + std::to_string(digit) + "\2");
    replaceAll(text, lowered[digit], "\3" + std::to_string(digit) + "\4");
  }
  for (const auto& [old, replacement] :
       std::initializer_list<std::pair<const char*, const char*>>{{"\2\1", ""},
                                                                  {"\1", "^"},
                                                                  {"\2", ""},
                                                                  {"\4\3", ""},
                                                                  {"\3", beforeSubscript},
                                                                  {"\4", ""},
                                                                  {"×", "*"},
                                                                  {"−", "-"},
                                                                  {"…", ".."},
                                                                  {" ", ""}})
    replaceAll(text, old, replacement);
  return text;
}

Wide wrapped(Wide number, unsigned bits) {
  // No sum that can be read reaches 2^126, so a wider type does not wrap it.
  constexpr unsigned maxMaskBits = 126;
  return bits > maxMaskBits ? number : number & ((Wide{1} << bits) - 1);
}

std::optional<Wide> readDigits(std::string_view digits) {
  Wide number = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9' || number > largest)
      return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return digits.empty() || number > largest ? std::nullopt : std::optional(number);
}

std::optional<Wide> readNatural(std::string_view text) {
  if (!text.starts_with("2^"))
    return readDigits(text);
  const std::optional<Wide> power = readDigits(text.substr(2));
  return power && *power <= largestPower ? std::optional(Wide{1} << *power) : std::nullopt;
}

/// `%7` keeps its sigil, since it is not the number 7.
std::string nameIn(std::string_view text) {
  const bool hasSigil = text.size() > 1 && (text.starts_with('%') || text.starts_with('@'));
  return std::string(text.substr(hasSigil && !readDigits(text.substr(1)) ? 1 : 0));
}

/// A number, a name, or the product of one of each.
std::optional<std::pair<std::string, Wide>> readTerm(std::string_view term) {
  if (const std::optional<Wide> number = readNatural(term))
    return std::pair(std::string(), *number);
  std::size_t split = term.find('*');
  const std::size_t skipped = split == std::string_view::npos ? 0 : 1;
  if (skipped == 0)
    split = term.find_first_not_of("0123456789");
  if (split == std::string_view::npos || split + skipped == term.size())
    return std::nullopt;
  const std::string_view left = term.substr(0, split);
  const std::string_view right = term.substr(split + skipped);
  const auto before = readNatural(left);
  const auto after = readNatural(right);
  if (before && after)
    return std::max(*before, *after) >> (largestPower / 2) == 0
               ? std::optional(std::pair(std::string(), *before * *after))
               : std::nullopt;
  if (before || after)
    return std::pair(nameIn(before ? right : left), before ? *before : *after);
  return std::pair(nameIn(term), Wide{1});
}

/// Without wrapping, and with any zeros left in.
std::optional<Sum> readTerms(std::string_view text) {
  Sum sum;
  do {
    Wide sign = 1;
    for (; text.starts_with('-') || text.starts_with('+'); text.remove_prefix(1))
      sign = text.starts_with('-') ? -sign : sign;
    const std::string_view words = text.substr(0, text.find_first_of("+-"));
    const auto term = readTerm(words);
    if (!term)
      return std::nullopt;
    sum[term->first] += sign * term->second;
    text.remove_prefix(words.size());
  } while (!text.empty());
  return sum;
}

std::optional<Wide> readNumber(std::string_view text) {
  const std::optional<Sum> sum = readTerms(text);
  return sum && sum->size() == 1 && sum->contains("") ? std::optional(sum->at("")) : std::nullopt;
}

std::optional<WrappingRange> readStretch(std::string text, unsigned bits) {
  if (text.starts_with('[') && text.ends_with(']'))
    text = text.substr(1, text.size() - 2);
  for (const char* separator : {"...", "..=", "to", ","})
    replaceAll(text, separator, "..");
  const std::size_t dots = text.find("..");
  const auto low = readNumber(text.substr(0, dots));
  const auto high = dots == std::string::npos ? low : readNumber(text.substr(dots + 2));
  const Wide all = Wide{1} << bits;
  if (!low || !high || *low > *high || *low < -all / 2 || *high >= all)
    return std::nullopt;
  return WrappingRange{bits, *low, std::min(*high - *low + 1, all)};
}

} // namespace

unsigned bitsIn(const Text& text, const Trace& trace) {
  for (const Mention& mention : text.mentions)
    if (const unsigned bits = trace[mention.name.entity].bits)
      return bits;
  return mostRangeBits;
}

bool WrappingRange::contains(Wide number) const {
  return wrapped(number - low, bits) < size;
}

// If anything is missing, then so is one of this range's ends or the number just past the other.
std::optional<Wide> WrappingRange::missingFrom(const WrappingRange& other) const {
  for (const Wide number : {low + size - 1, low, other.low + other.size})
    if (contains(number) && !other.contains(number))
      return low + wrapped(number - low, bits);
  return std::nullopt;
}

std::optional<WrappingRange> readRange(std::string_view text, unsigned bits) {
  if (text.size() > longestText || bits == 0 || bits > mostRangeBits)
    return std::nullopt;
  std::string words = plain(text);
  std::ranges::transform(words, words.begin(), [](unsigned char letter) {
    return static_cast<char>(std::tolower(letter));
  });
  const Wide all = Wide{1} << bits;
  if (words == "anything" || words == "any" || words == "full")
    return WrappingRange{bits, bits == 1 ? 0 : -all / 2, all};
  if (words == "nothing" || words == "none" || words == "empty")
    return WrappingRange{bits};
  for (const std::string_view negation : {"anythingbut", "not"})
    if (words.starts_with(negation)) {
      const auto gap = readStretch(words.substr(negation.size()), bits);
      return gap ? std::optional(WrappingRange{bits, gap->low + gap->size, all - gap->size}) : gap;
    }
  return readStretch(words, bits);
}

std::optional<Sum> readSum(std::string_view text, unsigned bits, const char* beforeSubscript) {
  for (const std::string_view unit : {" bytes", " byte"})
    if (text.ends_with(unit))
      text.remove_suffix(unit.size());
  std::optional<Sum> sum =
      text.size() > longestText ? std::nullopt : readTerms(plain(text, beforeSubscript));
  if (!sum)
    return sum;
  for (auto& [name, factor] : *sum)
    factor = wrapped(factor, bits);
  std::erase_if(*sum, [](const auto& term) { return term.second == 0; });
  return sum;
}

std::string toString(Wide number) {
  std::string digits;
  for (Wide rest = number < 0 ? -number : number; digits.empty() || rest > 0; rest /= 10)
    digits.insert(digits.begin(), static_cast<char>('0' + rest % 10));
  return (number < 0 ? "-" : "") + digits;
}

} // namespace passlab::trace
