// Our transformations beside LLVM's. Ours edits the function and LLVM's edits a copy, so each
// comparison is made before either runs and concluded after both have.
#pragma once

#include "engine/comparison/comparison.h"
#include "engine/comparison/peer.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/JSON.h>

namespace passlab::comparison {

/// Local refs beside `mem2reg`.
class CellComparison {
public:
  CellComparison(llvm::Function& ours, llvm::Function& theirs, const Names& names);
  /// `result` is what our pass reports for `analyze`.
  Section conclude(const llvm::json::Object& result) const;

private:
  struct Alloca {
    llvm::WeakVH ours;
    llvm::WeakVH theirs;
    bool isInEntry = false;
  };

  Row rowFor(const std::string& name, const Alloca& cell, const llvm::json::Object* verdict) const;

  /// By name.
  llvm::MapVector<std::string, Alloca, std::map<std::string, unsigned>> allocas_;
};

/// Our counters beside what `indvars` leaves.
class CounterComparison {
public:
  /// With `skipped`, it only says why nothing was compared.
  explicit CounterComparison(std::string skipped) : skipped_(std::move(skipped)) {}
  CounterComparison(llvm::Function& ours, llvm::Function& theirs, const Names& names);
  Section conclude(const llvm::json::Object& result) const;

private:
  struct Header {
    llvm::WeakVH block;
    /// As they were.
    std::vector<llvm::WeakVH> phis;
  };

  static Header remember(llvm::BasicBlock& block);
  static std::size_t phisLeft(const Header& header);
  static std::string describe(const Header& header);

  std::string skipped_;
  /// Ours and theirs, by name.
  std::map<std::string, std::pair<Header, Header>, std::less<>> headers_;
};

/// The starts and steps in the result of our indvars pass, beside the recurrences that
/// `ScalarEvolution` finds in `received`: the function as that pass received it, or a copy.
Section compareRecurrences(llvm::Function& received, const llvm::json::Object& result,
                           const llvm::TargetLibraryInfoImpl& library);

} // namespace passlab::comparison
