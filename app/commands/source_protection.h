// Refuses an output that would destroy a source file.
#pragma once

#include <span>
#include <string>

namespace passlab {

/// Throws `InputError` if `outputPath` is one of `inputPaths` under any name, or if it leads to an
/// existing source file whose extension is not `outputExtension`, the output format's own. `.ll`
/// and `.bc` count as one format.
void protectSourceFiles(std::span<const std::string> inputPaths, const std::string& outputPath,
                        std::string_view outputExtension);

} // namespace passlab
