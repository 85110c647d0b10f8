#include "engine/passes/ranges/terms.h"

#include "engine/passes/ranges/instruction_rule.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace passlab::ranges {
namespace {

unsigned bitsOf(const llvm::Value* value) {
  return value->getType()->getIntegerBitWidth();
}

} // namespace

Term& Terms::make(TermKind kind, unsigned bits) {
  return *all_.emplace_back(new (storage_.Allocate()) Term(kind, bits));
}

Term& Terms::fixed(const Range& range) {
  Term& term = make(TermKind::Fixed, range.getBitWidth());
  term.range = range;
  term.known = term.hasInputs = true;
  if (const llvm::APInt* number = range.getSingleElement())
    term.zeros = number->countr_zero();
  return term;
}

Term& Terms::of(llvm::Value* value) {
  Term*& term = values_[value];
  if (term)
    return *term;
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value))
    term = &fixed(number->getValue());
  else if (llvm::isa<llvm::Constant>(value))
    term = &fixed(Range(bitsOf(value), !llvm::isa<llvm::PoisonValue>(value)));
  else
    term = &make(TermKind::Value, bitsOf(value));
  term->value = value;
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(value))
    term->block = instruction->getParent();
  return *term;
}

Term& Terms::at(llvm::Value* value, Block block) {
  if (llvm::isa<llvm::Constant>(value))
    return of(value);
  return afterLoops(guarded(value, guards_.at(value, block)), block);
}

Term& Terms::guarded(llvm::Value* value, const Guard* guard) {
  if (!guard)
    return of(value);
  Term*& term = guarded_[guard];
  if (!term) {
    term = &make(TermKind::Guard, bitsOf(value));
    term->value = value;
    term->guard = guard;
    term->block = guard->from;
  }
  return *term;
}

Term& Terms::afterLoops(Term& inside, Block block) {
  const auto* definition = llvm::dyn_cast<llvm::Instruction>(inside.value);
  if (!definition || definition->getParent() == block)
    return inside;
  const llvm::Loop* inner = flow_.loops().getLoopFor(definition->getParent());
  const llvm::Loop* outer = nullptr;
  for (const llvm::Loop* loop = inner; loop && !loop->contains(block); loop = loop->getParentLoop())
    outer = loop;
  if (!outer)
    return inside;
  Term*& term = exits_[{&inside, outer}];
  if (term)
    return *term;
  const Expression* last = evolution_.findExitValue(*inside.value, *inner, *outer);
  if (!last)
    return *(term = &inside);
  term = &make(TermKind::Exit, bitsOf(definition));
  term->value = inside.value;
  term->block = inside.block;
  term->loop = inner;
  term->expression = last;
  term->inputs = {&inside};
  return *term;
}

Term& Terms::ofInput(const llvm::PHINode& phi, unsigned input) {
  llvm::Value* value = phi.getIncomingValue(input);
  if (llvm::isa<llvm::Constant>(value))
    return of(value);
  const auto block = const_cast<Block>(phi.getParent());
  return afterLoops(guarded(value, guards_.on(value, phi.getIncomingBlock(input), block)), block);
}

// A recurrence starts when its loop is entered, so the guards of that moment apply to its operands.
Term& Terms::ofExpression(const Expression* expression, const llvm::Loop* loop) {
  if (expression->kind == ExpressionKind::Constant)
    return of(expression->value);
  const auto onEntry = [&](llvm::Value* value) -> Term& {
    return guarded(value, loop ? guards_.at(value, loop->getHeader()) : nullptr);
  };
  if (expression->kind == ExpressionKind::Opaque)
    return onEntry(expression->value);
  llvm::PHINode* phi = nullptr;
  if (expression->isRecurrence()) {
    phi = evolution_.findDefinedPhi(*expression);
    // Guards and assumptions speak of values, so another loop's counter goes by its phi.
    if (phi && loop && loop != expression->loop)
      return onEntry(phi);
    loop = expression->loop;
  }
  Term*& term = expressions_[{expression, loop}];
  if (!term)
    term = &makeExpressionTerm(expression, loop, phi);
  return *term;
}

Term& Terms::makeExpressionTerm(const Expression* expression, const llvm::Loop* loop,
                                llvm::PHINode* phi) {
  Term& term = make(TermKind::Expression, expression->bitWidth);
  term.expression = expression;
  term.loop = loop;
  term.block = loop ? loop->getHeader() : nullptr;
  term.phi = phi;
  if (phi)
    term.noWrap = evolution_.findNoWrap(phi, *loop);
  return term;
}

