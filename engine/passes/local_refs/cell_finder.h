// Finds the cells of one function, and decides which of them can become variables.
#pragma once

#include "engine/passes/local_refs/heap.h"
#include "engine/passes/local_refs/result.h"
#include "engine/recording/table.h"

#include <llvm/ADT/StringSet.h>

#include <deque>

namespace passlab::local_refs {

/// What is known of the whole module at the start of a round.
struct ModuleFacts {
  MultiUse multiUse;
  GlobalUsers users;
};

/// It remembers its verdicts from round to round, and a step tells only of one that is new. Each of
/// the searches returns the cells that can become variables now.
class CellFinder {
public:
  /// `result` may be null.
  CellFinder(llvm::Function& function, const HeapLibrary& heap, Result* result, Tracer trace)
      : function_(function), heap_(heap), result_(result), trace_(trace) {}

  /// Among the globals that the function uses, and its own cells.
  std::vector<Cell*> searchAll(const ModuleFacts& facts);
  /// Among its own cells, after an edit.
  std::vector<Cell*> searchAgain();
  std::vector<Cell*> searchGlobals(const ModuleFacts& facts);
  /// Among the known cells that have one of these addresses.
  std::vector<Cell*> searchAmong(std::span<llvm::Value* const> addresses);

  /// In the order in which they were found.
  const std::deque<Cell>& cells() const { return cells_; }

private:
  struct Candidate {
    Cell* cell;
    /// For a global, its first use here.
    const GlobalUsers::Use* use = nullptr;
    Refusal refusal;
    SecondReturn secondReturn;
  };

  using Candidates = llvm::SmallVector<Candidate, 32>;

  Cell* known(const llvm::Value* address);
  Cell& cellAt(llvm::Value& address, CellKind kind);
  Text labelFor(const llvm::Value& address);
  void addOwnCells(Candidates& candidates);
  void addGlobals(Candidates& candidates, const ModuleFacts& facts);
  std::vector<Cell*> decide(Candidates& candidates);
  void checkSecondReturns(Candidates& candidates);
  void explain(const Candidates& candidates);
  void explainRefusal(const Candidate& candidate, const Table& table) const;
  void explainLocal(const Candidate& candidate, const Table& table) const;

  llvm::Function& function_;
  const HeapLibrary& heap_;
  Result* result_;
  Tracer trace_;
  std::deque<Cell> cells_;
  llvm::SmallDenseMap<const llvm::Value*, Cell*, 8> byAddress_;
  std::size_t indexed_ = 0;
  bool searchedBefore_ = false;
  bool hasSecondReturn_ = false;
  bool hasIndirectCall_ = false;

  // Only while recording.
  std::optional<Cause> explainedCause_;
  /// By cell: the instruction that the last step about it blamed, while that exists.
  std::vector<llvm::WeakVH> blamed_;
  llvm::StringSet<> labels_;
};

} // namespace passlab::local_refs
