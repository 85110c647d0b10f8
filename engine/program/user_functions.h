// Keeps every function that the user's files define, called or not.
//
// clang omits static and inline functions that nothing calls, and LLVM's linker drops them too.
// `-femit-all-decls` emits them, together with all those of the headers, which are erased again.
#pragma once

#include "engine/program/input.h"

#include <memory>

namespace llvm {
class DIFile;
class Module;
} // namespace llvm

namespace passlab {

/// The line in `source` that debug information means by `line` of `file`; 0 if it is in a header.
std::uint32_t getLineInSource(const llvm::DIFile& source, const LineMarks& marks,
                              const llvm::DIFile* file, unsigned line);
/// The file that clang compiled; null if `module` has no debug information.
const llvm::DIFile* getSourceFile(const llvm::Module& module);

/// Whether the text alone suggests that clang would omit a function: a static or inline one whose
/// name occurs only once, or one that a macro defines.
bool predictUncalledFunctions(const std::string& source);
/// False if `module` has a function for each definition that `scanSource` finds in `file`.
bool mayLackFunctions(const llvm::Module& module, const SourceFile& file);

/// In C, a definition that is `inline` but neither `static` nor `extern` produces no code.
/// Overwrites that keyword in `source` with spaces, and returns the names of those functions.
std::vector<std::string> removeInlineSpecifiers(std::string& source);

/// Erases the functions and variables that neither an exported symbol nor a function of `source`
/// refers to, directly or indirectly.
void eraseUnusedGlobals(llvm::Module& module, const llvm::DIFile& source, const LineMarks& marks);

/// Links all functions of `source` into `destination`. Returns false after an error, which goes to
/// the context's diagnostic handler.
bool linkAllFunctions(llvm::Module& destination, std::unique_ptr<llvm::Module> source);

} // namespace passlab
