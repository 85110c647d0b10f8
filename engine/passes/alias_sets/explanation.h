// Answers the user's question in steps.
#pragma once

#include "engine/passes/alias_sets/named_pointer.h"
#include "engine/passes/alias_sets/picture.h"

namespace passlab::alias_sets {

/// Records a chapter whose last step gives the answer and its reason. The sets are the problem's,
/// and the picture goes by their numbers.
void explain(const Problem& problem, const Sets& sets, Picture& picture, const NamedPointer& first,
             const NamedPointer& second);

} // namespace passlab::alias_sets
