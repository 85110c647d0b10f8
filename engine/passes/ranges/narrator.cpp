#include "engine/passes/ranges/narrator.h"

#include "engine/passes/ranges/instruction_rule.h"
#include "engine/passes/ranges/ranges.h"
#include "engine/passes/ranges/spelling.h"
#include "engine/passes/ranges/steps.h"

#include <llvm/Analysis/CFG.h>

namespace passlab::ranges {
namespace {

constexpr std::size_t mostPlotted = 4;
constexpr std::string_view noOverflow = ", as it is marked not to overflow";

/// Says so if the instruction's no-wrap flags made its range smaller.
std::string_view remarkOnFlags(const Term& value, const Range& range) {
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value.value);
  if (!operation || !llvm::isa<llvm::OverflowingBinaryOperator>(operation))
    return "";
  const Range plain =
      value.inputs[0]->range.binaryOp(operation->getOpcode(), value.inputs[1]->range);
  return range.isSizeStrictlySmallerThan(plain) ? noOverflow : "";
}

/// Why the instruction rule has nothing to go on.
std::string_view whyOpaque(const llvm::Value* value) {
  if (llvm::isa<llvm::Argument>(value))
    return "is an argument, and the pass does not look at what callers pass";
  if (llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::VAArgInst>(value))
    return "is read from memory, and the pass does not follow what is stored there";
  if (llvm::isa<llvm::CallBase>(value))
    return "comes from a call, and the pass does not look into other functions";
  if (llvm::isa<llvm::FreezeInst>(value))
    return "freezes what may be poison, and frozen poison is an arbitrary number";
  if (llvm::isa<llvm::CmpInst>(value))
    return "compares operands that are not integers, and those have no ranges";
  return "is made from something other than an integer, and only integers have ranges";
}

Text spellCondition(Tracer trace, const Term& term) {
  const Guard& guard = *term.guard;
  Text condition = trace.text(guard.compared, " is ");
  if (!guard.other) {
    condition << inWords(*guard.cases);
  } else {
    condition << relationName(guard.predicate) << " " << trace.text(guard.other);
    if (!llvm::isa<llvm::Constant>(guard.other))
      condition << " (which is " << inWords(term.inputs[1]->range) << ")";
    if (llvm::ICmpInst::isUnsigned(guard.predicate))
      condition << ", read as unsigned";
  }
  if (guard.compared != guard.value)
    condition << trace.text(", and ", guard.compared, " is computed from ", guard.value);
  return condition;
}

} // namespace

void Narrator::beginChapter(const ChapterKind& chapter) {
  trace_.chapter(chapter);
  picture_.restoreBadges();
}

void Narrator::beginResult() {
  trace_.beginResult(treeGraph.name);
  picture_.restoreBadges();
  picture_.showBestTree();
}

// Only the first question about a value is a step: an earlier value may have needed it.
void Narrator::asked(Term& value) {
  if (!asked_.insert(&value).second || !value.known || value.kind != TermKind::Value)
    return;
  picture_.showTree(value);
  picture_.clearLine();
  picture_.plot(value.value, value.range);
  trace_.step(steps::valueKnown, value.value, inWords(value.range));
}

void Narrator::reachedInput(const Term& term, std::size_t place) {
  Term& input = *term.inputs[place];
  if (term.formula && place == term.operandCount)
    introduceFormula(term);
  else if (input.kind == TermKind::Expression && term.kind != TermKind::Expression && !input.known)
    introduceForLoop(term, input);
}

void Narrator::entered(Term& term) {
  if (term.kind == TermKind::Value || subjects_.empty())
    subjects_.push_back({&term, term.value});
}

void Narrator::left(const Term& term) {
  if (subjects_.back().root == &term)
    subjects_.pop_back();
}

EntityId Narrator::focus(const Term& term) {
  picture_.showTree(*subjects_.back().root);
  picture_.clearLine();
  return picture_.finish(term);
}

void Narrator::plotOperands(const Term& term) const {
  for (const auto [place, operand] : llvm::enumerate(term.operands().take_front(mostPlotted))) {
    if (operand->kind == TermKind::Expression || operand->kind == TermKind::Fixed)
      picture_.plot(trace_.text("operand ", place + 1), operand->range);
    else
      picture_.plot(operand->value, operand->range);
  }
}

