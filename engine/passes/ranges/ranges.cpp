// Bounds every integer, using how often loops run. After LLVM 2.5's LoopVR.
//
// To get a value's range:
//   1. Evaluate its expression from the leaves up. A recurrence covers the iterations 0..N, where
//      N is the count that the exit tests of its own loop allow.
//   2. If it is a header phi without an expression, push ranges round its loop.
//   3. Restrict its operands by the branches that guard its block, and by their exit values.
//   4. Apply its opcode to those.
//   5. Cache the intersection.
//
//   for (i = 0; i < 10; i++)     i is {0, +, 1} and N is 10, so 0..10; in the body, 0..9
//     third = i / 3;             0..3
//
// evolution/ builds the expressions and derives the counts, terms.cpp finds what each range depends
// on, and evaluator.cpp applies the rules. This file visits the terms in order and keeps the cache.
#include "engine/passes/ranges/ranges.h"

#include "engine/passes/ranges/narrator.h"
#include "engine/passes/ranges/result.h"
#include "engine/program/input.h"
#include "engine/program/limits.h"

#include <llvm/IR/InstIterator.h>

namespace passlab::ranges {

class Ranges::Cache {
public:
  Cache(llvm::Function& function, Tracer trace)
      : function(function),
        flow(function),
        evolution(function, flow),
        terms(function, evolution),
        evaluator_(flow, Budget(llvm::range_size(llvm::instructions(function)), flow.loopCount())) {
    if (trace)
      narrator = std::make_unique<Narrator>(trace, terms);
  }

  /// Evaluates whatever the term needs and the cache lacks, inputs first.
  const Range& get(Term& root) {
    enter(root);
    while (!path_.empty()) {
      auto& [term, next] = path_.back();
      if (next == term->inputs.size()) {
        leave(*path_.pop_back_val().first);
        continue;
      }
      if (narrator)
        narrator->reachedInput(*term, next);
      enter(*term->inputs[next++]);
    }
    return root.range;
  }

  /// Takes a term out of the cache with all that depends on it. Returns the values among them.
  std::vector<Term*> invalidate(Term& changed) {
    llvm::DenseMap<const Term*, llvm::SmallVector<Term*, 2>> users;
    for (Term* term : terms.all()) {
      for (const Term* input : term->inputs)
        users[input].push_back(term);
      if (term->kind != TermKind::Iteration)
        continue;
      for (const Term* part : term->iteration->body)
        users[part].push_back(term);
      for (const Carried& carried : term->iteration->phis)
        users[carried.phi].push_back(term);
    }
    llvm::SetVector<Term*> stale;
    stale.insert(&changed);
    for (std::size_t next = 0; next < stale.size(); ++next)
      stale.insert_range(users[stale[next]]);

    std::vector<Term*> values;
    for (Term* term : stale)
      if (std::exchange(term->known, false) && term->kind == TermKind::Value)
        values.push_back(term);
    return values;
  }

  llvm::Function& function;
  ControlFlow flow;
  Evolution evolution;
  Terms terms;
  std::unique_ptr<Narrator> narrator;

private:
  void enter(Term& term) {
    if (term.known)
      return;
    // Should a term ever need itself, it counts as full.
    if (std::exchange(term.open, true)) {
      term.range = Range::getFull(term.range.getBitWidth());
      return;
    }
    terms.findInputs(term);
    path_.emplace_back(&term, 0);
    if (narrator)
      narrator->entered(term);
  }

  void leave(Term& term) {
    term.open = false;
    term.known = true;
    evaluator_.evaluate(term, narrator.get());
    if (narrator)
      narrator->left(term);
  }

