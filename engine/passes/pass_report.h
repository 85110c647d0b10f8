// One pass's results, written out. Plain values, without LLVM.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace passlab {

enum class ReportFormat : std::uint8_t { None, Text, Json };

struct FunctionReport {
  std::string symbol;
  /// Whole lines of text, or one JSON value.
  std::string result;

  bool operator==(const FunctionReport&) const = default;
};

struct PassReport {
  std::string pass;
  double milliseconds = 0;
  /// Empty if the pass has no module-wide result.
  std::string module;
  std::vector<FunctionReport> functions;
};

} // namespace passlab
