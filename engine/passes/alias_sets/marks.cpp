#include "engine/passes/alias_sets/marks.h"

namespace passlab::alias_sets {
namespace {

constexpr std::pair<Marks::Kind, const char*> kindNames[] = {
    {Marks::Global, "global"}, {Marks::Escaped, "escaped"}, {Marks::Unknown, "unknown"}};

} // namespace

std::vector<Marks> Marks::each() const {
  std::vector<Marks> single;
  for (const unsigned index : arguments_.set_bits())
    single.push_back(argument(index));
  for (const auto& [kind, name] : kindNames)
    if (has(kind))
      single.emplace_back(kind);
  return single;
}

std::vector<std::string> Marks::names() const {
  std::vector<std::string> names;
  for (const unsigned index : arguments_.set_bits())
    names.push_back("argument " + std::to_string(index + 1));
  for (const auto& [kind, name] : kindNames)
    if (has(kind))
      names.emplace_back(name);
  return names;
}

} // namespace passlab::alias_sets
