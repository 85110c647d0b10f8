// What `analyze` reports of the alias pass. Sets count from 1, as in the picture.
#pragma once

#include "engine/passes/alias_sets/solver.h"
#include "engine/passes/report.h"

namespace passlab::alias_sets {

void writeJson(llvm::json::OStream& json, const Sets& sets, const Names& names);
void writeText(llvm::raw_ostream& out, const Sets& sets, const Names& names);

} // namespace passlab::alias_sets
