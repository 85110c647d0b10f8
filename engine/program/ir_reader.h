// IR text and bitcode become a module, or an error that a student can act on.
#pragma once

#include "engine/program/input.h"

#include <memory>

namespace llvm {
class AsmParserContext;
class LLVMContext;
class Module;
} // namespace llvm

namespace passlab {

/// Globals that the file does not declare become external. What clang has not just made is
/// verified, and loses its debug information if that is damaged. A file without a data layout gets
/// that of its triple, or else `defaultLayout`. Throws `InputError`.
std::unique_ptr<llvm::Module> readIr(const SourceFile& file, llvm::LLVMContext& context,
                                     llvm::AsmParserContext& places,
                                     const std::string& defaultLayout = "");

/// The refusal past `limits::nesting`.
std::string tooDeeplyNested();

} // namespace passlab
