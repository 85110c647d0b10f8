// Plans a loop's iteration: which phis go round, and which terms a trip has to evaluate.
#include "engine/passes/ranges/terms.h"

namespace passlab::ranges {
namespace {

/// A loop with more levels of loops inside it is not iterated. Planning and running an iteration
/// both recurse into inner loops, and this bounds how deep.
constexpr unsigned tallestIterated = 8;

/// What a term depends on, of the loop's header phis.
enum class Dependence : std::uint8_t { None, Recurrences, SoughtPhis };

bool isHeaderPhi(const Term& term, const llvm::Loop& loop) {
  return term.kind == TermKind::Value && term.block == loop.getHeader() &&
         llvm::isa<llvm::PHINode>(term.value);
}

/// Walks all that a loop's back edges depend on. What changes from trip to trip joins the body.
/// What can be known without the sought phis becomes an input, and so is evaluated beforehand.
class Slicer {
public:
  Slicer(Terms& terms, Term& iteration) : terms_(terms), iteration_(iteration) {}

  /// Returns the recurrences that it meets for the first time, which have to go round too.
  llvm::SmallVector<Term*> follow(Term& root) {
    enter(root);
    while (!path_.empty()) {
      auto& [term, next] = path_.back();
      if (next < term->inputs.size())
        enter(*term->inputs[next++]);
      else
        leave(*path_.pop_back_val().first);
    }
    need(root);
    return std::exchange(recurrences_, {});
  }

  void need(Term& term) {
    if (term.kind != TermKind::Fixed && dependences_.lookup(&term) != Dependence::SoughtPhis &&
        needed_.insert(&term).second)
      iteration_.inputs.push_back(&term);
  }

private:
  void enter(Term& term) {
    const llvm::Loop& loop = *iteration_.loop;
    const bool isOutside = term.block ? !loop.contains(term.block) : !term.expression;
    if (isOutside || !dependences_.try_emplace(&term, Dependence::None).second)
      return;
    terms_.findInputs(term);
    if (isHeaderPhi(term, loop) && term.iteration) {
      dependences_[&term] = Dependence::SoughtPhis;
    } else if (isHeaderPhi(term, loop) && term.isRecurrenceOf(loop)) {
      dependences_[&term] = Dependence::Recurrences;
      recurrences_.push_back(&term);
    } else {
      path_.emplace_back(&term, 0);
    }
  }

  void leave(Term& term) {
    Dependence dependence = Dependence::None;
    for (const Term* input : term.inputs)
      dependence = std::max(dependence, dependences_.lookup(input));
    if (dependence == Dependence::None)
      return;
    dependences_[&term] = dependence;
    iteration_.iteration->body.push_back(&term);
    if (dependence != Dependence::SoughtPhis)
      return;
    iteration_.iteration->soughtBody.push_back(&term);
    for (Term* input : term.inputs)
      need(*input);
  }

  Terms& terms_;
  Term& iteration_;
  llvm::SmallVector<std::pair<Term*, std::size_t>, 16> path_;
  llvm::SmallDenseMap<const Term*, Dependence, 32> dependences_;
  llvm::SmallPtrSet<const Term*, 16> needed_;
  llvm::SmallVector<Term*> recurrences_;
};

} // namespace

// A recurrence is sought too if its loop may have no count, and a test restricts it on the way
// round.
bool Terms::isSought(const Term& phi, const llvm::Loop& loop) {
  if (!phi.formula)
    return true;
  if (!phi.isRecurrenceOf(loop) || evolution_.getLoopCount(loop).unguardedMaximum)
    return false;
  const auto& node = *llvm::cast<llvm::PHINode>(phi.value);
  for (const auto [from, input] : llvm::zip_equal(node.blocks(), node.incoming_values()))
    if (loop.contains(from) && (guards_.at(&node, from) || guards_.on(input, from, phi.block)))
      return true;
  return false;
}

Carried Terms::carry(Term& phi, const llvm::Loop& loop) {
  Carried carried{.phi = &phi,
                  .isSought = phi.iteration != nullptr,
                  .result = Range::getFull(phi.range.getBitWidth())};
  const auto& node = *llvm::cast<llvm::PHINode>(phi.value);
  for (const auto [input, from] : llvm::enumerate(node.blocks()))
    if (flow_.isReachable(from))
      (loop.contains(from) ? carried.returns : carried.entries).push_back(&ofInput(node, input));
  return carried;
}

void Terms::expandIteration(Term& term) {
  const llvm::Loop& loop = *term.loop;
  if (flow_.getHeight(loop) > tallestIterated)
    return;
  std::vector<Carried>& phis = term.iteration->phis;
  for (llvm::PHINode& node : loop.getHeader()->phis()) {
    if (!node.getType()->isIntegerTy())
      continue;
    Term& phi = of(&node);
    findInputs(phi);
    if (phi.iteration)
      phis.push_back(carry(phi, loop));
  }

  Slicer slicer(*this, term);
  term.iteration->count = &ofLoop(TermKind::Count, loop);
  slicer.need(*term.iteration->count);
  // The list grows as recurrences are met, so no reference into it is kept.
  for (std::size_t next = 0; next < phis.size(); ++next) {
    const Carried carried = phis[next];
    if (carried.phi->formula)
      slicer.need(carried.isSought ? *carried.phi->formula : *carried.phi);
    for (Term* entry : carried.entries)
      slicer.need(*entry);
    for (Term* returning : carried.returns)
      for (Term* recurrence : slicer.follow(*returning))
        phis.push_back(carry(*recurrence, loop));
  }
  for (const Carried& carried : phis)
    if (carried.isSought)
      carried.phi->carried = &carried;
}

} // namespace passlab::ranges
