// What `analyze` reports of the induction variables. The pass erases what it describes, so the
// result holds spellings and not values.
#pragma once

#include "engine/passes/indvars/variable.h"
#include "engine/passes/report.h"

namespace passlab::indvars {

struct VariableResult {
  std::string name;
  Class kind = Class::Unknown;
  /// Both empty if the class is unknown.
  std::string start;
  std::string step;
};

VariableResult spell(const Variable& variable, const Names& names);

struct LoopResult {
  std::string header;
  /// It could not be given a preheader and one latch.
  bool skipped = false;
  /// Empty if it has none.
  std::string counter;
  bool inserted = false;
  std::vector<VariableResult> variables;
};

struct Result {
  /// Each loop just before those inside it.
  std::vector<LoopResult> loops;
  std::size_t irreducibleRegions = 0;
  std::size_t loopsWithCounter = 0;
  std::size_t countersInserted = 0;
  std::size_t variablesRemoved = 0;
  /// A new block or another order of the phis counts too.
  bool changed = false;
};

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names);
void writeText(llvm::raw_ostream& out, const Result& result, const Names& names);

} // namespace passlab::indvars
