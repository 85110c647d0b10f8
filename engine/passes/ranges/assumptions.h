// Turns what the user supposes into values and ranges.
#pragma once

#include "engine/passes/context.h"
#include "engine/passes/ranges/ranges.h"
#include "engine/passes/ranges/result.h"

namespace passlab::ranges {

struct Narrowing {
  llvm::Value* value = nullptr;
  Range range;
};

using Narrowings = llvm::DenseMap<const llvm::Function*, std::vector<Narrowing>>;

/// For each of the context's functions, in the order given. Throws `InputError`.
///
/// A bare name is a parameter, as it arrives; or else every value that the source variable of
/// that name takes; or else the value of that name.
Narrowings resolveAssumptions(const PassContext& context);

/// The ranges without any assumption.
Result evaluateAll(Ranges& ranges, llvm::Function& function);
/// The assumptions come after the plain answers, so that the student sees what they change.
void assume(Ranges& ranges, llvm::ArrayRef<Narrowing> narrowings, Result& result);

} // namespace passlab::ranges
