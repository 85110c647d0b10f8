// A page for each pass: the function before it and after it, with the lines that differ marked. A
// pass that leaves the code alone has its own diagram beside the code instead.
#pragma once

#include "views/export/export.h"
#include "views/export/storyboard.h"

namespace passlab::views {

/// `only` names a pass, or is empty for all. Throws `AddressError`.
void makeBeforeAndAfter(trace::Trace trace, const std::string& only, const Staging& staging,
                        layout::Dot& dot, const TakePage& take);

} // namespace passlab::views