// A header phi's start and flags hold only while that phi is not poison. If it may be, and they
// say more than its expression, it cannot share the expression's term with other values.
Term& Terms::getFormulaTerm(llvm::Instruction& instruction, const Expression* expression) {
  const llvm::Loop* loop = flow_.findLoopOfHeaderPhi(&instruction);
  if (!loop || !expression->isRecurrenceOf(*loop) ||
      evolution_.findDefinedPhi(*expression) == &instruction)
    return ofExpression(expression, nullptr);
  const Expression* start = expression->operands[0];
  const bool isShared =
      !evolution_.findDefinedPhi(*expression) && start->getConstant() &&
      (expression->operands.size() > 2 || expression->operands[1]->getConstant()) &&
      withoutWrapping(llvm::map_to_vector(expression->operands,
                                          [&](const Expression* operand) {
                                            return evolution_.getUnguardedRange(operand);
                                          }),
                      evolution_.findNoWrap(&instruction, *loop))
          .contains(evolution_.getUnguardedRange(expression));
  return isShared ? ofExpression(expression, nullptr)
                  : makeExpressionTerm(expression, loop, llvm::cast<llvm::PHINode>(&instruction));
}

Term& Terms::ofLoop(TermKind kind, const llvm::Loop& loop) {
  Term*& term = loops_[{&loop, kind}];
  if (!term) {
    term = &make(kind, 1);
    term->loop = &loop;
    term->block = loop.getHeader();
    if (kind == TermKind::Iteration)
      term->iteration = &iterations_.emplace_back();
  }
  return *term;
}

void Terms::expand(Term& term) {
  switch (term.kind) {
  case TermKind::Fixed:
    break;
  case TermKind::Value:
    expandValue(term);
    break;
  case TermKind::Expression:
    expandExpression(term);
    break;
  case TermKind::Guard:
    term.inputs.push_back(&guarded(term.value, guards_.outside(*term.guard)));
    if (term.guard->other)
      term.inputs.push_back(&at(term.guard->other, term.guard->tested));
    break;
  case TermKind::Exit:
    term.inputs.push_back(&ofExpression(term.expression, term.loop));
    break;
  case TermKind::ExitTest:
    expandExitTest(term);
    break;
  case TermKind::Count:
    expandCount(term);
    break;
  case TermKind::Iteration:
    expandIteration(term);
    break;
  }
}

void Terms::expandValue(Term& term) {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(term.value);
  if (!instruction || !flow_.isReachable(term.block))
    return;
  if (const Expression* expression = evolution_.findInformativeExpression(*instruction))
    term.formula = &getFormulaTerm(*instruction, expression);

  const auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
  Term* together = nullptr;
  if (const llvm::Loop* loop = flow_.findLoopOfHeaderPhi(instruction)) {
    if (isSought(term, *loop))
      together = &ofLoop(TermKind::Iteration, *loop);
  } else if (phi) {
    for (const auto [input, from] : llvm::enumerate(phi->blocks())) {
      if (!flow_.isReachable(from))
        continue;
      // Outside a header, only an irreducible cycle leads back to a phi.
      const bool isReady = flow_.isForward(from, term.block) ||
                           llvm::isa<llvm::Constant>(phi->getIncomingValue(input));
      term.inputs.push_back(isReady ? &ofInput(*phi, input) : &fixed(Range::getFull(bitsOf(phi))));
    }
  } else {
    for (llvm::Value* operand : getRuleOperands(*instruction))
      term.inputs.push_back(&at(operand, term.block));
  }
  term.operandCount = term.inputs.size();
  if (term.formula)
    term.inputs.push_back(term.formula);
  if (together) {
    term.iteration = together->iteration;
    term.inputs.push_back(together);
  }
}

void Terms::expandExpression(Term& term) {
  for (const Expression* operand : term.expression->operands) {
    // The phi's entry value has guards and flags that its expression lacks.
    const bool isEntryValue = term.phi && term.inputs.empty() && !operand->getConstant();
    term.inputs.push_back(isEntryValue
                              ? &at(flow_.findEntryInput(*term.phi, *term.loop), term.block)
                              : &ofExpression(operand, term.loop));
  }
  term.operandCount = term.inputs.size();
  if (term.expression->isRecurrence())
    term.inputs.push_back(&ofLoop(TermKind::Count, *term.loop));
}

void Terms::expandCount(Term& term) {
  const LoopCount& count = evolution_.getLoopCount(*term.loop);
  for (const ExitTest& test : count.tests) {
    Term& input = make(TermKind::ExitTest, 1);
    input.test = &test;
    input.loop = term.loop;
    input.block = term.block;
    term.inputs.push_back(&input);
  }
  term.operandCount = term.inputs.size();
  term.expression = count.symbolicMaximum;
  if (term.expression)
    term.inputs.push_back(&ofExpression(term.expression, term.loop));
}

void Terms::expandExitTest(Term& term) {
  for (llvm::Value* input : term.test->slice.inputs)
    term.inputs.push_back(&at(input, term.block));
  term.operandCount = term.inputs.size();
  if (!term.test->isAffine())
    return;
  term.inputs.push_back(&ofExpression(term.test->step, term.loop));
  term.passing = std::make_unique<Range>(Range::getFull(term.test->step->bitWidth));
}

} // namespace passlab::ranges
