#include "engine/passes/indvars/sum_marking.h"

#include "engine/trace/quantities.h"

#include <llvm/ADT/StringExtras.h>

namespace passlab::indvars {
namespace {

bool isNameCharacter(char character) {
  return llvm::isAlnum(character) || !llvm::isASCII(character) ||
         llvm::StringRef("-._$").contains(character);
}

/// The longest prefix of `text` that can be a name, with its sigil and quotes. It may be empty.
llvm::StringRef lexName(llvm::StringRef text) {
  const std::size_t start = text.starts_with('%') || text.starts_with('@') ? 1 : 0;
  if (text.substr(start).starts_with('"'))
    return text.take_front(std::min(text.find('"', start + 1), text.size()) + 1);
  if (llvm::isDigit(text.front()) || text.front() == '-')
    return "";
  return text.take_front(text.find_if_not(isNameCharacter, start));
}

/// Parses a sum whose keys are names as `analyze` prints them. An LLVM name can contain spaces and
/// operators, and `%n` differs from `@n`, so `readSum` receives a placeholder for each defined
/// name.
std::optional<trace::Sum> parseSum(Marker& marker, llvm::StringRef text, unsigned bitWidth) {
  constexpr std::size_t maxLength = 4096;
  if (text.size() > maxLength)
    return std::nullopt;
  std::map<std::string, std::string> namesByPlaceholder;
  std::string substituted;
  while (!text.empty()) {
    llvm::StringRef name = lexName(text);
    // `%n-1` is one name if it is defined, and otherwise a subtraction.
    while (name.contains('-') && !marker.find(name.str()))
      name = name.rsplit('-').first;
    if (!name.empty() && marker.find(name.str())) {
      // Every spelling of one value gets the same placeholder, so that its terms add up.
      const std::string placeholder = "#" + llvm::toHex(marker.name(name.str())) + "#";
      namesByPlaceholder[placeholder] = marker.name(name.str());
      substituted += placeholder;
    } else {
      name = text.take_front(std::max<std::size_t>(name.size(), 1));
      // `readSum` drops one sigil, and an undefined `@n` must not resolve to `%n`.
      substituted += name.starts_with('%') || name.starts_with('@') ? name.take_front() : "";
      substituted += name;
    }
    text = text.drop_front(name.size());
  }
  const std::optional<trace::Sum> terms = trace::readSum(substituted, bitWidth);
  if (!terms)
    return std::nullopt;
  trace::Sum sum;
  for (const auto& [key, factor] : *terms) {
    const auto known = namesByPlaceholder.find(key);
    sum[known != namesByPlaceholder.end() ? known->second
        : key.empty()                     ? key
                                          : marker.name(key)] += factor;
  }
  return sum;
}

trace::Sum parseAnswer(Marker& marker, const JsonPart& found, unsigned bitWidth) {
  std::optional<trace::Sum> sum = parseSum(marker, found.textOrInteger(), bitWidth);
  if (!sum)
    found.refuse("expected a number or a sum, such as \"2 * %n + 1\"");
  return *std::move(sum);
}

/// Whether `term` is the constant term or a value of the program.
bool isDefined(Marker& marker, const std::string& term) {
  return term.empty() || marker.find(term);
}

/// Ignores terms that are not names, such as a product of two values.
bool hasUndefinedName(Marker& marker, const trace::Sum& sum) {
  return llvm::any_of(llvm::make_first_range(sum), [&](const std::string& term) {
    return !isDefined(marker, term) && lexName(term) == term;
  });
}

} // namespace

Verdict compareSums(Marker& marker, unsigned bitWidth, const std::string& expected,
                    const JsonPart& found) {
  if (found.textOrInteger() == expected)
    return Verdict::Right;
  const trace::Sum given = parseAnswer(marker, found, bitWidth);
  const std::optional<trace::Sum> ours = parseSum(marker, expected, bitWidth);
  if (ours == given || !ours)
    return ours ? Verdict::Right : Verdict::Unproven;

  const auto hasDefinedName = [&](const auto& term) { return isDefined(marker, term.first); };
  // Ours may name a constant expression or a value that the pass created, and so may the student's.
  if (llvm::all_of(*ours, hasDefinedName) && hasUndefinedName(marker, given))
    return Verdict::Wrong;
  // Two sums that differ in an instruction may be equal after all. Arguments can be anything.
  std::vector<std::pair<std::string, trace::Wide>> different;
  std::set_symmetric_difference(ours->begin(), ours->end(), given.begin(), given.end(),
                                std::back_inserter(different));
  const auto isFree = [&](const auto& term) {
    return term.first.empty() || llvm::isa_and_nonnull<llvm::Argument>(marker.find(term.first));
  };
  return llvm::all_of(different, isFree) ? Verdict::Wrong : Verdict::Unproven;
}

Verdict judgeUnknownSum(Marker& marker, const JsonPart& found) {
  const trace::Sum given = parseAnswer(marker, found, trace::mostRangeBits);
  return hasUndefinedName(marker, given) ? Verdict::Wrong : Verdict::Unproven;
}

} // namespace passlab::indvars
