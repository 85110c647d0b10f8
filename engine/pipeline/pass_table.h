// Every pass that PassLab has.
#pragma once

#include "engine/passes/description.h"

#include <span>

namespace passlab {

/// In the default order.
std::span<const PassDescription* const> passTable();
std::vector<std::string> defaultPasses();

/// A row of the table, or the one description of every `llvm(…)`. Throws `InputError`.
const PassDescription& findPass(std::string_view name);
/// A pipeline goes by its own text. Throws `InputError`.
std::string titleOfPass(std::string_view name);

} // namespace passlab
