// A function's CFG, copied into flat arrays.
//
// LLVM keeps predecessors in an order that depends on how the file was read. Here they follow the
// program's text, so two runs decide in the same order.
#pragma once

#include <llvm/IR/Function.h>

#include <span>

namespace passlab {

using Block = llvm::BasicBlock*;

/// An edge is a block and a successor index, so the parallel edges of a switch are distinct.
struct Edge {
  Block from = nullptr;
  Block to = nullptr;
  unsigned index = 0;

  bool operator==(const Edge&) const = default;
};

/// Most functions have no more blocks than this, and then their tables need no memory from the
/// heap.
constexpr unsigned fewBlocks = 64;

using BlockList = llvm::SmallVector<Block, fewBlocks>;

/// A value for each block that the function has now, found by the block's number.
template <class T>
class BlockMap {
public:
  explicit BlockMap(const llvm::Function& function, const T& initial = T())
      : values_(function.getMaxBlockNumber(), initial) {}

  T& operator[](const llvm::BasicBlock* block) { return values_[block->getNumber()]; }
  const T& operator[](const llvm::BasicBlock* block) const { return values_[block->getNumber()]; }

private:
  llvm::SmallVector<T, fewBlocks> values_;
};

/// A walk of the CFG spends most of its time waiting for memory, unless it asks for all at once.
void prefetchTerminators(const llvm::Function& function);

/// A snapshot: it does not follow later edits.
class FlowGraph {
public:
  explicit FlowGraph(llvm::Function& function);

  llvm::Function& function() const { return *function_; }
  Block entry() const { return blocks_.front(); }
  /// In the order of the text, unreachable blocks included.
  std::span<const Block> blocks() const { return blocks_; }

  /// By their sources, in that order.
  std::span<const Edge> edges() const { return outgoing_; }
  std::span<const Edge> outgoing(const llvm::BasicBlock* block) const {
    return {outgoing_.data() + slices_[block].firstOut, slices_[block].outCount};
  }
  std::span<const Edge> incoming(const llvm::BasicBlock* block) const {
    return {incoming_.data() + slices_[block].firstIn, slices_[block].inCount};
  }

private:
  struct Slices {
    unsigned firstOut = 0;
    unsigned outCount = 0;
    unsigned firstIn = 0;
    unsigned inCount = 0;
  };

  llvm::Function* function_;
  BlockList blocks_;
  llvm::SmallVector<Edge, 2 * fewBlocks> outgoing_;
  llvm::SmallVector<Edge, 2 * fewBlocks> incoming_;
  BlockMap<Slices> slices_;
};

} // namespace passlab
