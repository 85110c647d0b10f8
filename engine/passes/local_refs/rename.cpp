// Cytron et al.'s walk down the dominator tree, with a stack of definitions for each variable.
//
// An assignment pushes the value that it copies, not a new name for it, so the copies vanish on the
// way. Only φs get numbered names.
#include "engine/passes/local_refs/rename.h"

#include "engine/passes/local_refs/debug_values.h"
#include "engine/passes/local_refs/ssa_steps.h"
#include "engine/recording/table.h"

namespace passlab::local_refs {
namespace {

/// All the stacks in one: each variable's top, and a log of what each push has covered.
class Stacks {
public:
  Stacks(std::span<const Variable> variables, Block entry, Tracer trace)
      : variables_(variables), table_(trace, "Stacks") {
    for (const Variable& variable : variables) {
      tops_.push_back({llvm::UndefValue::get(variable.initialValue()->getType()), entry});
      table_.set(variable, tops_.back().value);
    }
  }

  llvm::Value* top(unsigned variable) const { return tops_[variable].value; }
  Block definerOfTop(unsigned variable) const { return tops_[variable].block; }

  void push(unsigned variable, llvm::Value* value, Block block) {
    log_.push_back({block, variable, std::exchange(tops_[variable], {value, block})});
    table_.add(variables_[variable], value);
  }

  /// The block of the latest push that is still on a stack, or null.
  Block lastPusher() const { return log_.empty() ? nullptr : log_.back().block; }

  void popAllOf(Block block) {
    while (lastPusher() == block) {
      const Push push = log_.pop_back_val();
      table_.remove(variables_[push.variable],
                    std::exchange(tops_[push.variable], push.covered).value);
    }
  }

private:
  struct Definition {
    llvm::Value* value;
    Block block;
  };
  struct Push {
    Block block;
    unsigned variable;
    Definition covered;
  };

  std::span<const Variable> variables_;
  Table table_;
  llvm::SmallVector<Definition, 32> tops_;
  llvm::SmallVector<Push, 64> log_;
};

/// An argument needs its own wording, since it usually has the same name as its variable.
const steps::Renamed& reasonForUse(const llvm::Value& value) {
  if (llvm::isa<llvm::Argument>(value))
    return steps::renameToArgument;
  return llvm::isa<llvm::UndefValue>(value) ? steps::renameUndefined : steps::renameUse;
}

class Renamer {
public:
  Renamer(const FlowGraph& cfg, const dominators::DominatorTree& tree, const Copies& copies,
          const Phis& phis, CopiesOverlay& overlay, bool isFirstRound, Tracer trace)
      : cfg_(cfg),
        tree_(tree),
        copies_(copies),
        variables_(copies.variables()),
        phis_(phis),
        overlay_(overlay),
        isFirstRound_(isFirstRound),
        trace_(trace),
        stacks_(variables_, cfg.entry(), trace),
        debugValues_(copies) {}

  std::vector<llvm::Value*> rename() && {
    trace_.step(steps::startRenaming, cfg_.entry());
    for (const Block block : tree_.preOrder()) {
      popUpTo(block);
      namePhis(block);
      renameCopies(block);
      for (const Edge& edge : cfg_.outgoing(block))
        fillPhis(edge);
    }
    for (const Variable& variable : variables_) {
      auto* creation = llvm::cast<llvm::Instruction>(variable.cell->address);
      overlay_.release(*creation);
      eraseInstruction(*creation);
    }
    trace_.step(steps::removeCells, variables_);
    return std::move(heldPointers_);
  }

private:
  void popUpTo(Block next) {
    llvm::SmallVector<Block, 8> left;
    while (stacks_.lastPusher() && !tree_.dominates(stacks_.lastPusher(), next)) {
      left.push_back(stacks_.lastPusher());
      stacks_.popAllOf(left.back());
    }
    if (!left.empty())
      trace_.step(steps::popDefinitions, next, left);
  }

  void namePhis(Block block) {
    if (phis_[block].empty())
      return;
    const llvm::BasicBlock::iterator start = block->getFirstInsertionPt();
    for (const auto& [node, variable, version] : phis_[block]) {
      const Cell& cell = *variables_[variable].cell;
      if (cell.address->hasName())
        node->setName(cell.address->getName() + "." + llvm::Twine(version));
      else
        node->setName("v" + llvm::Twine(cell.number) + "." + llvm::Twine(version));
      overlay_.release(*node);
      if (start != block->end())
        debugValues_.define(variable, node, start);
      stacks_.push(variable, node, block);
      trace_.step(steps::namePhi, block, node, cell);
    }
  }

