// LLVM's side of a comparison.
#pragma once

#include "engine/program/names.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

#include <span>

namespace passlab::comparison {

/// LLVM's analyses of a function, which must not change while they live.
struct PeerAnalyses {
  PeerAnalyses(llvm::Function& function, const llvm::TargetLibraryInfoImpl& knownFunctions)
      : library(knownFunctions, &function),
        assumptions(function),
        dominators(function),
        loops(dominators),
        evolution(function, library, assumptions, dominators, loops) {}

  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution evolution;
};

/// Why `ScalarEvolution` must not be asked about the function; empty if it may.
std::string obstacleToEvolution(llvm::Function& function);

/// A copy of the program, for a transformation of LLVM's to work on while ours has the original.
class PeerCopy {
public:
  PeerCopy(const llvm::Module& original, std::span<llvm::Function* const> functions);

  /// The copy of one of those functions, by its place among them.
  llvm::Function& function(std::size_t index) const { return *functions_[index]; }
  void leaveOut(std::size_t index) { functions_[index] = nullptr; }
  /// Runs on those functions alone. The pipeline must not delete them.
  void run(std::string_view pipeline) const;

private:
  std::unique_ptr<llvm::Module> module_;
  std::vector<llvm::Function*> functions_;
};

} // namespace passlab::comparison
