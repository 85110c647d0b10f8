// `ScalarEvolution` recurses along operands and loops, so `compare` does not ask it about a
// function on which it could overflow the stack or take minutes.
#include "engine/comparison/peer.h"
#include "engine/program/components.h"
#include "engine/program/flow_graph.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passlab::comparison {
namespace {

constexpr std::size_t maxChainLength = 1000;
constexpr unsigned maxDominatingLoopCount = 128;

/// Whether an expression can continue into the value's operands.
bool isTransparent(const llvm::Value* value) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(value))
    return llvm::isa<llvm::IntrinsicInst>(call) || call->getReturnedArgOperand();
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::PHINode, llvm::SelectInst,
                   llvm::GetElementPtrInst, llvm::ExtractValueInst>(value);
}

/// A cycle of operands counts with all its members, since a walk may visit them all.
bool hasLongChain(const llvm::Function& function) {
  std::vector<const llvm::Instruction*> links;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (isTransparent(&instruction) || llvm::isa<llvm::ICmpInst>(instruction))
      links.push_back(&instruction);
  if (links.size() <= maxChainLength)
    return false;

  llvm::DenseMap<const llvm::Value*, unsigned> numbers(links.size());
  for (const auto [number, link] : llvm::enumerate(links))
    numbers[link] = number;
  Adjacency operands(links.size());
  for (const auto [number, link] : llvm::enumerate(links))
    for (const llvm::Value* operand : link->operands())
      if (const auto found = numbers.find(operand); found != numbers.end())
        operands[number].push_back(found->second);

  std::vector<std::size_t> lengths(links.size());
  for (const Component& component : stronglyConnectedComponents(operands)) {
    std::size_t below = 0;
    for (const unsigned link : component.nodes)
      for (const unsigned operand : operands[link])
        below = std::max(below, lengths[operand]);
    for (const unsigned link : component.nodes)
      lengths[link] = below + component.nodes.size();
  }
  return std::ranges::max(lengths) > maxChainLength;
}

/// For each count, LLVM goes through the tests of all loops before and around that one. A row of
/// loops takes it cubic time.
bool hasLongRowOfLoops(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  BlockMap<unsigned> headersAbove(function);
  for (const llvm::DomTreeNode* node : llvm::depth_first(dominators.getRootNode())) {
    const unsigned above = node->getIDom() ? headersAbove[node->getIDom()->getBlock()] : 0;
    headersAbove[node->getBlock()] = above + (loops.isLoopHeader(node->getBlock()) ? 1 : 0);
    if (headersAbove[node->getBlock()] > maxDominatingLoopCount)
      return true;
  }
  return false;
}

} // namespace

std::string obstacleToEvolution(llvm::Function& function) {
  return hasLongRowOfLoops(function) || hasLongChain(function)
             ? "not compared, since ScalarEvolution could overflow its stack or take minutes here"
             : "";
}

} // namespace passlab::comparison
