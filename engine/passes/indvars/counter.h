// Gives a loop its counter: a phi that runs 0, 1, 2, … and comes first in the header.
#pragma once

#include "engine/passes/indvars/phi_table.h"
#include "engine/passes/indvars/prepare.h"

namespace passlab::indvars {

struct Counter {
  llvm::PHINode* phi = nullptr;
  bool inserted = false;
  /// It was there already, but not in front.
  bool moved = false;
};

/// `linear` holds the loop's linear variables, at least one. The counter is as wide as the widest,
/// and is never poison if any of the others is going to depend on it.
Counter chooseCounter(llvm::ArrayRef<Variable> linear, const PreparedLoop& loop, PhiTable& table,
                      Tracer trace);

} // namespace passlab::indvars
