// Turns each decision of the evaluator into a step, as it is made. It exists only while
// recording.
#pragma once

#include "engine/passes/ranges/evaluator.h"
#include "engine/passes/ranges/picture.h"

namespace passlab::ranges {

class Narrator {
public:
  Narrator(Tracer trace, Terms& terms) : trace_(trace), terms_(terms), picture_(trace, terms) {}

  void beginChapter(const ChapterKind& chapter);
  void beginResult();

  // The cache.
  void asked(Term& value);
  void entered(Term& term);
  void reachedInput(const Term& term, std::size_t place);
  void left(const Term& term);
  void narrowed(Term& value, const Range& before, const Range& supplied);
  void forgot(const Term& changed, llvm::ArrayRef<Term*> values);
  void cleared();

  // Values and expressions.
  void guarded(const Term& term);

  void combined(const Term& term);
  void unreachable(Term& value);
  void concluded(Term& value, const Stages& stages);

  // Counts, in count_narration.cpp.
  void explainExitTest(const Term& term, const CountDerivation& derivation);
  void explainRestrictionByExitTest(const Term& recurrence, const Term& test);
  /// `decisive` is the input that gave the count, if there is a count.
  void counted(const Term& term, const Term* decisive);

  // Loops, in loop_narration.cpp.
  void recurrence(const Term& term, RecurrenceRule rule, const Range& byCount);
  void leftLoop(const Term& term);
  void enteredLoop(const Term& term, const PhiRanges& entries);
  void madeTrip(const Term& term, std::uint64_t trip, const PhiRanges& after);
  void followedTrips(const Term& term, std::uint64_t trips, bool isStable, const PhiRanges& all);
  void widenedInnerLoop(const Term& term);
  void cannotFollow(const Term& term);
  void widened(const Term& term, bool jumped, const PhiRanges& after, const PhiRanges& guess);
  void stoppedWidening(const Term& term, bool outOfPatience);
  void becameStable(const Term& term, const PhiRanges& result);

private:
  /// The root of a tree, and the value for whose sake it is evaluated.
  struct Subject {
    Term* root = nullptr;
    llvm::Value* value = nullptr;
  };

  llvm::Value* subject() const { return subjects_.back().value; }
  /// Shows the subject's tree with this term finished, and an empty number line. Returns its node.
  EntityId focus(const Term& term);
  void plotOperands(const Term& term) const;
  void introduceFormula(const Term& value);
  void introduceForLoop(const Term& user, Term& expression);
  void mentionCached(const Term& term);

  void explainWithFormula(const Term& value, const Stages& stages) const;
  void explainInstruction(const Term& value, const Range& range) const;
  void explainFull(const Term& value) const;
  void explainHeaderPhi(const Term& value, const Range& range) const;
  /// Plots the phis, and returns "a is 1 and b is 0..9".
  Text showPhis(const Term& term, const PhiRanges& ranges);

  Tracer trace_;
  Terms& terms_;
  Picture picture_;
  std::vector<Subject> subjects_;
  llvm::DenseSet<const Term*> asked_;
  /// The exit tests whose counts hold only because overflow is undefined.
  llvm::DenseSet<const Term*> countsByOverflow_;
};

} // namespace passlab::ranges
