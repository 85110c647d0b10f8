// Holds our results against those of LLVM's own analyses.
#pragma once

#include "engine/program/input.h"

#include <llvm/IR/Function.h>

namespace passlab::test {

/// The program after a pipeline of LLVM's `opt`, such as "mem2reg".
Input afterLlvm(const Input& compiled, const std::string& pipeline);

/// Against `DominatorTree` and `DominanceFrontier`.
void expectDominatorsEqualLlvms(llvm::Function& function);
/// Against `LoopInfo`, and against `CycleInfo` for the irreducible regions.
void expectLoopsEqualLlvms(llvm::Function& function);

/// The header phis that `ScalarEvolution` finds affine.
struct AffinePhis {
  std::size_t all = 0;
  /// Those that the indvars pass leaves unknown, each as "function: %phi".
  std::vector<std::string> unknown;
};

/// Expects the same start and step wherever both find one.
AffinePhis expectStepsEqualScalarEvolutions(const Input& input);

} // namespace passlab::test
