// What a branch says about a value, on an edge and in every block that the edge dominates.
#pragma once

#include "engine/passes/ranges/conditions.h"
#include "engine/passes/ranges/rules.h"

#include <deque>

namespace passlab::ranges {

/// Control goes from `from` to `to` only if `compared` stands in `predicate` to `other`.
struct Guard {
  /// `compared` itself, or what that extends or adds a constant to.
  llvm::Value* value = nullptr;
  llvm::Value* compared = nullptr;
  llvm::CmpInst::Predicate predicate = llvm::CmpInst::ICMP_EQ;
  /// Null for a switch, which has `cases` instead.
  llvm::Value* other = nullptr;
  const Range* cases = nullptr;
  Block from = nullptr;
  Block to = nullptr;
  /// Where the comparison decided: `from`, or for `a && b` a block on the way there.
  Block tested = nullptr;
  /// Whether `to` can be reached for the first time only by this edge.
  bool dominates = false;
  /// An earlier guard of the same edge on the same value.
  const Guard* sibling = nullptr;

  /// The values that can pass, given the range of `other` or the cases.
  Range allowed(const Range& others) const;
};

class Guards {
public:
  Guards(llvm::Function& function, const ControlFlow& flow);

  /// The nearest guard on the value whose edge dominates the block, or null.
  const Guard* at(const llvm::Value* value, const llvm::BasicBlock* block);
  /// The same for the input of a phi, which the edge's own condition guards too.
  const Guard* on(const llvm::Value* value, Block from, Block to);
  /// The next guard on the same value that holds wherever this one does, or null.
  const Guard* outside(const Guard& guard) {
    return guard.sibling ? guard.sibling : at(guard.value, guard.from);
  }

private:
  /// From this number in a walk of the dominator tree, until the next border, `guard` is nearest.
  struct Border {
    unsigned number = 0;
    const Guard* guard = nullptr;
  };
  struct OfValue {
    llvm::SmallVector<const Guard*, 2> guards;
    /// Made when first needed.
    llvm::SmallVector<Border, 0> borders;
  };

  Guard beginEdge(Block from, Block to);
  void readCondition(Guard guard, const KnownCondition& known);
  void readSwitch(llvm::SwitchInst& choice);
  void addComparison(Guard guard);
  void add(Guard guard);
  void findBorders(OfValue& known) const;

  const ControlFlow& flow_;
  /// The one predecessor that the block does not dominate, if there is only one.
  BlockMap<Block> soleWayIn_;
  std::deque<Guard> guards_;
  std::deque<Range> cases_;
  /// Where the guards of the edge being read begin.
  std::size_t edgeStart_ = 0;
  llvm::DenseMap<const llvm::Value*, OfValue> dominating_;
  llvm::DenseMap<std::tuple<const llvm::Value*, Block, Block>, const Guard*> intoPhis_;
};

} // namespace passlab::ranges
