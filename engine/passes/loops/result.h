// What `analyze` reports of the loops pass.
#pragma once

#include "engine/passes/loops/loop_tree.h"
#include "engine/passes/report.h"

namespace passlab::loops {

struct Result {
  const LoopTree& tree;
  const std::vector<IrreducibleRegion>& irreducible;
};

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names);
void writeText(llvm::raw_ostream& out, const Result& result, const Names& names);

} // namespace passlab::loops
