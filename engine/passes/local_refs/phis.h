// Where a variable needs φ-functions: on the iterated dominance frontier of its definitions.
#pragma once

#include "engine/passes/local_refs/copies_overlay.h"
#include "engine/passes/local_refs/liveness.h"

namespace passlab::local_refs {

struct Phi {
  llvm::PHINode* node = nullptr;
  unsigned variable = 0;
  /// Its place among the variable's φs, in the order of the text: the 0 of `%total.0`.
  unsigned version = 0;
};

/// Each block's new φs, by variable.
using Phis = BlockMap<llvm::SmallVector<Phi, 0>>;

/// Whether any of its definitions has one. If not, it needs no φ.
bool hasFrontier(const Variable& variable, const dominators::Frontiers& frontiers);

/// Inserts them without names or inputs. Without liveness, the result is minimal SSA.
Phis placePhis(const FlowGraph& cfg, const dominators::Frontiers& frontiers, const Copies& copies,
               const Liveness* liveness, CopiesOverlay& overlay, Tracer trace);

} // namespace passlab::local_refs
