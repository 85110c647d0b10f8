// Finds the function definitions in C or C++ text, without preprocessing it.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace passlab {

struct FunctionDefinition {
  /// The tokens before the body, as substrings of the source.
  llvm::SmallVector<llvm::StringRef, 8> signature;
  /// The 1-based lines of the first token and of the body's opening brace.
  std::uint32_t firstLine = 0;
  std::uint32_t bodyLine = 0;
  bool isInClass = false;
};

struct SourceScan {
  /// At file, namespace or class scope; templates are excluded. It errs towards too many: any
  /// braces that follow parentheses count, even in a skipped `#if` branch.
  std::vector<FunctionDefinition> definitions;
  /// False if a macro may expand to a definition, or if the braces are unbalanced.
  bool isComplete = true;
  /// How often each token occurs, outside comments and directives.
  llvm::DenseMap<llvm::StringRef, unsigned> tokenCounts;
};

SourceScan scanSource(llvm::StringRef source);

} // namespace passlab
