// Bounds the header phis that no expression and count describe, by pushing ranges round the loop.
//
// The phis go round together, since each may feed the others. With a small count, every trip is
// followed and the results are united. Otherwise the ranges are widened until a trip adds nothing.
// What a trip computes holds for that trip alone, so none of it stays in the cache.
#include "engine/passes/ranges/evaluator.h"
#include "engine/passes/ranges/narrator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace passlab::ranges {
namespace {

// Widening is patient at first, and in the end gives up: on what still grows, and then on all.
constexpr unsigned firstWidening = 2;
constexpr unsigned lastWidening = 5;
constexpr unsigned lastTrip = 8;

Range unite(llvm::ArrayRef<Term*> terms) {
  Range all = terms.front()->range;
  for (const Term* term : terms.drop_front())
    all = all.unionWith(term->range);
  return all;
}

/// What holds of a phi on every trip, before any is made.
Range boundOf(const Carried& carried) {
  if (!carried.isSought)
    return carried.phi->range;
  const Term& phi = *carried.phi;
  const Range bound = phi.formula ? phi.formula->range : Range::getFull(phi.range.getBitWidth());
  return phi.assumption ? bound.intersectWith(*phi.assumption) : bound;
}

bool covers(const PhiRanges& wider, const PhiRanges& narrower) {
  return llvm::all_of(llvm::zip_equal(wider, narrower), [](const auto& pair) {
    return std::get<0>(pair).contains(std::get<1>(pair));
  });
}

/// Whether every sought phi is already as wide as it can get.
bool isHopeless(const Iteration& iteration, const PhiRanges& ranges, const PhiRanges& bounds) {
  for (const auto& [carried, range, bound] : llvm::zip_equal(iteration.phis, ranges, bounds))
    if (carried.isSought && !range.contains(bound))
      return false;
  return true;
}

/// The work of one trip through `body`, with the phis of `iteration`.
std::uint64_t getTripCost(const Iteration& iteration, llvm::ArrayRef<Term*> body) {
  std::uint64_t cost = 0;
  for (const Carried& carried : iteration.phis)
    cost += getOperationCost(carried.phi->range.getBitWidth());
  for (const Term* term : body)
    cost += getOperationCost(term->range.getBitWidth());
  return cost;
}

/// Puts back the ranges that trips overwrite.
class Checkpoint {
public:
  explicit Checkpoint(Iteration& iteration) {
    for (const Carried& carried : iteration.phis)
      keep(carried.phi->range);
    for (Term* term : iteration.body) {
      keep(term->range);
      if (term->passing)
        keep(*term->passing);
      if (term->kind == TermKind::Iteration)
        for (Carried& inner : term->iteration->phis)
          keep(inner.result);
    }
  }
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint() {
    for (auto& [place, range] : kept_)
      *place = std::move(range);
  }

private:
  void keep(Range& range) { kept_.emplace_back(&range, range); }

  llvm::SmallVector<std::pair<Range*, Range>, 16> kept_;
};

} // namespace

void Evaluator::iterate(Term& term, Narrator* narrator) {
  Iteration& iteration = *term.iteration;
  PhiRanges bounds;
  PhiRanges entries;
  for (const Carried& carried : iteration.phis) {
    bounds.push_back(boundOf(carried));
    entries.push_back(unite(carried.entries).intersectWith(bounds.back()));
  }

  std::optional<PhiRanges> result = entries;
  if (!isHopeless(iteration, entries, bounds)) {
    const bool isOutermost = !iterating_;
    const llvm::SaveAndRestore nested(iterating_, true);
    if (narrator)
      narrator->enteredLoop(term, entries);
    if (isOutermost) {
      workLeft_ = budget_.perLoop;
      innerOverBudget_ = false;
    }
    result = followTrips(term, entries, bounds, narrator);
    if (!result) {
      if (isOutermost)
        workLeft_ = budget_.perLoop;
      result = widenUntilStable(term, entries, bounds, narrator);
    }
  }
  for (const auto& [carried, range] : llvm::zip_equal(iteration.phis, *result))
    carried.result = range;
}

