#include "engine/passes/alias_sets/result.h"

#include "engine/passes/alias_sets/picture.h"

namespace passlab::alias_sets {

void writeJson(llvm::json::OStream& json, const Sets& sets, const Names& names) {
  const auto idOf = [](SetId set) {
    return set == SetId::None ? llvm::json::Value(nullptr) : indexOf(set) + 1;
  };
  const std::vector<std::vector<Pointer>> members = sets.members();
  json.object([&] {
    json.attributeArray("sets", [&] {
      for (std::uint32_t index = 0; index < sets.size(); ++index)
        json.object([&] {
          const SetId set{index};
          json.attribute("id", idOf(set));
          writeNames(json, "members", members[index], names);
          json.attribute("below", idOf(sets.below(set)));
          json.attribute("marks", llvm::json::Array(sets.marks(set).names()));
        });
    });
  });
}

void writeText(llvm::raw_ostream& out, const Sets& sets, const Names& names) {
  const std::vector<std::vector<Pointer>> members = sets.members();
  for (std::uint32_t index = 0; index < sets.size(); ++index) {
    const SetId set{index};
    out << labelOf(set) << ": " << listNames(members[index], names);
    if (sets.below(set) != SetId::None)
      out << "; points to " << labelOf(sets.below(set));
    if (!sets.marks(set).empty())
      out << "; marked " << llvm::join(sets.marks(set).names(), ", ");
    out << "\n";
  }
  if (sets.size() == 0)
    out << "no pointers\n";
}

} // namespace passlab::alias_sets
