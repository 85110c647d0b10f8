// The instruction rule: an opcode applied to the ranges of its operands.
#pragma once

#include "engine/passes/ranges/rules.h"

namespace passlab::ranges {

/// The operands whose ranges decide that of an integer instruction; none if it is opaque.
llvm::User::const_op_range getRuleOperands(const llvm::Instruction& instruction);

/// For an integer argument or instruction. `operands` has a range for each of `getRuleOperands`,
/// or for a phi for any of its inputs.
Range applyInstruction(const llvm::Value& value, llvm::ArrayRef<Range> operands);

/// What a `range` attribute or `!range` metadata promises; full without one.
Range annotatedRange(const llvm::Value& value);

/// The array of integers that a load reads one element of, if it never changes; or null.
const llvm::GlobalVariable* constantTable(const llvm::Value& value);

/// How many of the result's lowest bits are always zero, given the same of each operand.
unsigned trailingZeros(const llvm::Instruction& instruction, llvm::ArrayRef<unsigned> operands);

} // namespace passlab::ranges