  Evaluator evaluator_;
  llvm::SmallVector<std::pair<Term*, std::size_t>, 16> path_;
};

namespace {

/// Returns `function`, or throws if one of its integers is past the width limit.
llvm::Function& checkIntegerWidths(llvm::Function& function) {
  for (const llvm::Value* value : integersOf(function))
    if (const unsigned bitWidth = value->getType()->getIntegerBitWidth();
        bitWidth > limits::integerBitWidth)
      throw InputError(
          std::format("{} has an integer of {} bits, and the limit of the ranges pass is {}",
                      function.getName().str(), bitWidth, limits::integerBitWidth));
  return function;
}

bool isIntegerVariable(const llvm::Value* value) {
  return value->getType()->isIntegerTy() && llvm::isa<llvm::Argument, llvm::Instruction>(value);
}

} // namespace

Ranges::Ranges(llvm::Function& function, Tracer trace)
    : cache_(std::make_unique<Cache>(checkIntegerWidths(function), trace)) {}

Ranges::~Ranges() = default;

std::optional<Range> Ranges::get(llvm::Value* value) {
  if (!value->getType()->isIntegerTy())
    return std::nullopt;
  Term& term = cache_->terms.of(value);
  if (cache_->narrator)
    cache_->narrator->asked(term);
  return cache_->get(term);
}

std::optional<Range> Ranges::get(llvm::Value* value, Block block) {
  if (!value->getType()->isIntegerTy())
    return std::nullopt;
  if (!cache_->flow.isReachable(block))
    return Range::getEmpty(value->getType()->getIntegerBitWidth());
  const auto* definition = llvm::dyn_cast<llvm::Instruction>(value);
  if (definition && !cache_->flow.dominators().dominates(definition->getParent(), block))
    return get(value);
  return cache_->get(cache_->terms.at(value, block));
}

void Ranges::narrow(llvm::Value* value, const Range& range) {
  if (!isIntegerVariable(value))
    return;
  if (range.getBitWidth() != value->getType()->getIntegerBitWidth())
    throw std::invalid_argument("a range must be as wide as the value that it narrows");
  Term& term = cache_->terms.of(value);
  Narrator* narrator = cache_->narrator.get();
  if (narrator)
    narrator->narrowed(term, cache_->get(term), range);
  if (range.isFullSet())
    return;
  term.assumption =
      std::make_unique<Range>(term.assumption ? term.assumption->intersectWith(range) : range);
  const std::vector<Term*> forgotten = cache_->invalidate(term);
  if (narrator)
    narrator->forgot(term, forgotten);
}

void Ranges::remove(llvm::Value* value) {
  if (!isIntegerVariable(value))
    return;
  Term& term = cache_->terms.of(value);
  term.assumption.reset();
  const std::vector<Term*> forgotten = cache_->invalidate(term);
  if (cache_->narrator)
    cache_->narrator->forgot(term, forgotten);
}

void Ranges::clear() {
  for (Term* term : cache_->terms.all()) {
    term->assumption.reset();
    term->known = term->kind == TermKind::Fixed;
  }
  if (cache_->narrator)
    cache_->narrator->cleared();
}

bool Ranges::isCached(llvm::Value* value) {
  return isIntegerVariable(value) && cache_->terms.of(value).known;
}

void Ranges::print(llvm::raw_ostream& out) {
  Result result;
  for (llvm::Value* value : integersOf(cache_->function)) {
    const bool isAssumed = cache_->terms.of(value).assumption != nullptr;
    result.push_back({value, *get(value), isAssumed ? Basis::Assumed : Basis::Proved});
  }
  writeText(out, result, Names(cache_->function));
}

void Ranges::beginChapter(const ChapterKind& chapter) {
  if (cache_->narrator)
    cache_->narrator->beginChapter(chapter);
}

void Ranges::beginResult() {
  if (cache_->narrator)
    cache_->narrator->beginResult();
}

std::vector<llvm::Value*> integersOf(llvm::Function& function) {
  std::vector<llvm::Value*> integers;
  for (llvm::Argument& argument : function.args())
    if (argument.getType()->isIntegerTy())
      integers.push_back(&argument);
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (instruction.getType()->isIntegerTy())
      integers.push_back(&instruction);
  return integers;
}

} // namespace passlab::ranges
