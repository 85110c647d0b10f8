#include "engine/passes/ranges/guards.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace passlab::ranges {
namespace {

using namespace llvm::PatternMatch;

Block findSoleWayIn(Block block, const ControlFlow& flow) {
  if (Block only = block->getUniquePredecessor())
    return only;
  Block found = nullptr;
  for (Block predecessor : llvm::predecessors(block)) {
    if (predecessor == found || flow.dominators().dominates(block, predecessor))
      continue;
    if (found)
      return nullptr;
    found = predecessor;
  }
  return found;
}

} // namespace

Range Guard::allowed(const Range& others) const {
  Range passing = Range::makeAllowedICmpRegion(predicate, others);
  if (value == compared)
    return passing;
  if (llvm::isa<llvm::CastInst>(compared))
    return findExtensionPreimage(passing, value->getType()->getIntegerBitWidth(),
                                 llvm::isa<llvm::SExtInst>(compared));
  const llvm::Value* offset = llvm::cast<llvm::Instruction>(compared)->getOperand(1);
  return passing.subtract(llvm::cast<llvm::ConstantInt>(offset)->getValue());
}

Guards::Guards(llvm::Function& function, const ControlFlow& flow)
    : flow_(flow), soleWayIn_(function) {
  for (llvm::BasicBlock& block : function)
    soleWayIn_[&block] = findSoleWayIn(&block, flow);
  const bool hasAssumeCalls =
      llvm::Intrinsic::getDeclarationIfExists(function.getParent(), llvm::Intrinsic::assume);
  for (llvm::BasicBlock& block : function) {
    if (!flow.isReachable(&block))
      continue;
    if (const llvm::BranchInst* branch = findTwoWayBranch(&block)) {
      for (const unsigned successor : {0, 1})
        readCondition(beginEdge(&block, branch->getSuccessor(successor)),
                      {branch->getCondition(), successor == 0, &block});
    } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator())) {
      readSwitch(*choice);
    } else if (Block successor = block.getSingleSuccessor(); successor && hasAssumeCalls) {
      const Guard edge = beginEdge(&block, successor);
      for (const llvm::Instruction& instruction : block)
        if (const auto* call = llvm::dyn_cast<llvm::AssumeInst>(&instruction))
          readCondition(edge, {call->getArgOperand(0), true, &block});
    }
  }
}

Guard Guards::beginEdge(Block from, Block to) {
  edgeStart_ = guards_.size();
  return {.from = from, .to = to, .tested = from, .dominates = soleWayIn_[to] == from};
}

/// `guard` names an edge on which `known` holds.
void Guards::readCondition(Guard guard, const KnownCondition& known) {
  if (!guard.dominates && !llvm::isa<llvm::PHINode>(guard.to->front()))
    return;
  for (const auto& [condition, holds, tested, _] : findImpliedConditions(known, flow_)) {
    guard.tested = tested;
    if (!condition->hasOneUse()) {
      guard.compared = condition;
      guard.predicate = llvm::CmpInst::ICMP_EQ;
      guard.other = llvm::ConstantInt::getBool(condition->getContext(), holds);
      addComparison(guard);
    }
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(condition)) {
      guard.compared = comparison->getOperand(0);
      guard.predicate = holds ? comparison->getPredicate() : comparison->getInversePredicate();
      guard.other = comparison->getOperand(1);
      addComparison(guard);
      std::swap(guard.compared, guard.other);
      guard.predicate = llvm::CmpInst::getSwappedPredicate(guard.predicate);
      addComparison(guard);
    }
  }
}

void Guards::readSwitch(llvm::SwitchInst& choice) {
  const unsigned bits = choice.getCondition()->getType()->getIntegerBitWidth();
  llvm::MapVector<Block, Range> targets;
  const auto include = [&](Block target, const Range& values) {
    Range& all = targets.insert({target, values}).first->second;
    all = all.unionWith(values);
  };
  Range rest = Range::getFull(bits);
  for (const auto& label : choice.cases()) {
    const Range value(label.getCaseValue()->getValue());
    include(label.getCaseSuccessor(), value);
    rest = rest.difference(value);
  }
  include(choice.getDefaultDest(), rest);
  for (const auto& [target, values] : targets) {
    Guard guard = beginEdge(choice.getParent(), target);
    guard.compared = choice.getCondition();
    guard.cases = &cases_.emplace_back(values);
    addComparison(guard);
  }
}

void Guards::addComparison(Guard guard) {
  if (!guard.compared->getType()->isIntegerTy() || llvm::isa<llvm::Constant>(guard.compared))
    return;
  guard.value = guard.compared;
  add(guard);
  // C widens a char anew for each use, and optimisers turn a range test into an addition.
  if (match(guard.compared, m_CombineOr(m_ZExtOrSExt(m_Value(guard.value)),
                                        m_Add(m_Value(guard.value), m_ConstantInt()))))
    if (!llvm::isa<llvm::Constant>(guard.value))
      add(guard);
}

void Guards::add(Guard guard) {
  for (std::size_t earlier = edgeStart_; earlier < guards_.size(); ++earlier)
    if (guards_[earlier].value == guard.value)
      guard.sibling = &guards_[earlier];
  const Guard* added = &guards_.emplace_back(guard);
  if (!guard.dominates) {
    intoPhis_[{guard.value, guard.from, guard.to}] = added;
    return;
  }
  // The last guard of an edge leads to its siblings, so it alone is listed.
  auto& listed = dominating_[guard.value].guards;
  if (guard.sibling)
    listed.pop_back();
  listed.push_back(added);
}

void Guards::findBorders(OfValue& known) const {
  const auto node = [&](const Guard* guard) { return flow_.dominators().getNode(guard->to); };
  std::ranges::sort(known.guards, {},
                    [&](const Guard* guard) { return node(guard)->getDFSNumIn(); });
  llvm::SmallVector<const Guard*> open;
  const auto closeBefore = [&](unsigned number) {
    while (!open.empty() && node(open.back())->getDFSNumOut() < number) {
      const unsigned end = node(open.pop_back_val())->getDFSNumOut();
      known.borders.push_back({end, open.empty() ? nullptr : open.back()});
    }
  };
  for (const Guard* guard : known.guards) {
    closeBefore(node(guard)->getDFSNumIn());
    open.push_back(guard);
    known.borders.push_back({node(guard)->getDFSNumIn(), guard});
  }
  closeBefore(std::numeric_limits<unsigned>::max());
}

const Guard* Guards::at(const llvm::Value* value, const llvm::BasicBlock* block) {
  const auto found = dominating_.find(value);
  if (found == dominating_.end())
    return nullptr;
  OfValue& known = found->second;
  if (known.borders.empty())
    findBorders(known);
  const unsigned number = flow_.dominators().getNode(block)->getDFSNumIn();
  const auto* after = std::ranges::upper_bound(known.borders, number, {}, &Border::number);
  return after == known.borders.begin() ? nullptr : std::prev(after)->guard;
}

const Guard* Guards::on(const llvm::Value* value, Block from, Block to) {
  if (soleWayIn_[to] == from)
    return at(value, to);
  const Guard* own = intoPhis_.lookup({value, from, to});
  return own ? own : at(value, from);
}

} // namespace passlab::ranges
