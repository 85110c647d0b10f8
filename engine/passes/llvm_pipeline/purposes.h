// What LLVM's better-known passes are for.
#pragma once

#include <string>

namespace passlab::llvm_pipeline {

/// One sentence, for the name that a pipeline gives the pass.
std::string purposeOf(std::string_view pass);

} // namespace passlab::llvm_pipeline