/// The phis' ranges at the header after one more trip.
PhiRanges Evaluator::makeTrip(const Iteration& iteration, const PhiRanges& before,
                              const PhiRanges& bounds) {
  for (const auto& [carried, range] : llvm::zip_equal(iteration.phis, before))
    carried.phi->range = range;
  // While widening, the recurrences stay at their whole ranges, and so does all that they decide.
  const std::vector<Term*>& body = widening_ ? iteration.soughtBody : iteration.body;
  for (Term* term : body)
    evaluate(*term, nullptr);
  spend(getTripCost(iteration, body));
  PhiRanges after;
  for (const auto& [carried, bound] : llvm::zip_equal(iteration.phis, bounds))
    after.push_back(unite(carried.returns).intersectWith(bound));
  return after;
}

std::optional<PhiRanges> Evaluator::followTrips(const Term& term, const PhiRanges& entries,
                                                const PhiRanges& bounds, Narrator* narrator) {
  Iteration& iteration = *term.iteration;
  const std::optional<llvm::APInt> count = iteration.count->limit();
  const auto refuse = [&] {
    if (narrator)
      narrator->cannotFollow(term);
    return std::nullopt;
  };
  if (widening_ || !count || count->ugt(mostTrips))
    return refuse();
  const std::uint64_t trips = count->getZExtValue();
  if (trips * getTripCost(iteration, iteration.body) >= workLeft_) {
    innerOverBudget_ = true;
    return refuse();
  }

  const Checkpoint checkpoint(iteration);
  PhiRanges all = entries;
  PhiRanges latest = entries;
  std::uint64_t made = 0;
  bool isStable = false;
  while (made < trips && !isStable && !isHopeless(iteration, all, bounds)) {
    PhiRanges next = makeTrip(iteration, latest, bounds);
    if (workLeft_ == 0)
      return refuse();
    isStable = covers(latest, next);
    latest = std::move(next);
    for (const auto& [united, range] : llvm::zip_equal(all, latest))
      united = united.unionWith(range);
    ++made;
    if (narrator)
      narrator->madeTrip(term, made, latest);
  }
  if (narrator && innerOverBudget_)
    narrator->widenedInnerLoop(term);
  if (narrator)
    narrator->followedTrips(term, made, isStable, all);
  return all;
}

PhiRanges Evaluator::widenUntilStable(const Term& term, const PhiRanges& entries,
                                      const PhiRanges& bounds, Narrator* narrator) {
  Iteration& iteration = *term.iteration;
  const Checkpoint checkpoint(iteration);
  const llvm::SaveAndRestore nested(widening_, true);
  PhiRanges guess = entries;
  for (const auto& [carried, range, bound] : llvm::zip_equal(iteration.phis, guess, bounds))
    if (!carried.isSought)
      range = bound;

  for (unsigned trip = 1;; ++trip) {
    // The bounds hold whatever happens, so one trip from them ends the search.
    const bool givesUp = trip == lastTrip || workLeft_ == 0;
    if (givesUp) {
      guess = bounds;
      if (narrator)
        narrator->stoppedWidening(term, trip == lastTrip);
    }
    const PhiRanges next = makeTrip(iteration, guess, bounds);
    bool isStable = true;
    for (const auto& [range, after, bound] : llvm::zip_equal(guess, next, bounds)) {
      if (givesUp || range.contains(after) || range.contains(bound))
        continue;
      isStable = false;
      const Range grown = range.unionWith(after);
      range = trip < firstWidening ? grown : trip < lastWidening ? widen(range, grown) : bound;
    }
    if (isStable) {
      // A phi holds only what enters the loop or comes round it, which may be less than the guess.
      for (const auto& [range, entry, after] : llvm::zip_equal(guess, entries, next))
        range = range.intersectWith(entry.unionWith(after));
      if (narrator)
        narrator->becameStable(term, guess);
      return guess;
    }
    if (narrator)
      narrator->widened(term, trip >= firstWidening, next, guess);
  }
}

} // namespace passlab::ranges
