// Any pipeline of LLVM's own passes, as one pass of ours: `llvm(licm,gvn)`.
#pragma once

#include "engine/passes/description.h"

namespace passlab::llvm_pipeline {

/// What all pipelines have in common. It is no row of the pass table, and has no `run`.
extern const PassDescription pass;

/// Functions may be deleted, replaced or added, so the context's are stale afterwards. Each
/// recorder's listing says what has become of its own. Throws `InputError`.
void run(PassContext& context, std::string_view pipeline);

} // namespace passlab::llvm_pipeline
