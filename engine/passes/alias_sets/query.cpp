#include "engine/passes/alias_sets/query.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace passlab::alias_sets {

Ground compare(const SetTable& sets, SetId first, SetId second) {
  if (first == SetId::None || second == SetId::None)
    return Ground::NoSet;
  if (first == second)
    return Ground::SameSet;
  const Marks& a = sets.marks(first);
  const Marks& b = sets.marks(second);
  if (a.empty() || b.empty())
    return Ground::Apart;
  if (a.has(Marks::Unknown) || b.has(Marks::Unknown))
    return Ground::UnknownMeetsMark;
  const auto meets = [](const Marks& one, const Marks& other) {
    return one.hasArgument() && (other.hasArgument() || other.has(Marks::Global));
  };
  return meets(a, b) || meets(b, a) ? Ground::ArgumentMeetsOutsider : Ground::Apart;
}

Answer answerOf(Ground ground) {
  if (ground == Ground::SameValue)
    return Answer::Must;
  return ground == Ground::Apart ? Answer::No : Answer::May;
}

Answer alias(const Sets& sets, Pointer first, Pointer second) {
  return answerOf(first == second ? Ground::SameValue
                                  : compare(sets, sets.find(first), sets.find(second)));
}

std::string_view nameOf(Answer answer) {
  static constexpr std::array names{"no", "may", "must"};
  return names[static_cast<std::size_t>(answer)];
}

std::vector<Pointer> accessedAddresses(const llvm::Function& function) {
  llvm::SetVector<Pointer, std::vector<Pointer>> addresses;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (const Pointer address = llvm::getLoadStorePointerOperand(&instruction))
      addresses.insert(address);
  return addresses.takeVector();
}

} // namespace passlab::alias_sets
