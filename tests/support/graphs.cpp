#include "tests/support/graphs.h"

#include "tests/support/programs.h"

#include <llvm/IR/CFG.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::test {

Input seededFlowGraph(unsigned seed, unsigned blocks) {
  std::mt19937 random(seed);
  return irInput(randomFlowGraph(random, blocks));
}

Input earlyExits(unsigned length, const std::string& ending) {
  std::string text = "define void @f(i1 %c) {\nentry: br label %b1\n";
  for (unsigned block = 1; block < length; ++block)
    text += llvm::formatv("b{0}: br i1 %c, label %last, label %b{1}\n", block, block + 1);
  text += llvm::formatv("b{0}: br label %last\nlast: {1}\n}", length, ending);
  return irInput(text);
}

Blocks reachedFrom(Block start, Block avoided) {
  Blocks reached;
  for (std::vector pending{start}; !pending.empty();) {
    Block block = pending.back();
    pending.pop_back();
    if (block != avoided && reached.insert(block).second)
      llvm::append_range(pending, llvm::successors(block));
  }
  return reached;
}

Paths::Paths(llvm::Function& function)
    : reachable_(reachedFrom(&function.front())), reachableWithout_(function) {
  for (llvm::BasicBlock& block : function)
    reachableWithout_[&block] = reachedFrom(&function.front(), &block);
}

} // namespace passlab::test
