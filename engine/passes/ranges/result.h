// The ranges of one function, written out.
#pragma once

#include "engine/passes/ranges/rules.h"
#include "engine/passes/report.h"

namespace passlab::ranges {

/// What a range rests on.
enum class Basis : std::uint8_t {
  Proved,
  /// The user supplied a range for this value.
  Assumed,
  /// Without the assumptions it would be another.
  FollowsFromAssumption,
};

struct ValueRange {
  llvm::Value* value = nullptr;
  Range range;
  Basis basis = Basis::Proved;
};

/// In the order of the program.
using Result = std::vector<ValueRange>;

void writeJson(llvm::json::OStream& json, const Result& result, const Names& names);
void writeText(llvm::raw_ostream& out, const Result& result, const Names& names);

} // namespace passlab::ranges
