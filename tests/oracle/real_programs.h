// Programs that others wrote. They come from Debian's packages, and none is part of the project.
#pragma once

#include "engine/program/input.h"

namespace passlab::test {

// Each of these gives the path of a file. If it is missing, they throw and say what to run.
/// Such as "stb_image.h".
std::string stbFile(const std::string& name);
std::string duktapeFile(const std::string& name);
std::string zlibExample(const std::string& name);

/// A C file anywhere, whatever its ending, ready for `Program`.
Input compileC(const std::string& path, const std::vector<std::string>& flags = {});

} // namespace passlab::test
