// Counts how often each block and edge runs.
#pragma once

#include "engine/execution/jit.h"
#include "system/shared_array.h"

namespace passlab::execution {

/// There is a counter for each function's entry and for each edge. A block's count is their sum.
class Counters {
public:
  explicit Counters(llvm::Module& module);

  /// In the child. It adds no block and no edge.
  void instrument(Jit& jit) const;
  std::vector<FunctionCounts> read() const;

private:
  void countArrivals(Jit& jit, llvm::BasicBlock& block) const;
  llvm::Value* counterOfEdge(Jit& jit, llvm::BasicBlock& from, const llvm::BasicBlock& to) const;

  std::vector<llvm::Function*> functions_;
  /// A function's counter, or that of a block's first edge.
  llvm::DenseMap<const llvm::Value*, std::size_t> first_;
  os::SharedArray<std::uint64_t> counts_;
};

} // namespace passlab::execution