  void renameCopies(Block block) {
    for (const Copy& copy : copies_.in(block)) {
      if (copy.effect == Effect::Use)
        use(copy, block);
      else if (copy.effect == Effect::Assign)
        assign(copy, block);
      else
        restart(copy, block);
    }
  }

  void use(const Copy& load, Block block) {
    llvm::Value* value = stacks_.top(load.variable);
    const Text users = trace_ ? mentionUsers(*load.instruction) : Text{};
    load.instruction->replaceAllUsesWith(value);
    erase(load);
    const steps::Renamed& reason = reasonForUse(*value);
    trace_.step(isFirstRound_ ? reason.inFirstRound : reason.later, users, block,
                variables_[load.variable], value, stacks_.definerOfTop(load.variable));
  }

  void assign(const Copy& store, Block block) {
    llvm::Value* value = store.instruction->getOperand(0);
    if (llvm::isa<llvm::AllocaInst, llvm::CallBase>(value) && value->getType()->isPointerTy())
      heldPointers_.push_back(value);
    debugValues_.define(store.variable, value, store.instruction->getIterator());
    const StepKind& reason = llvm::isa<llvm::Argument>(value) ? steps::pushArgument
                             : overlay_.isFoldedIn(*value)    ? steps::pushComputed
                                                              : steps::pushValue;
    erase(store);
    stacks_.push(store.variable, value, block);
    trace_.step(reason, block, value, variables_[store.variable]);
  }

  /// A creation has to stay until the last of its loads and stores has gone.
  void restart(const Copy& copy, Block block) {
    if (isEntryAlloca(*copy.instruction))
      return;
    const Variable& variable = variables_[copy.variable];
    const bool isCreation = copy.instruction == variable.cell->address;
    if (!isCreation)
      erase(copy);
    stacks_.push(copy.variable, variable.initialValue(), block);
    trace_.step(isCreation ? steps::pushFresh : steps::pushLifetime, block,
                stacks_.top(copy.variable), variable);
  }

  void fillPhis(const Edge& edge) {
    const std::span<const Phi> phis = phis_[edge.to];
    for (const Phi& phi : phis) {
      phi.node->addIncoming(stacks_.top(phi.variable), edge.from);
      trace_.changed(phi.node);
    }
    if (!trace_ || phis.empty())
      return;
    const auto input = [&](const Phi& phi) {
      llvm::Value* top = stacks_.top(phi.variable);
      return trace_.text(llvm::isa<llvm::Argument>(top) ? "the argument " : "", top, " for ",
                         variables_[phi.variable]);
    };
    trace_.step(steps::fillPhis, llvm::map_range(phis, std::mem_fn(&Phi::node)), edge.from, edge,
                edge.to, llvm::map_range(phis, input));
  }

  void erase(const Copy& copy) {
    overlay_.release(*copy.instruction);
    eraseInstruction(*copy.instruction);
  }

  /// The lines that will read differently.
  Text mentionUsers(const llvm::Instruction& load) const {
    llvm::SmallVector<EntityId, 4> users;
    for (const llvm::User* user : load.users())
      users.push_back(trace_.entity(user));
    llvm::sort(users);
    return trace_.text(users);
  }

  const FlowGraph& cfg_;
  const dominators::DominatorTree& tree_;
  const Copies& copies_;
  std::span<const Variable> variables_;
  const Phis& phis_;
  CopiesOverlay& overlay_;
  bool isFirstRound_;
  Tracer trace_;
  Stacks stacks_;
  DebugValues debugValues_;
  std::vector<llvm::Value*> heldPointers_;
};

} // namespace

std::vector<llvm::Value*> rename(const FlowGraph& cfg, const dominators::DominatorTree& tree,
                                 const Copies& copies, const Phis& phis, CopiesOverlay& overlay,
                                 bool isFirstRound, Tracer trace) {
  trace.chapter(steps::renaming);
  return Renamer(cfg, tree, copies, phis, overlay, isFirstRound, trace).rename();
}

} // namespace passlab::local_refs