void Narrator::narrowed(Term& value, const Range& before, const Range& supplied) {
  const Range after = before.intersectWith(supplied);
  picture_.showTree(value);
  picture_.clearLine();
  picture_.plot("before", before);
  picture_.plot("assumed", supplied);
  picture_.plot(value.value, after);
  if (after == before)
    trace_.step(steps::narrowNothing, value.value, inWords(supplied), inWords(before));
  else if (after.isEmptySet())
    trace_.step(steps::narrowToEmpty, value.value, inWords(supplied), inWords(before));
  else
    trace_.step(steps::narrow, value.value, inWords(supplied), inWords(before), inWords(after));
}

void Narrator::forgot(const Term& changed, llvm::ArrayRef<Term*> values) {
  picture_.dropTree();
  std::vector<llvm::Value*> users;
  for (const Term* value : values) {
    picture_.forget(*value);
    if (value != &changed)
      users.push_back(value->value);
  }
  if (!users.empty())
    trace_.step(steps::forget, changed.value, users);
}

void Narrator::cleared() {
  picture_.dropTree();
  for (const Term* term : terms_.all())
    picture_.forget(*term);
}

// A guard that takes nothing away is no step.
void Narrator::guarded(const Term& term) {
  const Range& before = term.inputs[0]->range;
  if (term.range == before) {
    picture_.finish(term);
    return;
  }
  focus(term);
  picture_.plot("before the test", before);
  picture_.plot("after it", term.range);
  const Guard& guard = *term.guard;
  const llvm::Instruction* branch = guard.from->getTerminator();
  if (guard.dominates)
    trace_.step(steps::guardBlock, term.value, branch, guard.to, spellCondition(trace_, term),
                inWords(term.range), inWords(before));
  else
    trace_.step(steps::guardEdge, term.value, branch,
                Edge{guard.from, guard.to, llvm::GetSuccessorNumber(guard.from, guard.to)},
                spellCondition(trace_, term), inWords(term.range), inWords(before));
}

void Narrator::introduceFormula(const Term& value) {
  // Under an assumption, a value whose expression is untouched needs no introduction.
  if (value.assumption && value.formula->known)
    return;
  const EntityId node = focus(*value.formula);
  const Expression* expression = value.formula->expression;
  const auto spelled = [&](const Expression* part) { return spellExpression(trace_, part); };
  if (!expression)
    trace_.step(steps::expression, value.value, node, value.formula->value);
  else if (!expression->isRecurrence())
    trace_.step(steps::expression, value.value, node, spelled(expression));
  else if (!expression->loop->contains(value.block))
    trace_.step(steps::endedExpression, value.value, node, spelled(expression),
                expression->loop->getHeader());
  else if (expression->operands.size() == 2)
    trace_.step(steps::affineExpression, value.value, node, spelled(expression),
                expression->loop->getHeader(), spelled(expression->operands[0]),
                spelled(expression->operands[1]));
  else
    trace_.step(steps::curvedExpression, value.value, node, spelled(expression),
                expression->loop->getHeader(), spelled(expression->operands[0]));
  mentionCached(*value.formula);
}

/// Points out the first part of an expression that needs no work, at its top or just below.
void Narrator::mentionCached(const Term& term) {
  const auto isCached = [](const Term* part) {
    return part->kind == TermKind::Expression && part->known;
  };
  const Term* part = &term;
  if (!isCached(part)) {
    const auto* operand = llvm::find_if(term.operands(), isCached);
    if (operand == term.operands().end())
      return;
    part = *operand;
  }
  const EntityId node = focus(*part);
  picture_.plot(resultName(part->expression), part->range);
  trace_.step(steps::cacheHit, subject(), node, spellExpression(trace_, part->expression),
              inWords(part->range));
}

void Narrator::combined(const Term& term) {
  const EntityId node = focus(term);
  const std::string_view name = resultName(term.expression);
  plotOperands(term);
  picture_.plot(name, term.range);
  if (term.inputs.empty()) {
    trace_.step(steps::machineValue, subject(), node, name);
  } else if (term.range.isFullSet() && term.range.getBitWidth() > 1) {
    trace_.step(steps::combineFull, subject(), node, name, spellOperation(term));
  } else {
    trace_.step(steps::combine, subject(), node, name, spellOperation(term), inWords(term.range));
  }
}

void Narrator::unreachable(Term& value) {
  focus(value);
  picture_.cache(value);
  trace_.step(steps::unreachable, value.value, value.block);
}

