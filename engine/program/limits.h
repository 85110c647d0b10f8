// How much PassLab takes on. Past one of these it says so at once; docs/files.md states them.
#pragma once

#include <cstddef>

namespace passlab::limits {

constexpr std::size_t megabyte = std::size_t{1} << 20;

constexpr std::size_t fileMegabytes = 256;
/// A larger file is shown by its listing alone.
constexpr std::size_t editorMegabytes = 32;
/// For one run of clang.
constexpr unsigned compileSeconds = 60;
constexpr unsigned compileMegabytes = 4096;
/// Of constants, types and metadata in IR, which LLVM reads and prints by recursion.
constexpr unsigned nesting = 1000;
/// Of natural loops in one function.
constexpr unsigned loopDepth = 1000;
/// The distinct load and store addresses of one function whose pairs `compare` queries.
constexpr std::size_t comparedAddresses = 5000;
/// Control-flow edges of one function or DOT graph.
constexpr std::size_t edgeCount = 250'000;
/// For the recording of one pass on one function.
constexpr std::size_t steps = 250'000;
constexpr std::size_t recordingMegabytes = 256;
/// For the ranges pass, whose arithmetic takes time quadratic in the width.
constexpr unsigned integerBitWidth = 65536;

} // namespace passlab::limits
