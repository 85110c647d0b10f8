// What each range is computed from.
//
// A term is one thing that has a range, and its inputs are the terms that decide that range. They
// are found when first needed. No input follows a back edge: what goes round a loop is the
// business of that loop's iteration. So the terms form no cycle, and each is evaluated once.
#pragma once

#include "engine/passes/ranges/evolution/evolution.h"
#include "engine/passes/ranges/guards.h"

#include <llvm/Support/Allocator.h>

namespace passlab::ranges {

enum class TermKind : std::uint8_t {
  /// A constant; or, without a value, an input that is still being evaluated.
  Fixed,
  /// An argument or instruction where it is defined. Inputs: its operands, then its formula, and
  /// for a sought phi then its loop's iteration.
  Value,
  /// A node of an expression. Inputs: its operands, and for a recurrence then its loop's count.
  Expression,
  /// A value behind a branch. Inputs: the value before it, then what it is compared with, if any.
  Guard,
  /// A value after its loop. Inputs: the value, then its exit value.
  Exit,
  /// 0..N, where one exit test holds at most N times; full if there is no N. Inputs: those of the
  /// test's slice, then the counter's step if it has one.
  ExitTest,
  /// 0..N, one bit wider than N; full if there is no N. Inputs: the exit tests, then N as an
  /// expression, if it has one.
  Count,
  /// The header phis of a loop, together. Inputs: all that the trips need beforehand.
  Iteration,
};

struct Term;

/// A header phi that takes part in its loop's iteration.
struct Carried {
  Term* phi = nullptr;
  /// Its inputs from outside the loop, and along the back edges.
  llvm::SmallVector<Term*, 1> entries;
  llvm::SmallVector<Term*, 1> returns;
  /// Whether the iteration is to find its range. If not, it is a recurrence that such a phi
  /// depends on.
  bool isSought = true;
  Range result;
};

struct Iteration {
  /// The sought ones first. None if the loops inside nest too deep.
  std::vector<Carried> phis;
  /// The terms that change from trip to trip, each after its inputs.
  std::vector<Term*> body;
  /// Those of them that depend on a sought phi.
  std::vector<Term*> soughtBody;
  Term* count = nullptr;
};

struct Term {
  Term(TermKind kind, unsigned bits) : kind(kind), range(Range::getFull(bits)) {}

  /// The inputs that an opcode or an operator applies to.
  llvm::ArrayRef<Term*> operands() const { return llvm::ArrayRef(inputs).take_front(operandCount); }
  bool isRecurrenceOf(const llvm::Loop& owner) const {
    return formula && formula->expression && formula->expression->isRecurrenceOf(owner);
  }
  /// The N of a count or an exit test.
  std::optional<llvm::APInt> limit() const {
    return range.isFullSet() ? std::nullopt : std::optional(range.getUnsignedMax());
  }

  TermKind kind;
  bool hasInputs = false;
  /// Whether `range` is in the cache.
  bool known = false;
  /// Whether it waits for its inputs.
  bool open = false;
  /// So many of its lowest bits are always zero.
  unsigned zeros = 0;
  Range range;
  llvm::SmallVector<Term*, 3> inputs;
  unsigned operandCount = 0;

  /// Only a loop that holds this block can change it from trip to trip. Null for an argument, a
  /// constant, and an expression that belongs to no loop.
  Block block = nullptr;
  llvm::Value* value = nullptr;
  const Expression* expression = nullptr;
  /// The loop that is counted, iterated or left; for an expression, the one whose guards apply.
  const llvm::Loop* loop = nullptr;
  /// Of a recurrence: the header phi whose start and flags it has, if any.
  llvm::PHINode* phi = nullptr;
  NoWrap noWrap;
  const ExitTest* test = nullptr;
  /// Of an exit test with a counter: `CountDerivation::passing`.
  std::unique_ptr<Range> passing;
  const Guard* guard = nullptr;
  /// Of a value: the root of its expression, if it is not opaque.
  Term* formula = nullptr;
  /// Of an iteration, and of a sought phi with its place in it.
  Iteration* iteration = nullptr;
  const Carried* carried = nullptr;
  /// Of a value: what the user supposes.
  std::unique_ptr<Range> assumption;
};

class Terms {
public:
  Terms(llvm::Function& function, Evolution& evolution)
      : evolution_(evolution), flow_(evolution.flow()), guards_(function, flow_) {}

  /// An integer where it is defined.
  Term& of(llvm::Value* value);
  /// An integer in a reachable block that its definition dominates.
  Term& at(llvm::Value* value, Block block);
  void findInputs(Term& term) {
    if (!std::exchange(term.hasInputs, true))
      expand(term);
  }

  /// In the order of their making.
  llvm::ArrayRef<Term*> all() const { return all_; }

private:
  Term& make(TermKind kind, unsigned bits);
  Term& fixed(const Range& range);
  Term& guarded(llvm::Value* value, const Guard* guard);
  Term& afterLoops(Term& inside, Block block);
  Term& ofInput(const llvm::PHINode& phi, unsigned input);
  Term& ofExpression(const Expression* expression, const llvm::Loop* loop);
  Term& makeExpressionTerm(const Expression* expression, const llvm::Loop* loop,
                           llvm::PHINode* phi);
  Term& getFormulaTerm(llvm::Instruction& instruction, const Expression* expression);
  Term& ofLoop(TermKind kind, const llvm::Loop& loop);

  void expand(Term& term);
  void expandValue(Term& term);
  void expandExpression(Term& term);
  void expandCount(Term& term);
  void expandExitTest(Term& term);

  // In slicing.cpp.
  bool isSought(const Term& phi, const llvm::Loop& loop);
  void expandIteration(Term& term);
  Carried carry(Term& phi, const llvm::Loop& loop);

  Evolution& evolution_;
  const ControlFlow& flow_;
  Guards guards_;
  llvm::SpecificBumpPtrAllocator<Term> storage_;
  std::vector<Term*> all_;
  std::deque<Iteration> iterations_;
  llvm::DenseMap<const llvm::Value*, Term*> values_;
  llvm::DenseMap<const Guard*, Term*> guarded_;
  llvm::DenseMap<std::pair<const Term*, const llvm::Loop*>, Term*> exits_;
  llvm::DenseMap<std::pair<const Expression*, const llvm::Loop*>, Term*> expressions_;
  llvm::DenseMap<std::pair<const llvm::Loop*, TermKind>, Term*> loops_;
};

} // namespace passlab::ranges
