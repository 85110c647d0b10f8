// Our own results on every sample, as answers for the property tests of marking.
#pragma once

#include "engine/pipeline/marking.h"
#include "tests/support/programs.h"

namespace passlab::test {

/// How the blocks, values and globals of a sample are named.
enum class Naming : std::uint8_t {
  Original,
  /// Blocks are named by digits, and values by spaces, operators and non-ASCII letters.
  Quoted,
  Unnamed,
};

struct MarkingCase {
  std::string description;
  MarkingRequest request;
  /// One entry of `analyze`'s `passes`.
  llvm::json::Value answers;
};

/// `pass` on every sample, both as loaded and after `local-refs`, under each of its options.
std::vector<MarkingCase> makeMarkingCases(const std::string& pass, Naming naming);

/// The keys that docs/exercises.md lists as marked for `pass`.
std::set<std::string> readMarkedKeys(const std::string& pass);

/// "verdict: subject" for each difference, or the message if `answers` is malformed.
std::vector<std::string> listDifferences(const MarkingRequest& request, const std::string& answers);

std::string formatJson(const llvm::json::Value& value);

} // namespace passlab::test
