// What `analyze` reports of the dominators pass.
#pragma once

#include "engine/passes/dominators/dominators.h"
#include "engine/passes/report.h"

namespace passlab::dominators {

struct Result {
  const FlowGraph& cfg;
  const DominatorTree& tree;
  const Frontiers& frontiers;
};

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names);
void writeText(llvm::raw_ostream& out, const Result& result, const Names& names);

} // namespace passlab::dominators
