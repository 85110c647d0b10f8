// Makes untrusted text safe to print on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace passlab::os {

/// Spells each control character but the tab, and each byte that is not UTF-8, as `\x1B` or
/// `\u009B`. Line breaks and bidirectional overrides count as control characters.
std::string escapeControlCharacters(std::string_view text);

} // namespace passlab::os
