// Running passes from a test, and reading what they say.
#pragma once

#include "engine/pipeline/driver.h"
#include "tests/support/files.h"

#include <llvm/Support/JSON.h>

#include <random>

namespace llvm::json {
/// So that GoogleTest shows a value that differs.
void PrintTo(const Value& value, std::ostream* out);
} // namespace llvm::json

namespace passlab::test {

// These three are compiled, ready for `Program`.
/// A file of the project, by its path from the top.
Input fileInput(const std::string& path);
Input cInput(const std::string& text);
Input irInput(const std::string& text);

/// A function `@f` of that many blocks `%b0`, `%b1`, …, with random edges.
std::string randomFlowGraph(std::mt19937& random, unsigned blocks);

llvm::json::Value parseJson(const std::string& text);
/// The last pass's result for one function, as `analyze --json` gives it.
llvm::json::Value resultOf(const Input& input, const std::vector<std::string>& passes,
                           const std::string& function, const Options& options = {});

/// Records one function, checking at each step that the listing is the real IR.
trace::Trace traceOf(const Input& input, const std::vector<std::string>& passes,
                     const std::string& function, const Options& options = {});
/// "Title. Reason" for each step of that kind, or for all steps, in LLVM notation.
std::vector<std::string> sentences(const trace::Trace& trace, const std::string& kind = "");

std::string textOf(const llvm::Module& module);
/// Verifies the module, builds it with clang at that optimisation level, and runs it.
Finished runModule(const llvm::Module& module, const std::string& level = "-O0");

} // namespace passlab::test
