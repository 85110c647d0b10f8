#include "engine/passes/ranges/control_flow.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace passlab::ranges {

ControlFlow::ControlFlow(llvm::Function& function)
    : dominators_(function), loops_(dominators_), indices_(function) {
  dominators_.updateDFSNumbers();
  for (Block block : llvm::post_order(&function))
    reversePostOrder_.push_back(block);
  std::ranges::reverse(reversePostOrder_);
  for (const auto [index, block] : llvm::enumerate(reversePostOrder_))
    indices_[block] = index + 1;

  const auto outerFirst = loops_.getLoopsInPreorder();
  for (const llvm::Loop* loop : llvm::reverse(outerFirst)) {
    const unsigned height = heights_[loop];
    if (const llvm::Loop* parent = loop->getParentLoop())
      heights_[parent] = std::max(heights_.lookup(parent), height + 1);
  }
}

const llvm::Loop* ControlFlow::findLoopOfHeaderPhi(const llvm::Value* value) const {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
  const llvm::Loop* loop = phi ? loops_.getLoopFor(phi->getParent()) : nullptr;
  return loop && loop->getHeader() == phi->getParent() ? loop : nullptr;
}

llvm::Value* ControlFlow::findCommonInput(const llvm::PHINode& phi, const llvm::Loop& loop,
                                          bool onBackEdges) const {
  llvm::Value* common = nullptr;
  for (const auto [from, input] : llvm::zip_equal(phi.blocks(), phi.incoming_values())) {
    if (!isReachable(from) || loop.contains(from) != onBackEdges)
      continue;
    if (common && common != input)
      return nullptr;
    common = input;
  }
  return common;
}

} // namespace passlab::ranges
