#include "engine/passes/marker.h"

namespace passlab {

std::string_view nameOf(Verdict verdict) {
  static constexpr std::array names{"right", "looser", "unproven", "wrong"};
  return names[static_cast<std::size_t>(verdict)];
}

std::size_t Score::count(Verdict verdict) const {
  return std::ranges::count(differences, verdict, &Difference::verdict);
}

void Marker::hold(Claim claim, const JsonPart& expected, const JsonPart& found,
                  llvm::function_ref<Verdict()> judge) {
  if (found)
    record(std::move(claim), expected.json(), found.json(),
           found == expected ? Verdict::Right : judge());
  else if (expected)
    leftOut(std::move(claim), expected.json());
}

void Marker::record(Claim claim, llvm::json::Value expected, llvm::json::Value found,
                    Verdict verdict) {
  if (verdict == Verdict::Right)
    ++score_.right;
  else
    score_.differences.push_back({function ? symbolOf(*function) : "", std::move(claim),
                                  std::move(expected), std::move(found), verdict});
}

void Marker::leftOut(Claim claim, llvm::json::Value expected) {
  const bool isNothing =
      expected.getAsNull() || (expected.getAsArray() && expected.getAsArray()->empty());
  if (!isNothing && isRequired(claim.key))
    record(std::move(claim), std::move(expected), nullptr, Verdict::Wrong);
}

std::string Marker::name(const std::string& spelling) {
  if (const llvm::Value* value = find(spelling))
    return getSpelling(*value);
  return spelling.empty() ? "\"\"" : spelling;
}

NameSet Marker::names(const JsonPart& list) {
  NameSet set;
  for (const JsonPart& item : list.items())
    set.insert(name(item));
  return set;
}

std::map<std::string, JsonPart> Marker::byName(const JsonPart& object) {
  std::map<std::string, JsonPart> found;
  for (const auto& [key, entry] : object.entries())
    if (!found.emplace(name(key), entry).second)
      entry.refuse("this is given twice");
  return found;
}

std::map<std::string, JsonPart> Marker::byName(const JsonPart& list, llvm::StringRef key) {
  std::map<std::string, JsonPart> found;
  for (const JsonPart& item : list.items())
    if (!found.emplace(name(item.needed(key)), item).second)
      item.refuse("an earlier item has the same \"" + key.str() + "\"");
  return found;
}

Verdict compareProofs(bool ours, bool given) {
  return ours == given ? Verdict::Right : given ? Verdict::Unproven : Verdict::Looser;
}

std::string firstDifference(const NameSet& ours, const NameSet& given) {
  std::vector<std::string> different;
  std::ranges::set_symmetric_difference(ours, given, std::back_inserter(different));
  return different.empty() ? "" : different.front();
}

std::map<std::string, std::pair<JsonPart, JsonPart>>
paired(const std::map<std::string, JsonPart>& ours, const std::map<std::string, JsonPart>& given) {
  std::map<std::string, std::pair<JsonPart, JsonPart>> pairs;
  for (const auto& [name, answer] : ours)
    pairs[name].first = answer;
  for (const auto& [name, answer] : given)
    pairs[name].second = answer;
  return pairs;
}

} // namespace passlab
