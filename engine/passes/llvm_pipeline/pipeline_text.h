// How a pipeline is written in a list of passes. Plain values, without LLVM.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace passlab::llvm_pipeline {

/// Splits at the commas outside all parentheses, and drops white space and empty items.
std::vector<std::string> splitList(std::string_view list);

/// `llvm(gvn)` for `gvn`.
std::string passFor(std::string_view pipeline);
/// `gvn` for `llvm(gvn)`, and nothing for any other pass.
std::optional<std::string_view> pipelineOf(std::string_view pass);

} // namespace passlab::llvm_pipeline
