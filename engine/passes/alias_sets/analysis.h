// The alias sets of a module's functions, unrecorded.
//
//     Analysis analysis(AliasMode::Stratified);
//     if (alias(analysis.setsOf(function), p, q) == Answer::No) …
#pragma once

#include "engine/passes/alias_sets/query.h"

namespace passlab::alias_sets {

/// Works on demand, callees first. The answers do not depend on what was asked before.
class Analysis {
public:
  explicit Analysis(AliasMode mode) : mode_(mode) {}

  /// Of a definition. They stay valid until they are forgotten.
  const Sets& setsOf(const llvm::Function& function);
  /// They cover the callees of each function whose sets are known.
  const Summaries& summaries() const { return summaries_; }

  /// After an edit of the function, or before erasing it. Its callers' sets go too, since they
  /// were built on its summary.
  void forget(const llvm::Function& function);

private:
  void solveWithCallees(const llvm::Function& root);

  AliasMode mode_;
  llvm::DenseMap<const llvm::Function*, std::unique_ptr<Sets>> sets_;
  Summaries summaries_;
};

} // namespace passlab::alias_sets
