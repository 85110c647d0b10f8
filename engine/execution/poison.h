// LLVM's rules for poison and undefined behaviour, as code that tests for them at run time.
#pragma once

#include "engine/execution/records.h"

#include <llvm/IR/IRBuilder.h>

namespace passlab::execution {

/// An `i1` that is true when the instruction makes poison from proper operands; null if it cannot.
/// The builder stands after the instruction.
llvm::Value* breaksPromise(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);
/// What that is called: "signed overflow".
std::string brokenPromiseOf(const llvm::Instruction& instruction);

enum class Spread : std::uint8_t { Nothing, PoisonOnly, PoisonAndUndef };
/// Which flaws of an operand become the result's. Not for phis, or the arms of a select.
Spread spreadOf(const llvm::Use& operand);

/// Whether a flaw in this operand makes the instruction undefined.
bool mustBeProper(const llvm::Use& operand);

/// The instruction's other ways of being undefined, each with an `i1` that says whether it is.
/// The builder stands before the instruction.
llvm::SmallVector<std::pair<FaultKind, llvm::Value*>, 2> faultsOf(llvm::IRBuilderBase& builder,
                                                                  llvm::Instruction& instruction);

/// Removes the promises, so that the machine code gives some definite value in place of poison.
void dropPromises(llvm::Instruction& instruction);

} // namespace passlab::execution
