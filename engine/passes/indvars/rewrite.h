// Replaces linear phis by start + counter × step.
#pragma once

#include "engine/passes/indvars/phi_table.h"
#include "engine/passes/indvars/prepare.h"

#include <llvm/ADT/SetVector.h>

namespace passlab::indvars {

class Rewriter {
public:
  Rewriter(llvm::PHINode& counter, const PreparedLoop& loop, PhiTable& table, Tracer trace)
      : counter_(counter), loop_(loop), table_(table), trace_(trace) {}

  /// Erases the variable's phi. `step` comes from `computeSteps`. Says whether a value that existed
  /// before took the phi's place, and not a new instruction.
  bool rewrite(const Variable& variable, llvm::Value* step);

private:
  llvm::Value* express(const Variable& variable, llvm::Value* step);
  void explain(const Variable& variable, llvm::Value* step, const llvm::Value* value) const;
  /// Returns the names of the increments that went with it, if recording.
  std::vector<Text> erase(llvm::PHINode& phi);
  bool isDeadIncrement(llvm::Instruction& instruction) const;

  llvm::PHINode& counter_;
  const PreparedLoop& loop_;
  PhiTable& table_;
  Tracer trace_;
  /// The instructions that have taken the place of a phi, in their order.
  llvm::SmallSetVector<llvm::Instruction*, 4> heirs_;
};

} // namespace passlab::indvars
