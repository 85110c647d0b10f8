// How ranges, expressions and operations read in steps, tables and diagrams.
#pragma once

#include "engine/passes/ranges/terms.h"
#include "engine/recording/tracer.h"

namespace passlab::ranges {

/// Signed, unless only the unsigned reading is one stretch. Large bounds go by the power of two
/// near them. For a sentence: "0..9", "0..2³¹-1", "anything but 0", "anything", "nothing".
std::string inWords(const Range& range);
/// For a badge or a table: "0..9", "not 0", "any", "none".
std::string inBrief(const Range& range);
std::string unsignedNumber(const llvm::APInt& number);
/// "once", "9 times".
std::string times(const llvm::APInt& count);
/// The stretches that `inWords` speaks of.
std::vector<trace::Interval> barsOf(const Range& range);

/// Such as `{0, +, 1} / 3`. What lies more than a few levels down is left out.
Text spellExpression(Tracer trace, const Expression* expression);
/// For its node in the tree.
std::string operatorSymbol(const Expression* expression);
/// "sum", "quotient".
std::string_view resultName(const Expression* expression);

/// An expression's operator or a value's opcode on its operands' ranges: "0..9 divided by 3".
std::string spellOperation(const Term& term);
/// "below", "at least".
std::string_view relationName(llvm::CmpInst::Predicate predicate);

} // namespace passlab::ranges
