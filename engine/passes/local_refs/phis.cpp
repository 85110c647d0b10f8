// The worklist algorithm of Cytron, Ferrante, Rosen, Wegman and Zadeck (1991).
//
// A φ is itself a definition, so its block joins the worklist. Pruning may stop at a join where the
// variable is dead: every path from there assigns it before reading it, so nothing beyond depends
// on the φ that was left out.
#include "engine/passes/local_refs/phis.h"

#include "engine/passes/local_refs/ssa_steps.h"
#include "engine/passes/local_refs/witnesses.h"
#include "engine/recording/graph.h"
#include "engine/recording/traced.h"

namespace passlab::local_refs {
namespace {

class Placer {
public:
  Placer(const FlowGraph& cfg, const dominators::Frontiers& frontiers, const Copies& copies,
         const Liveness* liveness, CopiesOverlay& overlay, Tracer trace)
      : cfg_(cfg),
        frontiers_(frontiers),
        variables_(copies.variables()),
        liveness_(liveness),
        overlay_(overlay),
        trace_(trace),
        tree_(trace, dominators::treeGraph),
        variableRow_(trace, "Variable"),
        pending_(trace, "Worklist"),
        frontierRow_(trace, "Frontier"),
        hasPhiRow_(trace, "Has a φ"),
        phis_(cfg.function()),
        enlistedFor_(cfg.function(), UINT_MAX) {}

  Phis place() && {
    for (unsigned variable = 0; variable < variables_.size(); ++variable)
      placeFor(variable);
    llvm::SmallVector<unsigned, 64> versions(variables_.size());
    for (const Block block : cfg_.blocks())
      for (Phi& phi : phis_[block])
        phi.version = versions[phi.variable]++;
    return std::move(phis_);
  }

private:
  void placeFor(unsigned number) {
    const Variable& variable = variables_[number];
    if (trace_)
      showStart(variable);
    // A cell without accesses has no type to give a φ.
    if (!variable.cell->type)
      return;
    if (!hasFrontier(variable, frontiers_)) {
      trace_.step(steps::noFrontier, variable.definitions, variable);
      return;
    }

    for (const Block block : variable.definitions)
      enlist(block, number);
    trace_.step(steps::startPlacing, variable.definitions, variable,
                [&] { return remarkOnCreation(variable); });
    while (const std::optional<Block> definer = pending_.pop()) {
      frontierRow_.clear();
      frontierRow_.setList([&] { return trace_.text("of ", *definer); }, frontiers_[*definer]);
      for (const Block join : frontiers_[*definer]) {
        tree_.link(*definer, join, LinkStyle::Remark, "frontier");
        consider(number, *definer, join);
        tree_.unlink(*definer, join, LinkStyle::Remark);
      }
    }
  }

  void consider(unsigned number, Block definer, Block join) {
    const Variable& variable = variables_[number];
    if (!phis_[join].empty() && phis_[join].back().variable == number) {
      trace_.step(steps::phiThereAlready, join, definer, phis_[join].back().node, variable);
      return;
    }
    if (liveness_ && !(*liveness_)[join].contains(number)) {
      trace_.badge(join, variable, " not live");
      trace_.step(steps::phiNotNeeded, join, definer, variable);
      if (trace_)
        showIfDefiner(join, variable);
      return;
    }
    llvm::PHINode* phi = insertPhi(join, number);
    hasPhiRow_.add("", join);
    enlist(join, number);
    trace_.badge(join, "new φ");
    if (trace_)
      explainPhi(number, definer, *phi);
    trace_.badge(join, "defines ", variable);
  }

  /// Each block is on a variable's worklist at most once.
  void enlist(Block block, unsigned variable) {
    if (std::exchange(enlistedFor_[block], variable) != variable)
      pending_.push(block);
  }

  llvm::PHINode* insertPhi(Block join, unsigned variable) {
    auto* phi = llvm::PHINode::Create(variables_[variable].cell->type, cfg_.incoming(join).size());
    if (phis_[join].empty())
      phi->insertBefore(*join, join->getFirstNonPHIIt());
    else
      phi->insertAfter(phis_[join].back().node);
    phis_[join].push_back({phi, variable});
    overlay_.showPhi(*phi, variable);
    return phi;
  }

  void explainPhi(unsigned number, Block definer, llvm::PHINode& phi) {
    const Variable& variable = variables_[number];
    const Block join = phi.getParent();
    const std::string_view how = witnesses_->assigns(definer) ? "" : " by its φ";
    if (!liveness_) {
      trace_.step(steps::placeMinimalPhi, join, definer, &phi, variable, how, "", "");
      return;
    }
    const auto hasPhi = [&](Block block) {
      return block != join && !phis_[block].empty() && phis_[block].back().variable == number;
    };
    const auto isLive = [&](Block block) { return (*liveness_)[block].contains(number); };
    trace_.step(steps::placePhi, join, definer, &phi, variable, how,
                witnesses_->otherDefiner(join, definer, hasPhi), witnesses_->reader(join, isLive));
  }

  /// The source shows no assignment where a cell is only created.
  Text remarkOnCreation(const Variable& variable) const {
    const auto& creation = *llvm::cast<llvm::Instruction>(variable.cell->address);
    const bool isAssigned = llvm::any_of(creation.users(), [&](const llvm::User* user) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      return store && store->getParent() == creation.getParent();
    });
    return isAssigned ? Text{}
                      : trace_.text(", counting its start as ", variable.initialValue(), " in ",
                                    creation.getParent());
  }

  void showIfDefiner(Block block, const Variable& variable) const {
    if (witnesses_->assigns(block))
      trace_.badge(block, "defines ", variable);
    else
      trace_.badge(block);
  }

  void showStart(const Variable& variable) {
    witnesses_.emplace(cfg_, variable);
    variableRow_.set("", variable);
    frontierRow_.clear();
    frontierRow_.set("");
    hasPhiRow_.set("");
    trace_.clearBadges();
    for (const Block block : variable.definitions)
      trace_.badge(block, "defines ", variable);
  }

  const FlowGraph& cfg_;
  const dominators::Frontiers& frontiers_;
  std::span<const Variable> variables_;
  const Liveness* liveness_;
  CopiesOverlay& overlay_;
  Tracer trace_;
  Graph tree_;
  Table variableRow_;
  Worklist<Block> pending_;
  Table frontierRow_;
  Table hasPhiRow_;
  Phis phis_;
  BlockMap<unsigned> enlistedFor_;
  /// Only while recording.
  std::optional<Witnesses> witnesses_;
};

} // namespace

bool hasFrontier(const Variable& variable, const dominators::Frontiers& frontiers) {
  return llvm::any_of(variable.definitions, [&](Block block) { return !frontiers[block].empty(); });
}

Phis placePhis(const FlowGraph& cfg, const dominators::Frontiers& frontiers, const Copies& copies,
               const Liveness* liveness, CopiesOverlay& overlay, Tracer trace) {
  trace.chapter(liveness ? steps::placingPruned : steps::placingMinimal);
  return Placer(cfg, frontiers, copies, liveness, overlay, trace).place();
}

} // namespace passlab::local_refs
