// Dresses Qt's own widgets in a theme. A widget's "kind" property picks its rule.
#pragma once

#include "views/diagram/type.h"
#include "views/paint/theme.h"

namespace passlab::views {

/// How much larger than usual the type is. Widgets that paint their own text follow it when the
/// playhead next changes.
double typeScale();
int scaled(int pixels);

/// `prosePixels` is the size of ordinary text, from which all others follow.
void applyLook(const Theme& theme, int prosePixels = scaled(faces::prose.pixels));

} // namespace passlab::views