void Narrator::concluded(Term& value, const Stages& stages) {
  focus(value);
  if (value.assumption) {
    picture_.plot("computed", stages.withMultiples);
    picture_.plot("assumed", *value.assumption);
    picture_.plot(value.value, value.range);
    picture_.cache(value);
    trace_.step(steps::assumed, value.value, inWords(value.range), inWords(stages.withMultiples));
    return;
  }
  const bool isMultiple = stages.withMultiples != stages.withFormula;
  if (!isMultiple)
    picture_.cache(value);
  if (value.formula && (!value.carried || stages.withFormula == value.formula->range)) {
    explainWithFormula(value, stages);
  } else {
    plotOperands(value);
    picture_.plot(value.value, stages.withFormula);
    if (value.iteration)
      explainHeaderPhi(value, stages.withFormula);
    else
      explainInstruction(value, stages.withFormula);
  }
  if (isMultiple) {
    picture_.plot(value.value, value.range);
    picture_.cache(value);
    const llvm::APInt factor = llvm::APInt::getOneBitSet(value.zeros + 1, value.zeros);
    trace_.step(steps::multiples, value.value, inWords(value.range),
                value.zeros == 1 ? "bit" : std::to_string(value.zeros) + " bits",
                unsignedNumber(factor));
  }
}

void Narrator::explainWithFormula(const Term& value, const Stages& stages) const {
  const Range& formula = value.formula->range;
  const Range& result = stages.withFormula;
  const bool hasRule = !value.operands().empty();
  picture_.plot("expression", formula);
  if (hasRule)
    picture_.plot("instruction", stages.byInstruction);
  picture_.plot(value.value, result);

  const std::string range = inWords(result);
  if (result.isFullSet() && !hasRule && llvm::isa<llvm::PHINode>(value.value))
    trace_.step(steps::unboundedFormula, value.value,
                spellExpression(trace_, value.formula->expression));
  else if (result.isFullSet() || (result != formula && result == stages.byInstruction && !hasRule))
    explainInstruction(value, result);
  else if (result == formula && (!hasRule || result == stages.byInstruction))
    trace_.step(steps::byFormula, value.value, range);
  else if (result == formula)
    trace_.step(steps::formulaWins, value.value, range, spellOperation(value),
                inWords(stages.byInstruction));
  else if (result == stages.byInstruction)
    trace_.step(steps::instructionWins, value.value, range, spellOperation(value), inWords(formula),
                remarkOnFlags(value, result));
  else
    trace_.step(steps::bothHelp, value.value, range, inWords(formula),
                inWords(stages.byInstruction));
}

void Narrator::explainInstruction(const Term& value, const Range& range) const {
  const llvm::ArrayRef<Term*> operands = value.operands();
  const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(value.value);
  if (operands.empty() && range.isFullSet()) {
    trace_.step(steps::unknownSource, value.value, whyOpaque(value.value));
  } else if (const llvm::GlobalVariable* table = constantTable(*value.value)) {
    trace_.step(steps::table, value.value, table, inWords(range));
  } else if (operands.empty()) {
    trace_.step(steps::annotated, value.value, inWords(range));
  } else if (comparison && range.isFullSet()) {
    trace_.step(steps::undecided, value.value, inWords(operands[0]->range),
                inWords(operands[1]->range));
  } else if (comparison && range.isSingleElement()) {
    const bool holds = range.getLower().isOne();
    const auto predicate = holds ? comparison->getPredicate() : comparison->getInversePredicate();
    trace_.step(steps::decided, value.value, holds ? "true" : "false", inWords(operands[0]->range),
                trace_.text(llvm::ICmpInst::isUnsigned(predicate) ? "(unsigned) " : "",
                            relationName(predicate)),
                inWords(operands[1]->range));
  } else if (range.isFullSet() && range.getBitWidth() > 1) {
    explainFull(value);
  } else {
    trace_.step(steps::byInstruction, value.value, inWords(range), spellOperation(value),
                remarkOnFlags(value, range));
  }
}

void Narrator::explainFull(const Term& value) const {
  const auto* unbounded = llvm::find_if(value.operands(), [](const Term* operand) {
    return operand->range.isFullSet() && operand->range.getBitWidth() > 1;
  });
  if (unbounded == value.operands().end())
    trace_.step(steps::unbounded, value.value, spellOperation(value));
  else if ((*unbounded)->value)
    trace_.step(steps::unknownOperand, value.value, (*unbounded)->value, spellOperation(value));
  else
    trace_.step(steps::unknownSource, value.value,
                "takes an input from round a cycle that is no natural loop, and that input is "
                "not known yet");
}

} // namespace passlab::ranges
