// Runs a program before and after the passes, and holds their claims against what it does.
#pragma once

#include "engine/execution/findings.h"
#include "engine/execution/invocation.h"
#include "engine/pipeline/plan.h"
#include "engine/program/input.h"

#include <functional>

namespace llvm {
class Module;
} // namespace llvm

namespace passlab::execution {

struct Claims;

/// Lets a test plant the faults that a check must catch.
struct Sabotage {
  std::function<void(Claims&)> ofClaims;
  /// After the last pass.
  std::function<void(llvm::Module&)> ofResult;
};

/// Takes what `compile` returned, and checks every function. It forks, so the caller must have no
/// other thread. Throws `InputError`, also if the program cannot be turned into machine code, and
/// `ConfinementUnavailable`.
Findings check(const Input& compiled, const Plan& plan, const Invocation& invocation,
               const Sabotage& sabotage = {});

} // namespace passlab::execution
