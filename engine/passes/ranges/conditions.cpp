#include "engine/passes/ranges/conditions.h"

#include <llvm/IR/PatternMatch.h>

namespace passlab::ranges {
namespace {

using namespace llvm::PatternMatch;

/// The number of parts of one condition that are decomposed.
constexpr std::size_t maxConditionParts = 16;

// Clang writes the `a && b` of a loop's test as a phi of false and b. If that is true, control
// came through b, so b and the branches that lead to it hold:
//
//   test:  br a, rhs, end
//   rhs:   br end
//   end:   c = phi [false, test], [b, rhs]
void addShortCircuitConditions(KnownCondition known, const ControlFlow& flow,
                               llvm::SmallVectorImpl<KnownCondition>& implied) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(known.condition);
  if (!phi || phi->getParent() != known.tested)
    return;
  const llvm::Value* opposite = llvm::ConstantInt::getBool(phi->getContext(), !known.holds);
  const llvm::Use* only = nullptr;
  for (const llvm::Use& input : phi->incoming_values())
    if (input != opposite && std::exchange(only, &input))
      return;
  if (!only)
    return;
  Block block = phi->getIncomingBlock(*only);
  // Across a back edge, the comparison would be about the values of the previous iteration.
  if (!flow.isReachable(block) || !flow.isForward(block, known.tested))
    return;
  implied.push_back({only->get(), known.holds, block});
  for (std::size_t distance = 0; distance < maxConditionParts; ++distance) {
    Block predecessor = block->getUniquePredecessor();
    if (!predecessor || flow.dominators().dominates(block, known.tested))
      return;
    if (const llvm::BranchInst* branch = findTwoWayBranch(predecessor))
      implied.push_back({branch->getCondition(), branch->getSuccessor(0) == block, predecessor});
    block = predecessor;
  }
}

} // namespace

const llvm::BranchInst* findTwoWayBranch(const llvm::BasicBlock* block) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
  return branch && branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1)
             ? branch
             : nullptr;
}

llvm::SmallVector<KnownCondition, 4> findImpliedConditions(const KnownCondition& initial,
                                                           const ControlFlow& flow) {
  llvm::SmallVector<KnownCondition, 4> conditions{initial};
  for (std::size_t index = 0; index < std::min(conditions.size(), maxConditionParts); ++index) {
    const KnownCondition known = conditions[index];
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (match(known.condition, m_Not(m_Value(left)))) {
      conditions[index].isDecomposed = true;
      conditions.push_back({left, !known.holds, known.tested});
    } else if (known.holds ? match(known.condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                           : match(known.condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      conditions[index].isDecomposed = true;
      conditions.push_back({left, known.holds, known.tested});
      conditions.push_back({right, known.holds, known.tested});
    } else {
      addShortCircuitConditions(known, flow, conditions);
    }
  }
  return conditions;
}

} // namespace passlab::ranges
