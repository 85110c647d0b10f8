// Shows each phi's class, start, step and first few values: in the state pane, as a badge, and as
// a fact that selecting the phi brings up.
#pragma once

#include "engine/passes/indvars/variable.h"
#include "engine/recording/table.h"

#include <llvm/ADT/DenseMap.h>

namespace passlab::indvars {

class PhiTable {
public:
  /// Its facts last until an edge changes, so the loops must be prepared by now.
  explicit PhiTable(Tracer trace);

  /// The table shows one loop at a time.
  void beginLoop() const { table_.clear(); }
  void add(const Variable& variable);
  /// Call it before the phi is erased. `heir` is the instruction that took its name, or null.
  void replace(const llvm::PHINode& phi, const llvm::Value* heir);
  /// The phis of every loop.
  void showAll() const;

private:
  struct Entry {
    Text name;
    Class kind = Class::Unknown;
    Text start;
    Text step;
    Text values;
  };

  void show(const Entry& entry) const;
  void showFact(const Entry& entry) const;

  Tracer trace_;
  Table table_;
  Facts facts_;
  std::vector<Entry> entries_;
  /// Where the entry of each living phi is.
  llvm::DenseMap<const llvm::PHINode*, std::size_t> places_;
};

} // namespace passlab::indvars
